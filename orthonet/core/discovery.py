"""Folders in which adding a file is all that it takes."""

import importlib
import pkgutil
from typing import TypeVar

_Kind = TypeVar("_Kind")


def declared(package: str, kind: type[_Kind]) -> list[_Kind]:
    """Every ``kind`` that the package's files give a name to, in the order of the files."""
    files = pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
    modules = [importlib.import_module(file.name) for file in files]
    values = [value for module in modules for value in vars(module).values()]
    return list(dict.fromkeys(value for value in values if isinstance(value, kind)))
