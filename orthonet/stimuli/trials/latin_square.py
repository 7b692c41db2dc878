"""Finding the rows of a Latin square in a table that has a row for each item and level."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, counted, examples, say, warning


def rows_by_level(
    units: pd.Series, levels: pd.Series, is_word: Sequence[bool], notes: list[str]
) -> np.ndarray:
    """The table's row for each unit (down) and level (across).

    A unit that takes no part in the rotation has its one row at every level.
    """
    table = pd.DataFrame({"unit": units.to_numpy(), "level": levels.to_numpy(), "word": is_word})
    table["row"] = range(len(table))
    repeated = table[table.duplicated(["unit", "level"])]
    if len(repeated):
        unit, level = repeated.iloc[0][["unit", "level"]]
        remedy = say("Keep one, or give {rotate} the column that tells them apart too.")
        raise OrthonetError(f"{unit} has several rows at the level {level}.", remedy)
    is_unrotated = _unrotated(table)
    rotated, unrotated = table[~is_unrotated], table[is_unrotated]
    square = rotated.pivot(index="unit", columns="level", values="row")
    square = square.reindex(index=rotated["unit"].unique(), columns=rotated["level"].unique())
    n_levels, is_complete = square.shape[1], square.notna().all(axis=1)
    if n_levels < 2 or is_complete.mean() <= 0.5:
        raise OrthonetError(
            f"Only {is_complete.sum():,} of {len(square):,} items have a row at each of the "
            f"{counted(n_levels, 'level')} ({examples(square.columns)}).",
            say("{rotate} is for a column with two or more levels within each value of {by}."),
        )
    if incomplete := square.index[~is_complete].tolist():
        count, names = counted(len(incomplete), "item"), examples(incomplete, len(incomplete))
        notes.append(warning(f"Left out {count} without every level: {names}."))
    if len(unrotated):
        count, names = counted(len(unrotated), "item"), examples(unrotated["unit"])
        notes.append(f"Every list has the same row of {count} with no other: {names}.")
    same_row = np.repeat(unrotated[["row"]].to_numpy(), n_levels, axis=1)
    return np.vstack([square[is_complete].to_numpy(int), same_row])


def _unrotated(table: pd.DataFrame) -> pd.Series:
    """The lone rows that are meant so, as the pseudowords of a semantic priming study are.

    Either no rotated unit has their level, or no unit of their lexicality is rotated.
    """
    is_alone = ~table["unit"].duplicated(keep=False)
    rotated = table[~is_alone]
    if rotated.empty:
        return ~is_alone
    is_like_rotated = table["level"].isin(rotated["level"]) & table["word"].isin(rotated["word"])
    return is_alone & ~is_like_rotated


def rotatable(repeats: pd.DataFrame) -> list[list[str]]:
    """The columns, or else the pairs of them, that a Latin square could be made over.

    ``repeats`` has the rows of the strings that have several, indexed by the string.
    """
    complete = [name for name in repeats.columns if (repeats[name] != "").all()]
    most_rows = repeats.index.value_counts().max()
    for size in (1, 2):
        found = []
        for names in map(list, combinations(complete, size)):
            levels = repeats[names].map(str.casefold)
            tells_rows_apart = not levels.set_index(names, append=True).index.has_duplicates
            if tells_rows_apart and len(levels.drop_duplicates()) == most_rows:
                found.append(names)
        if found:
            return found
    return []
