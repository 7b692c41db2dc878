"""The one exception for mistakes that a user can put right."""

import importlib
from collections.abc import Collection
from types import ModuleType


class OrthonetError(ValueError):
    """Bad input. The message names the cause and the remedy."""


def check_choice(name: str, value: object, allowed: Collection[object]) -> None:
    """Refuse a value that is not among the allowed ones."""
    if value not in allowed:
        raise OrthonetError(f"{name} must be one of {', '.join(map(str, allowed))}; got {value!r}.")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that only an optional extra installs."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise OrthonetError(
            f"This needs the package {module}, which is not installed. "
            f'In the orthonet folder, run: pip install ".[{extra}]"'
        ) from error
