"""What a column does in the data, whatever its heading says."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from orthonet.tables.numbers import is_missing
from orthonet.tables.table import Table, distinct, each

# So many responses do not all agree by chance.
_CERTAIN, _LIKELY = 20, 6


@dataclass(frozen=True)
class Design:
    """Who saw which item in each row of a table."""

    table: Table
    items: np.ndarray
    raters: np.ndarray

    def objection(self, column: int, *, certain: bool) -> str | None:
        """Why a column cannot be a response, which varies between people and between items."""
        cells = self.table[column]
        rows = ~each(cells, is_missing, bool) & (self.items != "")
        least = _CERTAIN if certain else _LIKELY
        values, items, raters = (
            pd.factorize(it[rows])[0] for it in (cells, self.items, self.raters)
        )
        if not values.any():
            return None
        trials = _count(raters, items)
        if _count(items, values) == _count(items) <= trials - least:
            return "the same for everyone who saw an item"
        if _count(raters, values) == _count(raters) <= trials - least:
            return "the same in all of a rater's trials"
        if re.search("score|points|total", self.table.keys[column]) and _rises(values, raters):
            return "a running count"
        return None

    def varies(self, column: int) -> bool:
        """Whether a column differs both between people and between items."""
        return len(distinct(self.table[column])) > 1 and not self.objection(column, certain=False)


def follows(cells: np.ndarray, groups: np.ndarray) -> bool:
    """Whether each group has several rows, and one value in all of them."""
    values, codes = pd.factorize(cells)[0], pd.factorize(groups)[0]
    return _count(codes, values) == _count(codes) <= len(cells) / 2


def _rises(values: np.ndarray, raters: np.ndarray) -> bool:
    """Whether no rater ever returns to a value."""
    order = np.argsort(raters, kind="stable")
    changes = (np.diff(values[order]) != 0) | (np.diff(raters[order]) != 0)
    return len(values) >= _CERTAIN * 2 and changes.sum() + 1 == _count(raters, values) < 0.9 * len(
        values
    )


def _count(first: np.ndarray, second: np.ndarray | None = None) -> int:
    """The number of distinct codes, or pairs of codes."""
    return len(pd.unique(first if second is None else first * len(second) + second))
