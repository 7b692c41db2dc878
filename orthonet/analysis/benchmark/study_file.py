"""The TOML file that names the studies and says how to read each."""

import difflib
import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from orthonet.core import OrthonetError, PathLike, examples, listed
from orthonet.core.files import reading
from orthonet.core.settings import options_of
from orthonet.exclusions.settings import RatingsFile
from orthonet.tables.keys import key
from orthonet.tables.text import label, read_text

_READER = [entry.name for entry in fields(RatingsFile)]
KEYS = ["name", "file", *_READER, "partial", "reverse"]
_OTHER_SPELLINGS = {
    "file": ("files", "path", "paths", "data", "ratings"),
    "rating": ("response",),
    "participant": ("subject", "rater"),
    "partial": ("partial_out", "control", "controls", "control_for", "covariates"),
    "reverse": ("reversed", "reverse_sign", "negate", "invert", "flip"),
}
_KEY_OF = {
    key(spelling): name for name in KEYS for spelling in (name, *_OTHER_SPELLINGS.get(name, ()))
}
_OPTIONS = options_of(RatingsFile)
_SWITCHES = {"reverse"} | {declared.name for declared in _OPTIONS if declared.kind is bool}
_LISTS = {"file", "partial"} | {declared.name for declared in _OPTIONS if declared.option.many}
_EXAMPLE = 'Start each study with the line [[study]], and then give its file = "ratings.csv".'


@dataclass(frozen=True)
class Entry:
    """One study as the file describes it. ``reader`` has the options of ``read_ratings``."""

    name: str
    files: list[Path]
    reader: dict[str, Any]
    partial: list[str]
    reverse: bool


def as_toml(settings: Mapping[str, object]) -> str:
    """The ``Wording`` of the file. The reader knows every column to keep as a predictor."""
    lines = []
    for option, value in settings.items():
        name = "partial" if option == "predictor" else option
        written = json.dumps(value, ensure_ascii=False)
        lines.append(f"`{name}`" if value is None else f"{name} = {written}")
    return " and ".join(lines)


def read_entries(path: PathLike, folder: PathLike | None = None) -> list[Entry]:
    """The studies in order. Their paths start at ``folder``, or else beside the file."""
    source = label(path)
    if folder is not None and not Path(folder).is_dir():
        raise OrthonetError(f"There is no folder {folder}.", "Check the path.")
    try:
        content = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise OrthonetError(
            f"{source} is not valid TOML: {error}.",
            'Write each setting once, as key = "text", in straight quotes and with / in paths. '
            'true and false are in lower case, and a list is ["a", "b"].',
        ) from error
    start = Path(path).parent if folder is None else Path(folder)
    entries = [
        _entry(table, name, f"{source}, study {name or number}", start)
        for number, (name, table) in enumerate(_tables(content, source), 1)
    ]
    if not entries:
        raise OrthonetError(f"{source} names no study.", _EXAMPLE)
    names = [entry.name for entry in entries]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        cause = f"{source} has several studies called {examples(twice)}."
        raise OrthonetError(cause, 'Give each its own name = "…".')
    return entries


def _tables(content: dict[str, Any], source: str) -> list[tuple[str, dict[str, Any]]]:
    """From ``[[study]]``, ``[study.NAME]`` or ``[NAME]``, each with the name in its heading."""
    found: list[tuple[str, Any]] = []
    for heading, value in content.items():
        if key(heading) not in ("study", "studies", "dataset", "datasets"):
            found.append((heading, value))
        elif isinstance(value, dict) and all(isinstance(inner, dict) for inner in value.values()):
            found += value.items()
        elif isinstance(value, list):
            found += [("", table) for table in value]
        else:
            found.append(("", value))
    for name, table in found:
        if not isinstance(table, dict):
            cause = f"In {source}, {name or table!r} is not a study, and stands outside any."
            raise OrthonetError(cause, f"{_EXAMPLE} Models and measures do not go in this file.")
    return found


def _entry(table: dict[str, Any], heading: str, place: str, start: Path) -> Entry:
    given: dict[str, Any] = {}
    for written, value in table.items():
        if (name := _KEY_OF.get(key(written))) is None:
            near = difflib.get_close_matches(key(written), _KEY_OF, 1)
            guess = f"Did you mean {_KEY_OF[near[0]]}? " if near else ""
            cause = f"{place}: there is no key {written!r}."
            raise OrthonetError(cause, f"{guess}The keys are {', '.join(KEYS)}.")
        if name in given:
            raise OrthonetError(f"{place}: {written!r} sets {name} a second time.", "Keep one.")
        given[name] = _value(name, value, f"{place}: {written}")
    if not given.get("file"):
        raise OrthonetError(f"{place} has no file.", 'Add a line such as file = "ratings.csv".')
    files = [_path(start, written) for written in given["file"]]
    reader = {name: given[name] for name in _READER if name in given}
    if "items" in reader:
        reader["items"] = _path(start, reader["items"])
    name = given.get("name") or heading or files[0].stem
    return Entry(name, files, reader, given.get("partial", []), given.get("reverse", False))


def _value(name: str, value: Any, place: str) -> Any:
    if name in _SWITCHES:
        if not isinstance(value, bool):
            raise OrthonetError(f"{place} must be true or false, without quotes; got {value!r}.")
        return value
    if name in ("where", "scale") and isinstance(value, dict):
        value = [f"{left}={entry}" for left, right in value.items() for entry in listed(right)]
    values = value if name in _LISTS and isinstance(value, list) else [value]
    # A column or a sheet may go by a number.
    if not all(type(entry) in (str, int) for entry in values):
        kind = (
            'text in quotes, or a list such as ["a", "b"]' if name in _LISTS else "text in quotes"
        )
        raise OrthonetError(f"{place} must be {kind}; got {value!r}.")
    return list(map(str, values)) if name in _LISTS else str(value)


def _path(start: Path, written: str) -> Path:
    # A file that was written on Windows must work elsewhere too.
    path = start / Path(written.replace("\\", "/")).expanduser()
    reading(path)
    return path
