"""Finding the table in a grid of cells: its headings, and the titles above them.

Only the first full row can be the headings. Shape alone decides, since any heading is also a word
that a study may use.
"""

from dataclasses import replace

import numpy as np

from orthonet.core import OrthonetError
from orthonet.tables.footers import without_footer
from orthonet.tables.joined import repeats_headings, sections
from orthonet.tables.numbers import is_number, value_of
from orthonet.tables.shapes import is_remark, names_numbers, rows_below
from orthonet.tables.table import SAMPLE_ROWS, NothingToRead, Table, join

# A line such as "Exported,1 May" has two cells, so it takes three to look like a table.
_FEWEST_CELLS = 3


def trimmed(grid: Table) -> Table:
    """A grid less its empty rows and columns. A grid with nothing in it is an error."""
    filled = grid.cells != ""
    rows, columns = filled.any(axis=1), filled.any(axis=0)
    if not rows.any():
        raise NothingToRead(f"{grid.name} is empty.")
    if not rows.all():
        grid = grid.take(rows)
    if grid.header or columns.all():
        return grid
    return replace(grid, cells=grid.cells[:, columns])


def first_full_row(grid: Table) -> int:
    """The position of the first row of a trimmed grid that is about as wide as the table."""
    filled = grid.cells[:SAMPLE_ROWS] != ""
    # Any titles are in the upper half.
    usual = np.flatnonzero(filled[len(filled) // 2 :].mean(axis=0) >= 0.5)
    if len(usual) < 2:
        return 0
    # R and pandas give the first column no heading.
    counts = filled[:, usual].sum(axis=1) + (~filled[:, usual[0]] & filled[:, usual[1]])
    reaches_the_end = filled[:, usual[-1]]
    full = (2 * counts > len(usual)) & (reaches_the_end | (counts >= _FEWEST_CELLS))
    start = int(full.argmax())
    if counts[start] < len(usual) and _heads_every_column(grid.cells[start + 1 :][:SAMPLE_ROWS]):
        start += 1  # A row with gaps above the headings names groups of columns.
    # Among joined files, the first may have fewer columns than the rest.
    earlier = (row for row in range(start) if repeats_headings(grid.cells[start], grid.cells[row]))
    return next(earlier, start)


def _heads_every_column(rows: np.ndarray) -> bool:
    """Whether the first row has text in every column, above numbers, and none of it comes again."""
    if len(rows) < 2 or not all(rows[0]) or any(map(is_number, rows[0])):
        return False
    return names_numbers(rows[0], rows[1:]) and not (rows[1:] == rows[0]).any()


def from_first_full_row(grid: Table, notes: list[str]) -> Table:
    """A trimmed grid less the titles above its table.

    If the first full row is data, the shorter rows above it may be data too, and stay.
    """
    start = first_full_row(grid)
    if has_headings(grid.take(slice(start, None))) is False:
        return without_titles(grid, notes)
    return from_row(grid, start, notes)


def without_titles(grid: Table, notes: list[str]) -> Table:
    """A trimmed grid less those of its first rows that are a lone remark."""
    gaps = np.flatnonzero(np.diff(grid.lines[:SAMPLE_ROWS]) > 1)
    above_gap = gaps[0] + 1 if len(gaps) == 1 else 0
    start = 0
    while is_remark(grid.cells[start], grid.cells[start + 1 :], start < above_gap):
        start += 1
    return from_row(grid, start, notes)


def from_row(grid: Table, start: int, notes: list[str]) -> Table:
    return grid.without(np.arange(len(grid)) < start, "above the table", notes)


def has_headings(grid: Table) -> bool | None:
    """Whether the first row names the columns. None if only its words could tell.

    Text above a column of numbers is a heading, and a number is data, unless the columns are
    numbered.
    """
    first, below = grid.cells[0], rows_below(grid)
    numbers = [column for column, cell in enumerate(first) if is_number(cell)]
    if names_numbers(first, below):
        return None if numbers else True
    if not numbers or _are_labels(first[numbers], below[:, numbers]):
        return None
    return False


def _are_labels(numbers: np.ndarray, below: np.ndarray) -> bool:
    """Whether numbers could label columns: they count up, or rise and are unlike those below."""
    if len(numbers) < _FEWEST_CELLS or not all(cell.isdecimal() for cell in numbers):
        return False
    labels = [int(cell) for cell in numbers]
    if labels != sorted(set(labels)):
        return False
    if labels[-1] - labels[0] == len(labels) - 1:
        return True
    values = [value_of(cell) for cell in below.flat if is_number(cell)]
    return not values or not min(values) <= np.median(labels) <= max(values)


def with_headings(grid: Table, headed: bool, notes: list[str], *, ours: bool = False) -> Table:
    """The table in a grid that starts with it. Columns with no headings go by their numbers.

    Files that were joined end to end are matched by their own headings. Totals and remarks below
    the table are left out. In a table that is ``ours``, the last row may have any word.
    """
    if not headed:
        return without_footer(replace(grid, header=[""] * grid.cells.shape[1]), notes)
    parts = sections(grid, notes)
    for part in parts:
        _check_extra_cells(part)
    table = without_footer(replace(join(parts), name=grid.name), notes, ours=ours)
    if not len(table):
        raise NothingToRead(f"{table.name} has headings but no rows.")
    return table


def _check_extra_cells(table: Table) -> None:
    """Refuse rows that a comma inside a cell has made too long, as 2,5 would be read as 2."""
    beyond = max(column for column, name in enumerate(table.header) if name) + 1
    if table.unit != "line" or beyond == len(table.header):
        return
    for row in np.flatnonzero(table[beyond] != ""):
        if table[beyond][row].isdecimal():
            raise OrthonetError(
                f"{table.place(row)}, has more cells than there are headings: "
                f"{' | '.join(table.cells[row, : beyond + 1][-6:])}.",
                "Add the missing heading. If a decimal comma has split a number, "
                "save the file with semicolons or decimal points.",
            )
