"""Bringing a user's other columns through a job, unchanged."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from orthonet.core import OrthonetError, examples, named, say, warning
from orthonet.tables.keys import heading_for
from orthonet.tables.table import Table
from orthonet.tables.variables import as_cells
from orthonet.tables.writing import unguarded

SUFFIX = "_input"


def other_columns(table: Table, used: Collection[int], frame: pd.DataFrame | None) -> pd.DataFrame:
    """The columns that a job does not use, as text or as they are in the table's ``frame``."""
    columns = [column for column in table.positions if column not in used]
    if frame is None:
        others = pd.DataFrame(table.cells[:, columns], dtype=object).map(unguarded).astype(object)
    else:
        others = frame.iloc[table.lines - 1, columns].set_axis(table.lines - 1)
    names = [table.header[column] or f"column{column + 1}" for column in columns]
    return others.set_axis(_unique(names, ()), axis=1)


def carry(
    ours: pd.DataFrame,
    others: pd.DataFrame,
    rows: ArrayLike | None = None,
    *,
    notes: list[str] | None = None,
) -> pd.DataFrame:
    """Our table with the user's columns after its own. ``rows`` has each row's row of input.

    A column that has one of our names gets the suffix, and ``notes`` says so.
    """
    if others.columns.empty:
        return ours
    theirs = others if rows is None else others.iloc[np.asarray(rows, int)]
    theirs = theirs.set_axis(ours.index)
    if "language" in ours and "language" in theirs and _agree(ours["language"], theirs["language"]):
        theirs = theirs.drop(columns="language")
    names = _unique(theirs.columns, ours.columns)
    renamed = {old: new for old, new in zip(theirs.columns, names, strict=True) if old != new}
    if renamed and notes is not None:
        changes = examples((f"{old} is now {new}" for old, new in renamed.items()), 12, 100)
        text = f"The result has columns with the names of yours, so your {changes}."
        # A copy of our own values cannot be mistaken for anything.
        is_copy = all(old in ours and _agree(ours[old], theirs[old]) for old in renamed)
        notes.append(text if is_copy else warning(text))
    return pd.concat([ours, theirs.set_axis(names, axis=1)], axis=1)


def _agree(ours: pd.Series, theirs: pd.Series) -> bool:
    """Whether each of the user's cells is empty or says what ours does."""
    given = as_cells(theirs).str.lower()
    return bool(((given == "") | (given == as_cells(ours).str.lower())).all())


def merge_rows(others: pd.DataFrame, keys: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
    """A row for each key, and the keys whose rows differed. Their values are joined by ``;``."""
    others = others.set_axis(list(keys))
    merged, repeated = others[~others.index.duplicated()], others.index.duplicated(keep=False)
    differing: dict[str, None] = {}
    for name in others.columns:
        for key, cells in others.loc[repeated, name].groupby(level=0, sort=False):
            if len(values := dict.fromkeys(map(str, cells))) > 1:
                merged = merged.astype({name: object})
                merged.loc[str(key), name] = "; ".join(values)
                differing[str(key)] = None
    return merged, list(differing)


def _unique(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The names, with the suffix on those that are taken or repeated. The others never change."""
    names, used = list(names), set(taken)
    found = []
    for name in names:
        new = name
        while new in used or (new != name and new in names):
            new += SUFFIX
        used.add(new)
        found.append(new)
    return found


def column_for(table: pd.DataFrame, name: str, option: str) -> str:
    """The one of the user's columns that an option names."""
    if (found := heading_for(name, table.columns)) is None:
        cause = say("There is no column {!r} for {}.", name, named(option))
        raise OrthonetError(
            cause, f"The columns are {examples(map(str, table.columns), 60) or 'none'}."
        )
    return found
