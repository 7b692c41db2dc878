"""The strings that a job is given, from Python or from a table."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from orthonet.core import OrthonetError, named, say
from orthonet.measures.settings import ItemSettings
from orthonet.tables.settings import ItemFile
from orthonet.tables.word_lists import Strings, as_text, read_strings


def given_strings(settings: ItemSettings) -> Strings:
    items = settings.items
    if isinstance(items, os.PathLike | pd.DataFrame):
        return read_strings(items, **settings.part(ItemFile))
    if isinstance(items, str) and Path(items).suffix and os.path.isfile(items):  # noqa: PTH113
        raise OrthonetError(f"{items!r} is taken for one string.", f"Give pathlib.Path({items!r}).")
    for name in settings.changed(ItemFile):
        cause = say("{} says how to read a table, and these are strings.", named(name))
        raise OrthonetError(cause, "Give a file as a pathlib.Path, or leave it out.")
    return items if isinstance(items, Strings) else Strings({"": as_list(items)})


def as_list(items: Iterable[str]) -> list[str]:
    """Strings from Python code, where a lone string is one item and not its letters."""
    if isinstance(items, pd.DataFrame):
        raise OrthonetError("These must be strings, not a table.", 'Give a column: table["prime"].')
    items = as_text([items] if isinstance(items, str) else items)
    if not items:
        raise OrthonetError("There are no strings. Give at least one.")
    return items
