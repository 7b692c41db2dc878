"""A folder of results, which never holds files of two runs and never loses one of the user's.

The folder itself cannot be swapped for another: it may be the working directory, or hold the user's
files. So a run is first written whole to a hidden subfolder. Then every old file is renamed away,
and only then is each new one renamed in. An error undoes the renames. If the process is killed
among them, some files of one run are left, beside a notice that says so.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from orthonet.core import files
from orthonet.core.errors import OrthonetError
from orthonet.core.notes import named, say
from orthonet.core.wording import examples

MANIFEST, FORMAT_VERSION = ".orthonet.json", 1
DRAFTS = ".orthonet.partial"
NOTICE_TEXT = (
    "orthonet was stopped while it put its results in this folder, so some of them are missing.\n"
    "Those that are here are all from one run. Run the command again.\n"
)
# Seconds to wait for another run to finish with the folder. Writing a report takes far less.
_PATIENCE = 30

_Digests = dict[str, list[str]]
"""The SHA-256 of each file. While one is being replaced, it may have either run's."""
_Move = tuple[Path, Path]


@dataclass(frozen=True)
class Folder:
    """One ``part`` of a folder, such as its report. A new run leaves the other parts alone.

    It may replace a file of another part, as reports do with their page, but never removes one.
    ``option`` is the one that chose the folder.
    """

    path: Path
    part: str
    option: str = "out"

    def reserve(self, names: Iterable[str]) -> None:
        """Refuse now, before the work, if files of these names could not be written."""
        names = list(dict.fromkeys(names))
        files.check_writable(self.path, folder=True)
        for name in names:
            files.reserve(self.path / name, in_folder=True)
        self.files_to_replace(names)

    def write(self, contents: Mapping[str, files.Content]) -> None:
        """Put these files, in order, in place of all that the part's last run wrote."""
        self.files_to_replace(contents)
        with together():
            _REPLACEMENT.get().draft(self, contents)

    @property
    def notice(self) -> str:
        """The name of the file that stands in the folder while this part is incomplete."""
        return f"UNFINISHED {self.part}.txt"

    def files_to_replace(self, names: Iterable[str]) -> list[str]:
        """The files that must go to make way for these. Refuse unless all of them can."""
        files.check_writable(self.path, folder=True)
        parts = _read_manifest(self.path)
        in_the_way = [name for name in (*names, self.notice) if os.path.lexists(self.path / name)]
        last_run = parts.get(self.part, {})
        # A file that has been changed since is the user's.
        unchanged = [name for name in last_run if _digest(self.path / name) in last_run[name]]
        leaving = list(dict.fromkeys([*unchanged, *in_the_way]))
        for name in [*leaving, MANIFEST]:
            files.check_writable(self.path / name)
        users_files = [name for name in in_the_way if not _is_listed(self.path / name, parts)]
        if users_files:
            raise OrthonetError(
                f"The results would replace {examples(users_files)} in {self.path}, which orthonet "
                "has no record of writing, or which changed since.",
                say("Move what you want to keep, or give {} another folder.", named(self.option)),
            )
        return [name for name in leaving if name != self.notice]


@dataclass
class _Replacement:
    """The drafted parts, with their files' digests, and the folders that are held for them."""

    cleanup: ExitStack
    drafted: dict[Folder, _Digests] = field(default_factory=dict)
    held: set[Path] = field(default_factory=set)

    def draft(self, folder: Folder, contents: Mapping[str, files.Content]) -> None:
        self._hold(folder.path)
        for name, content in {**contents, folder.notice: NOTICE_TEXT}.items():
            with files.writing(folder.path / name):
                files.write_draft(_draft(folder, name), content, folder.path / name)
        self.drafted[folder] = {name: [_digest(_draft(folder, name))] for name in contents}

    def finish(self) -> None:
        notices_in: list[_Move] = []
        old_out: list[_Move] = []
        new_in: list[_Move] = []
        notices_out: list[_Move] = []
        for folder, digests in self.drafted.items():
            for name in reversed(folder.files_to_replace(digests)):
                old_out.append((folder.path / name, folder.path / DRAFTS / f"{name}.old"))
            new_in += [(_draft(folder, name), folder.path / name) for name in digests]
            notice = folder.path / folder.notice
            if not notice.exists():
                notices_in.append((_draft(folder, folder.notice), notice))
            notices_out.append((notice, folder.path / DRAFTS / f"{folder.notice}.old"))
            _record_both_runs(folder, digests)
        _move_all([*notices_in, *dict.fromkeys(old_out), *new_in, *notices_out])
        for folder, digests in self.drafted.items():
            # The results are in place, and a manifest that lists both runs does no harm.
            with suppress(OrthonetError):
                _record(folder, digests)

    def _hold(self, path: Path) -> None:
        """Keep other runs out of a folder, and clear away what a killed one left."""
        if path.resolve() in self.held:
            return
        busy = OrthonetError(f"Another run is writing to {path}.", "Wait until it has finished.")
        self.cleanup.enter_context(files.sole_writer(path / "orthonet", busy, _PATIENCE))
        self.held.add(path.resolve())
        self.cleanup.callback(shutil.rmtree, path / DRAFTS, ignore_errors=True)
        with files.writing(path):
            files.remove_partials(path / MANIFEST)
            shutil.rmtree(path / DRAFTS, ignore_errors=True)
            (path / DRAFTS).mkdir()


_REPLACEMENT: ContextVar[_Replacement] = ContextVar("replacement")


@contextmanager
def together() -> Iterator[None]:
    """Make every ``Folder.write`` inside one run, which takes effect when the block ends."""
    if _REPLACEMENT.get(None) is not None:
        yield
        return
    with ExitStack() as cleanup:
        replacement = _Replacement(cleanup)
        token = _REPLACEMENT.set(replacement)
        cleanup.callback(_REPLACEMENT.reset, token)
        yield
        replacement.finish()


def is_result(path: Path) -> bool:
    """Whether a file is as orthonet wrote it into a folder of results."""
    return _is_listed(path, _read_manifest(path.parent))


def _draft(folder: Folder, name: str) -> Path:
    return folder.path / DRAFTS / f"{name}.new"


def _move_all(moves: Iterable[_Move]) -> None:
    """Rename each file, over none. If one fails or the user interrupts, put them all back."""
    begun: list[_Move] = []
    try:
        for source, target in moves:
            with files.writing(source if target.parent.name == DRAFTS else target):
                if os.path.lexists(target):
                    raise FileExistsError(0, "another program has just made it")
                begun.append((source, target))
                files.move(source, target)
    except BaseException:
        # After a failure here, going on could put an old file beside a new one.
        with suppress(OSError):
            for source, target in reversed(begun):
                if not os.path.lexists(source):
                    files.move(target, source)
        raise


def _is_listed(path: Path, parts: Mapping[str, _Digests]) -> bool:
    known = [digest for part in parts.values() for digest in part.get(path.name, ())]
    return bool(known) and _digest(path) in known


def _read_manifest(folder: Path) -> dict[str, _Digests]:
    path = folder / MANIFEST
    try:
        stored = json.loads(path.read_bytes())
        if stored["format_version"] <= FORMAT_VERSION:
            return {part: _inside(digests) for part, digests in stored["parts"].items()}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"{path}, the list of what orthonet wrote there, is damaged."
        raise OrthonetError(cause, "Delete it, and the results beside it.") from error
    raise OrthonetError(f"{path} was written by a newer orthonet.", "Upgrade to write there.")


def _record(folder: Folder, digests: _Digests) -> None:
    parts = _read_manifest(folder.path) | {folder.part: digests}
    stored = {"format_version": FORMAT_VERSION, "parts": parts}
    files.write_atomically(folder.path / MANIFEST, json.dumps(stored, indent=1) + "\n")


def _record_both_runs(folder: Folder, new: _Digests) -> None:
    """Whichever files a kill leaves, the next run must know that they are not the user's."""
    digests = _read_manifest(folder.path).get(folder.part, {})
    notice = {folder.notice: [_digest(_draft(folder, folder.notice))]}
    for name, added in (new | notice).items():
        digests[name] = list(dict.fromkeys([*digests.get(name, ()), *added]))
    _record(folder, digests)


def _inside(digests: _Digests) -> _Digests:
    """A folder may come from anyone, and its list must name nothing but plain files inside it."""
    return {
        name: [digest for digest in known if digest]
        for name, known in digests.items()
        if Path(name).name == name
    }


def _digest(path: Path) -> str:
    """Empty for a link, which orthonet never makes, and for what cannot be read."""
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return ""
    with files.writing(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
