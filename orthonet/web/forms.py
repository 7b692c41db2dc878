"""A tool's settings as the fields of a form, and a form's values as settings and as a command."""

import re
from collections.abc import Mapping
from dataclasses import MISSING
from typing import Any

from orthonet.core import OrthonetError, listed, named, say
from orthonet.core.files import with_column
from orthonet.core.flags import Flags, quoted
from orthonet.core.notes import worded
from orthonet.core.settings import Declared, Option, options_of
from orthonet.core.wording import capital
from orthonet.lexicon.settings import BUILT_IN
from orthonet.stimuli.primes.settings import TYPES
from orthonet.web.study import Study
from orthonet.web.tools import Tool

# These reach outside the study, or need a terminal. The model is chosen for the whole page.
_ONLY_IN_TERMINAL = {
    "wsj", "embeddings", "random_embeddings", "encoder", "pairs", "resume", "device",
}  # fmt: skip
_NOT_OFFERED = {"model", *_ONLY_IN_TERMINAL}
_BOUNDED = ("split", "ranges")
_LABELS = {
    "split": "Factors", "ranges": "Limits", "per_cell": "Words in a cell", "pool": "Your own words",
    "per_word": "Pseudowords for each word", "per_length": "Nonwords of each length",
    "corpus": "Language", "natural": "Screen them, as for people", "spread": "Spread over",
    "rotate": "Latin square over", "by": "Once in each list", "practice": "Practice trials",
    "simulate": "Simulated participants", "where": "Keep only", "ratings": "Data",
    "item": "Column of items", "rating": "Column of responses", "types": "Types of prime",
    "participant": "Column of participants", "as_is": "Take odd values as they are",
    "allow": "Screens to turn off", "max_p": "Highest P", "max_run": "Longest run",
    "min_participant_accuracy": "Least accuracy of a participant",
    "min_item_accuracy": "Least accuracy of an item", "consent": "Consent form",
    "language": "Language code", "page_language": "Language of the page",
    "completion_url": "Completion link", "dropout_minutes": "Minutes until a dropout",
    "missing": "Codes for missing values", "keep_mistimed": "Keep mistimed primes",
    "sds": "SDs", "accuracy": "Column of accuracy", "contrasts": "Planned contrasts",
}  # fmt: skip
_HELP = {
    "split": "A measure or a column, with the bounds of each level. Either bound may be empty. "
    "Frequency is zipf. For a column of text, type each level under from.",
    "controls": "A measure or a column on which the cells must agree, such as length.",
    "where": "Keep only these trials, as with lexicality=word. With != it leaves them out.",
    "rating": "The column of ratings or of response times, if there are several.",
    "ranges": "Use only strings within these bounds.",
    "corpus": "A built-in language, or your own list of its words.",
    "types": "Each target gets one prime of each type.",
}
_OF_A_LANGUAGE = ("corpus", "lexicon", "screen")
_LONGEST_LANGUAGE_CODE = 3
_CHOICES = {"types": TYPES}
_STRINGS = Option("A list, or a table in any usual format.", "FILE")
_DATA = Option("A file, or a folder of them, as your experiment's program saved it.", "FILE")


def label(name: str) -> str:
    return _LABELS.get(name) or capital(name.replace("_", " ").replace(" ms", " (ms)"))


def as_labels(settings: Mapping[str, object]) -> str:
    """The ``Wording`` of the page."""
    return ", ".join(_as_label(name, value) for name, value in settings.items())


def _as_label(name: str, value: object) -> str:
    if name in _ONLY_IN_TERMINAL:
        return f"`{Flags({})({name: value})}` in a terminal"
    if value is None or isinstance(value, bool):
        return f"“{label(name)}”"
    shown = map(_as_boxes if name in _BOUNDED else str, listed(value))
    return f"“{label(name)}: {', '.join(shown)}”"


def _as_boxes(bounds: str) -> str:
    """``zipf=:3,4.5:`` as it is typed in the form: ``zipf to 3 and from 4.5``."""
    name, _, levels = bounds.partition("=")
    levels = re.sub(r"([^,:]+):", r"from \1:", levels)
    levels = re.sub(r":([^,]+)", r" to \1", levels).replace(":", "").replace(",", " and ")
    return " ".join(f"{name} {levels}".split())


def offered(tool: Tool) -> dict[str, Declared]:
    """The options that its form has, with the common ones first."""
    options = options_of(tool.settings)
    found = {declared.name: declared for declared in options if not declared.option.writes}
    if tool.source:
        source = _DATA if tool.screen == "analyse" else _STRINGS
        found[tool.source] = Declared(tool.source, str, MISSING, source)
    return {name: found[name] for name in (*tool.common, *found) if name not in _NOT_OFFERED}


def fields(tool: Tool) -> list[dict[str, Any]]:
    with worded(as_labels):
        return [_field(declared, tool) for declared in offered(tool).values()]


def _field(declared: Declared, tool: Tool) -> dict[str, Any]:
    name, kind, default, option = declared
    return {
        "name": name,
        "label": label(name),
        "help": _HELP.get(name) or re.sub(" of score| that score gives", "", say(option.help)),
        "widget": _widget(name, kind, option),
        "many": option.many,
        "languages": name in _OF_A_LANGUAGE,
        "choices": list(_CHOICES.get(name, option.allowed)),
        "default": default if isinstance(default, str | int | float) else None,
        "required": default is MISSING,
        "common": name in tool.common,
    }


def _widget(name: str, kind: type, option: Option) -> str:
    if kind is bool:
        return "switch"
    if option.choices or name in _CHOICES:
        return "choice"
    if name in (*_BOUNDED, "corpus"):
        return name
    if _is_file(option):
        return "file"
    if kind in (int, float):
        return "number"
    if option.shape in ("COLUMN", "NAME", "MEASURE") and name not in ("sheet", "encoding"):
        return "variable"
    return "text"


def _is_file(option: Option) -> bool:
    return bool(re.search("FILE|PATH|SOURCE", option.shape or ""))


def read(tool: Tool, typed: Mapping[str, Any], study: Study) -> dict[str, Any]:
    """The keyword arguments for what was typed. Every file among them is the study's."""
    known, values = offered(tool), {}
    for name, given in typed.items():
        if name not in known:
            raise OrthonetError(f"This form has no field {name!r}.")
        declared = known[name]
        texts = [str(entry).strip() for entry in listed(given)]
        entries = [_parsed(declared, text) for text in texts if text]
        if len(entries) > 1 and not declared.option.many:
            raise OrthonetError(say("{} takes one value.", named(name)))
        if _is_file(declared.option):
            for entry in entries:
                _check_file(name, entry, study)
        untouched_switch = declared.kind is bool and entries == [declared.default]
        if entries and not untouched_switch:
            values[name] = entries if declared.option.many else entries[0]
    if tool.source and tool.source not in values:
        raise OrthonetError(say("{} is empty.", named(tool.source)), "Choose a file, or add one.")
    # The job will get its result's folder, and some options apply only where there is one.
    folders = [each.name for each in options_of(tool.settings) if each.option.writes == "folder"]
    tool.settings(**values, **dict.fromkeys(folders, "result"))
    return values


def _parsed(declared: Declared, text: str) -> Any:
    """A number may have a decimal comma, but that of 1,000 may not be one."""
    if declared.kind is float and not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        text = text.replace(",", ".")
    return declared.parsed(text)


def _check_file(name: str, value: str, study: Study) -> None:
    built_in = name in _OF_A_LANGUAGE and BUILT_IN.fullmatch(value)
    language_code = name == "screen" and len(value) <= _LONGEST_LANGUAGE_CODE
    if re.fullmatch(r"[\w:]+", value) and (built_in or language_code):
        return
    try:
        study.path(value)  # This refuses a name that leads out of the study.
        found = value != "-" and study.has(str(with_column(value)[0]))
    except (OrthonetError, OSError):
        found = False
    if not found:
        cause = say("{}: the study has no file {}.", named(name), value)
        raise OrthonetError(cause, "Add it first.")


def command(tool: Tool, values: Mapping[str, Any], **more: object) -> str:
    """What to type in the study's folder for the same numbers."""
    flags = Flags.of(options_of(tool.settings))
    source = [quoted(values[tool.source])] if tool.source else []
    options = {name: value for name, value in values.items() if name != tool.source} | more
    return " ".join(["orthonet", tool.command, *source, flags(options)]).strip()
