"""What cells look like, whatever words they hold."""

import re
from itertools import filterfalse

import numpy as np

from orthonet.tables.numbers import is_missing, is_number
from orthonet.tables.table import SAMPLE_ROWS, Table, mostly

# Three words or more, or two with a digit or punctuation. "ice cream" may be an item.
_SENTENCE = re.compile(r"\S+\s+\S+\s+\S|(?=.*\s).*[\d:.,;()#]")


def is_string(cell: str) -> bool:
    """Whether a cell looks like a letter string, and not like an id, a number or a file name."""
    return bool(re.search(r"[^\W\d_]", cell)) and not re.search(r"[\d_/<>{}\[\].:@]", cell)


def looks_like(cell: str, column: np.ndarray) -> bool:
    """Whether some cell of a column is written as this one is: in its case, and of letters."""
    shape = _shape(cell)
    return any(_shape(other) == shape for other in column[:SAMPLE_ROWS] if other)


def _shape(cell: str) -> tuple[bool, bool, bool]:
    return cell.islower(), cell.isupper(), is_string(cell)


def rows_below(grid: Table) -> np.ndarray:
    """A sample of the rows below the first, less any that repeat it."""
    below = grid.cells[1:SAMPLE_ROWS]
    return below[(below != grid.cells[0]).any(axis=1)]


def names_numbers(row: np.ndarray, below: np.ndarray) -> bool:
    """Whether a row has text above a column of numbers, other than a code for a missing value."""
    for cell, column in zip(row, below.T, strict=True):
        if is_number(cell) or is_missing(cell) or cell.lower() == "unknown" or cell in column:
            continue
        if mostly(filterfalse(is_missing, column[:SAMPLE_ROWS]), is_number):
            return True
    return False


def is_remark(row: np.ndarray, others: np.ndarray, set_apart: bool) -> bool:
    """Whether a row is a lone sentence, in a column that holds something else in other rows.

    Two words are enough if an empty line sets them apart from the table.
    """
    filled = np.flatnonzero(row != "")
    if len(filled) != 1:
        return False
    cell, column = row[filled[0]], others[:SAMPLE_ROWS, filled[0]]
    is_sentence = _SENTENCE.match(cell) or (set_apart and " " in cell)
    return (
        bool(is_sentence) and not is_number(cell) and mostly(column, lambda each: " " not in each)
    )
