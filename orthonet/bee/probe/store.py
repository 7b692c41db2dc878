"""Finished runs of the probe, kept so that an interrupted study need not repeat them."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pandas as pd

from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike, check_writable, write_atomically
from orthonet.version import __version__


class Store:
    """A file for each run, named by a hash of all that the run depends on. None keeps nothing."""

    def __init__(self, folder: PathLike | None) -> None:
        self.folder = None if folder is None else Path(folder)
        self.paths: list[Path] = []
        self.reused = 0
        if self.folder is not None:
            check_writable(self.folder, folder=True)

    def recall(self, inputs: object, run: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """The kept result for these ``inputs``, or else that of ``run``, which is then kept."""
        if self.folder is None:
            return run()
        key = hashlib.sha256(json.dumps([__version__, inputs]).encode()).hexdigest()
        path = self.folder / f"{key[:24]}.json"
        if not path.exists():
            write_atomically(path, json.dumps(run().to_dict("list")))
        elif path not in self.paths:
            self.reused += 1
        self.paths.append(path)
        try:
            return pd.DataFrame(json.loads(path.read_bytes()))
        except (OSError, ValueError) as error:
            raise OrthonetError(f"The kept split {path} is damaged. Delete it.") from error

    def clear(self) -> None:
        """Delete this study's files, and the folder unless another study has some there."""
        for path in self.paths:
            path.unlink(missing_ok=True)
        if self.folder is not None:
            with suppress(OSError):
                self.folder.rmdir()
