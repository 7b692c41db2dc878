"""The totals and remarks below a table."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from orthonet.core import OrthonetError
from orthonet.tables.keys import key
from orthonet.tables.numbers import is_number, value_of
from orthonet.tables.shapes import is_remark, looks_like
from orthonet.tables.table import Table, each

# Room for a few statistics and a few lines of notes.
_MOST_ROWS = 8
# With fewer digits than this, a word's own number may equal its column's mean by chance.
_TELLING_DIGITS = 3

_Statistic: TypeAlias = Callable[[np.ndarray], Any]
_STATISTICS: dict[str, _Statistic] = {
    "totals?|sum|summe|gesamt": np.sum,
    "m|means?|averages?|avg|mittelwert|moyenne": np.mean,
    "median": np.median,
    "sd|stdev": partial(np.std, ddof=1),
}


def without_footer(table: Table, notes: list[str], *, ours: bool = False) -> Table:
    """A table less its last rows, if they are remarks or sum up the rows above them."""
    if table.cells.shape[1] == 1:
        return table
    for start in range(max(len(table) - _MOST_ROWS, 2), len(table)):
        body, footer = table.cells[:start], table.cells[start:]
        set_apart = table.lines[start] > table.lines[start - 1] + 1
        if all(
            is_remark(row, body, set_apart) or _sums_up(row, body, ours) for row in footer[::-1]
        ):
            rows = np.arange(len(table)) >= start
            table = table.without(rows, "of totals or remarks below the table", notes)
            break
    if not ours:
        _check_last_row(table)
    return table


def _label(row: np.ndarray) -> tuple[int, _Statistic] | None:
    """The column of a row's only text, and the statistic that it names."""
    text = [column for column, cell in enumerate(row) if cell and not is_number(cell)]
    if len(text) == 1:
        for names, statistic in _STATISTICS.items():
            if re.fullmatch(rf"(grand|group|overall|item|column)?({names})", key(row[text[0]])):
                return text[0], statistic
    return None


def _sums_up(row: np.ndarray, body: np.ndarray, ours: bool) -> bool:
    """Whether each number of a row is the statistic that the row names, of the column above."""
    label = _label(row)
    if label is None:
        return False
    label_column, statistic = label
    digits = 0
    for column in np.flatnonzero(each(row, is_number, bool)):
        cells = body[:, column]
        values = each(cells[each(cells, is_number, bool)], value_of, float)
        if len(values) < 2 or not _rounds_to(statistic(values), row[column]):
            return False
        if value_of(row[column]) not in values:
            digits += len(re.sub(r"\D", "", row[column]).strip("0"))
    # "mean" and "total" are words too.
    if digits >= _TELLING_DIGITS:
        return True
    is_unlike = not looks_like(row[label_column], body[:, label_column])
    return is_unlike and (statistic is np.sum or not ours)


def _rounds_to(value: float, cell: str) -> bool:
    decimals = re.search(r"[.,](\d+)$", cell)
    half_a_step = 0.5 * 10.0 ** -len(decimals[1] if decimals else "")
    return bool(np.isclose(value, value_of(cell), rtol=1e-9, atol=half_a_step))


def _check_last_row(table: Table) -> None:
    """Refuse a row that is written like totals and unlike the data, but does not add up."""
    label = _label(table.cells[-1]) if len(table) > 2 else None
    if label is None:
        return
    *above, cell = table[label[0]]
    if any(above) and cell not in above and not looks_like(cell, np.array(above[::-1], object)):
        raise OrthonetError(
            f"{table.place(len(table) - 1)}, is called {cell!r}, but its numbers do not sum up "
            "the rows above it.",
            "Delete the row or, if it is data, move it up.",
        )
