"""Finished work: a small JSON file for each piece, named for all that decides its result."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import starmap, zip_longest
from pathlib import Path
from typing import Any

from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike, check_writable, write_atomically
from orthonet.core.notes import Note, restored
from orthonet.version import __version__

FORMAT_VERSION = 1


def digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


class Store:
    def __init__(self, folder: PathLike) -> None:
        check_writable(folder, folder=True)
        self.folder = Path(folder)

    def __contains__(self, key: str) -> bool:
        return self._path(key).exists()

    def read(self, key: str) -> tuple[dict[str, Any], tuple[Note, ...]]:
        """The results and the notes that were kept."""
        path = self._path(key)
        try:
            stored = json.loads(path.read_bytes())
            if stored and all(isinstance(column, list) for column in stored.values()):
                return stored, ()  # Version 1 also has probe runs that are bare columns.
            if stored["format_version"] <= FORMAT_VERSION:
                notes = zip_longest(stored["notes"], stored.get("levels", ()))
                return dict(stored["results"]), tuple(starmap(restored, notes))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            cause = f"{path} is damaged."
            raise OrthonetError(cause, "Delete it to have that work done again.") from error
        raise OrthonetError(f"{path} was written by a newer orthonet.", "Upgrade to open it.")

    def keep(
        self, key: str, job: object, results: Mapping[str, Any], notes: Iterable[str] = ()
    ) -> None:
        """``job`` tells a person who opens the file what it is of."""
        stored = {"format_version": FORMAT_VERSION, "orthonet": __version__, "job": job}
        kept = [Note(note) for note in notes]
        stored |= {"results": results, "notes": kept, "levels": [note.level for note in kept]}
        write_atomically(self._path(key), json.dumps(stored, indent=1) + "\n")

    def jobs(self) -> Iterator[object]:
        """What each piece is of. A damaged file is left for ``read`` to report."""
        for path in self.folder.glob("*.json"):
            with suppress(OSError, ValueError, KeyError, TypeError):
                yield json.loads(path.read_bytes())["job"]

    def discard(self, keys: Iterable[str]) -> None:
        """Delete these files, and the folder unless other work is there."""
        for key in keys:
            self._path(key).unlink(missing_ok=True)
        with suppress(OSError):
            self.folder.rmdir()

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.json"
