"""A study's folder: the user's files, each result, and what is typed in the forms."""

import json
import re
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from orthonet.core import OrthonetError, check_writable, write_atomically
from orthonet.core.files import sole_writer, writing
from orthonet.web.migration import migrated_form, migrated_values

FORMAT_VERSION = 1
STUDY, RECORD = "study.json", "result.json"
_EMPTY: dict[str, Any] = {
    "format_version": FORMAT_VERSION,
    "results": 0,
    "model": None,
    "forms": {},
}
# Windows has no such signs in a name, and the library gives * and :: a meaning of their own.
_UNSAFE = re.compile(r'[<>:"|?*\\\x00-\x1f]|^ +|[. ]+$|^(?=(con|prn|aux|nul|com\d|lpt\d)\b)', re.I)
# A whole path on Windows can have 260 characters.
_LONGEST_NAME = 100


class Study:
    """Every name is a path from the folder, with forward slashes."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._lock = folder.resolve(), threading.RLock()
        self.state: dict[str, Any] = dict(_EMPTY)
        path = self.path(STUDY)
        if path.exists():
            self.state |= _read(path)
        version, forms = self.state["format_version"], self.state["forms"]
        if not isinstance(version, int) or version > FORMAT_VERSION:
            raise OrthonetError(f"{path} was written by a newer orthonet.", "Upgrade to open it.")
        if not isinstance(forms, dict):
            raise OrthonetError(f"{path} is damaged.", "Move it away.")
        self.change(forms={tool: migrated_form(values) for tool, values in forms.items()})

    def path(self, name: str) -> Path:
        """Where a name is, unless it leads out of the folder, even by a link."""
        path = self.folder / name
        if "\0" in name or not path.resolve().is_relative_to(self.folder):
            raise OrthonetError(f"{name} is outside the study's folder.", "Upload it first.")
        return path

    def has(self, name: str) -> bool:
        """Whether it is a file or a folder of the study, with nothing in it that leads out."""
        path = self.path(name)
        if path.is_dir():
            for inner in path.rglob("*"):
                self.path(inner.relative_to(self.folder).as_posix())
        return path.exists()

    def change(self, **changes: Any) -> None:
        with self._lock:
            self.state = self.state | changes
            write_atomically(self.path(STUDY), json.dumps(self.state, indent=1))

    def keep_form(self, tool: str, values: object) -> None:
        with self._lock:
            self.change(forms=self.state["forms"] | {tool: values})

    def files(self) -> list[str]:
        names = sorted(path.name for path in self.path("files").glob("[!.]*"))
        return [f"files/{name}" for name in names]

    def add(self, uploads: Sequence[tuple[str, bytes]]) -> str:
        """Keep one file by itself, and several in a folder. Nothing is replaced."""
        paths = [_safe_parts(name) for name, _ in uploads]
        contents = [content for _, content in uploads]
        with self._lock:
            if len(paths) == len(paths[0]) == 1:
                name = self._unused(f"files/{paths[0][0].lstrip('.')}")
                write_atomically(self.path(name), contents[0])
                return name
            folder = paths[0][0]
            if all(len(parts) > 1 and parts[0] == folder for parts in paths):
                return self._add_folder(folder, [parts[1:] for parts in paths], contents)
            return self._add_folder("data", paths, contents)

    def _add_folder(self, folder: str, paths: list[list[str]], contents: list[bytes]) -> str:
        """It appears whole or not at all, since part of it would be a study with fewer people."""
        name = self._unused(f"files/{folder}")
        draft = self._unused("files/.upload")
        try:
            for parts, content in zip(paths, contents, strict=True):
                write_atomically(self.path(self._unused("/".join([draft, *parts]))), content)
            with writing(name):
                self.path(draft).rename(self.path(name))
        finally:
            self.remove(draft)
        return name

    def new_result(self, tool: str) -> str:
        with self._lock:
            while True:
                self.change(results=self.state["results"] + 1)
                name = f"results/{self.state['results']}-{tool}"
                if not self.path(name).exists():
                    self.path(name).mkdir(parents=True)
                    return name

    def results(self) -> list[dict[str, Any]]:
        """The finished ones, oldest first. One whose record is damaged says so."""
        found = []
        for path in self.path("results").glob(f"*/{RECORD}"):
            number, _, tool = path.parent.name.partition("-")
            if not number.isdecimal():
                continue
            name = f"results/{path.parent.name}"
            try:
                record = _read(self.path(f"{name}/{RECORD}"))
                record["values"] = migrated_values(record.get("values", {}))
            except OrthonetError as error:
                record = {"damaged": str(error), "values": {}, "gives": {}}
            found.append(record | {"name": name, "number": int(number), "tool": tool})
        return sorted(found, key=lambda result: result["number"])

    def remove(self, name: str) -> None:
        shutil.rmtree(self.path(name), ignore_errors=True)

    def delete(self, name: str) -> None:
        """Remove a finished result whole, or not at all: Windows holds on to an open file."""
        path = self.path(name)
        hidden = self._unused(f"results/.{path.name}")
        try:
            path.rename(self.path(hidden))
        except OSError as error:
            cause = f"{name} could not be deleted."
            raise OrthonetError(cause, "Close its files in other programs.") from error
        self.remove(hidden)

    def _unused(self, name: str) -> str:
        path, number = PurePosixPath(name), 1
        while self.path(name).exists():
            number += 1
            name = str(path.with_stem(f"{path.stem}-{number}"))
        return name


@contextmanager
def open_study(folder: Path) -> Iterator[Study]:
    check_writable(folder, folder=True)
    refusal = OrthonetError(f"Another app has {folder} open.", "Use its page, or stop it first.")
    with sole_writer(folder / STUDY, refusal):
        yield Study(folder)


def _safe_parts(name: str) -> list[str]:
    """An upload's folders and name, in a form that every system takes."""
    parts = [part for part in name.split("/") if part not in ("", ".", "..")]
    return [_UNSAFE.sub("_", part)[-_LONGEST_NAME:] for part in parts] or ["file"]


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise OrthonetError(f"{path} is damaged.", "Move it away.") from error
