"""Writing files so that a failure never damages what was there."""

import glob
import os
import tempfile
from pathlib import Path

from orthonet.core.errors import OrthonetError

PathLike = str | os.PathLike[str]


def write_atomically(path: PathLike, content: bytes | str) -> None:
    """Replace ``path`` with the whole of ``content`` (UTF-8 if text), or leave it as it was."""
    data = content.encode("utf-8") if isinstance(content, str) else content
    try:
        if is_stream(path):
            Path(path).write_bytes(data)
            return
        target = Path(path).resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
        try:
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error.strerror) from error


def remove_partials(path: PathLike) -> None:
    """Delete what processes that were killed while writing ``path`` left beside it."""
    target = Path(path).resolve()
    for partial in target.parent.glob(f".{glob.escape(target.name)}.*.partial"):
        partial.unlink(missing_ok=True)


def check_writable(path: PathLike, *, folder: bool = False) -> None:
    """Refuse, before any long work, a file or a folder that could not be written afterwards."""
    target = Path(path)
    try:
        if target.exists() and target.is_dir() != folder:
            raise _unwritable(path, "it is a file" if folder else "it is a folder")
        if not is_stream(path):
            home = target if folder else target.parent
            home.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=home).close()
    except OSError as error:
        raise _unwritable(path, error.strerror) from error


def is_stream(path: PathLike) -> bool:
    """Whether it is a device or a pipe, which renaming a file over it would replace."""
    return Path(path).is_char_device() or Path(path).is_fifo()


def _unwritable(path: PathLike, reason: str | None) -> OrthonetError:
    return OrthonetError(f"Cannot write {path}: {reason}.", "Choose another place.")
