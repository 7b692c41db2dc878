"""What it takes to make a result again: the command, the version, the seed and the inputs."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from inspect import isroutine
from pathlib import Path
from typing import Any

from orthonet.core.files import as_bytes, checksums_of_inputs
from orthonet.version import __version__

# A longer value of a Python call is given by its checksum.
_LONGEST_VALUE = 300


@dataclass
class _Origin:
    """The command is worded only if a record is written, since its data may be large."""

    command: Callable[[], str]
    seed: int | None = None


_ORIGIN: ContextVar[_Origin | None] = ContextVar("origin", default=None)


@contextmanager
def started_by(command: Callable[[], str]) -> Iterator[None]:
    """Everything inside is the work of this command, unless it is a step of another."""
    token = _ORIGIN.set(_ORIGIN.get() or _Origin(command))
    try:
        yield
    finally:
        _ORIGIN.reset(token)


def uses_seed(seed: object) -> None:
    """The job's seed is that of its first step that has one."""
    origin = _ORIGIN.get()
    if origin and origin.seed is None and isinstance(seed, int):
        origin.seed = seed


def record() -> str:
    """The running job's record. Its checksums are in the form that ``sha256sum -c`` reads."""
    origin = _ORIGIN.get()
    lines = [f"Command: {origin.command()}"] if origin else []
    lines.append(f"Version: orthonet {__version__}")
    if origin and origin.seed is not None:
        lines.append(f"Seed: {origin.seed}")
    if checksums := checksums_of_inputs():
        lines.append("Inputs, by SHA-256:")
        lines += [f"{checksum}  {shareable(name)}" for name, checksum in checksums.items()]
    return "\n".join(lines) + "\n"


def shareable(value: object) -> object:
    """A path from the working folder, or else by its last part, which names no user or disk."""
    if isinstance(value, tuple | list):
        return list(map(shareable, value))
    if not isinstance(value, str | os.PathLike):
        return value
    path = Path(value)
    # Other values may start with a slash too, as the keys /,z do.
    if not (path.is_absolute() and (len(path.parts) > 2 or os.path.exists(path))):  # noqa: PTH110
        return os.fspath(value)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else path.name


def python_call(name: str, arguments: Mapping[str, object]) -> str:
    """A public function's call, as it could be typed."""
    shown = [f"{key}={_typed(value)}" for key, value in arguments.items() if not isroutine(value)]
    return f"orthonet.{name}({', '.join(shown)})"


def _typed(value: Any) -> str:
    """A table, a long list or a model is given by its kind and its checksum."""
    if hasattr(value, "to_csv"):
        return _by_checksum(value, value.to_csv(index=False))
    if hasattr(value, "hash"):
        return f"<{type(value).__name__} {value.hash}>"
    if isinstance(value, Mapping):
        text = "{" + ", ".join(f"{key!r}: {_typed(each)}" for key, each in value.items()) + "}"
    elif isinstance(value, list | tuple) or getattr(value, "shape", ()) != ():
        text = f"[{', '.join(map(_typed, value))}]"
    else:
        text = repr(shareable(value.item() if hasattr(value, "ndim") else value))
    return text if len(text) <= _LONGEST_VALUE else _by_checksum(value, text)


def _by_checksum(value: object, text: str) -> str:
    return f"<{type(value).__name__}, SHA-256 {hashlib.sha256(as_bytes(text)).hexdigest()}>"
