"""Finding the table in a file: its row of headings, and the titles and totals around it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from orthonet.core import OrthonetError
from orthonet.responses import names
from orthonet.responses.program import PLAIN
from orthonet.responses.programs import recognise
from orthonet.responses.scales import to_numbers
from orthonet.tables.keys import key, matching
from orthonet.tables.numbers import is_number, value_of
from orthonet.tables.table import NothingToRead, Table, mostly

_TOP = 40
_ROLES = (
    names.ITEM,
    names.PARTICIPANT,
    f"{names.RATING}|{names.MEAN}|{names.TIME}",
    r".*freq.*|length",
)


def is_string(cell: str) -> bool:
    """Whether a cell looks like a letter string, and not like an id, a number or a file name."""
    return bool(re.search(r"[^\W\d_]", cell)) and not re.search(r"[\d_/<>{}\[\].:@]", cell)


def trimmed(grid: Table) -> Table:
    """A grid less its empty rows and columns. A grid with nothing in it is an error."""
    filled = grid.cells != ""
    rows, columns = filled.any(axis=1), filled.any(axis=0)
    if not rows.any():
        raise NothingToRead(f"{grid.name} is empty.")
    grid = grid if rows.all() else grid.take(rows)
    return grid if grid.header or columns.all() else replace(grid, cells=grid.cells[:, columns])


def start_of_table(grid: Table, asked: Iterable[str | None], notes: list[str]) -> Table:
    """A trimmed grid from its first row on, less any title above it."""
    top, wanted = grid.cells[:_TOP], {key(name) for name in asked if name}
    filled = grid.cells[:200] != ""
    usual = filled.mean(axis=0) > 0.5
    # Row names have no heading.
    usual[0] &= len(usual) == 1
    full = filled[:, usual].all(axis=1) & (2 * filled.sum(axis=1) > filled.sum(axis=1).max())
    start = int(full.argmax())
    best = 1
    for row, cells in enumerate(top):
        keys = [key(cell) for cell in cells]
        if recognise(keys) is not PLAIN:
            start = row
            break
        score = sum(bool(matching(keys, role)) for role in _ROLES) + 2 * len(wanted & set(keys))
        if score > best and not any(map(is_number, cells)):
            start, best = row, score
    return grid.without(np.arange(len(grid)) < start, "above the table", notes)


def has_headings(grid: Table) -> bool | None:
    """Whether the first row names the columns. None if nothing but their names could tell."""
    first = list(grid.cells[0])
    numbers = [cell for cell in first if is_number(cell)]
    if numbers:
        # Raters in columns are often just numbered.
        ids = [int(cell) for cell in numbers if cell.isdecimal()]
        return len(ids) == len(numbers) > 2 and ids == sorted(set(ids)) and not _is_data(grid, ids)
    below = grid.cells[1:200]
    if any(cell and mostly(below[:, column], is_number) for column, cell in enumerate(first)):
        return True
    return None


def _is_data(grid: Table, rising: list[int]) -> bool:
    """Whether a first row of rising numbers is just like the rows below it."""
    first, below = grid.cells[0], grid.cells[1:200]
    if not len(below) or matching([key(cell) for cell in first], "|".join(_ROLES)):
        return False
    # Such a count does not come about by chance.
    if len(rising) > 3 and rising[-1] - rising[0] == len(rising) - 1:
        return False
    for cell, others in zip(first, below.T, strict=True):
        values = [value_of(it) for it in others if is_number(it)]
        if is_number(cell):
            margin = max(np.ptp(values), 1) if values else -np.inf
            if not min(values, default=0) - margin <= int(cell) <= max(values, default=0) + margin:
                return False
        elif any(others) and not any(_case(it) == _case(cell) for it in others if it):
            return False
    return True


def stands_out(grid: Table) -> bool:
    """Whether each cell of the first row differs in its case, digits or spaces from those below."""
    return len(grid) > 2 and all(
        not any((_case(it), " " in it) == (_case(cell), " " in cell) for it in others if it)
        for cell, others in zip(grid.cells[0], grid.cells[1:200].T, strict=True)
    )


def names_columns(grid: Table, asked: Iterable[str | None]) -> bool:
    """Whether a first row with numbers in it is headings all the same, as in item,7,3,12."""
    keys = [key(cell) for cell in grid.cells[0]]
    given = any(key(name) in keys for name in asked if name and not name.isdecimal())
    return given or bool(
        matching(keys, f"{names.ITEM}|{names.PARTICIPANT}")
        and len(keys) > 2
        and len(set(keys)) == len(keys)
        and len(grid) > 1
        and not (grid[0][1:] == grid[0][0]).any()
    )


def with_headings(grid: Table, headed: bool, notes: list[str]) -> Table:
    """The table in a grid that starts with it. Columns with no headings go by their numbers."""
    if not headed:
        return without_footer(replace(grid, header=[""] * grid.cells.shape[1]), notes)
    first = grid.cells[0]
    table = replace(grid.take(slice(1, None)), header=list(first))
    _check_spill(table)
    repeated = table[0] == first[0]
    repeated[repeated] = (table.cells[repeated] == first).all(axis=1) & (len(first) > 1)
    table = without_footer(table.without(repeated, "repeating the headings", notes), notes)
    if not len(table):
        raise NothingToRead(f"{table.name} has headings but no rows.")
    return table


def _check_spill(table: Table) -> None:
    """Refuse rows that a comma inside a cell has made too long, as 2,5 would be read as 2."""
    beyond = max(column for column, name in enumerate(table.header) if name) + 1
    if table.unit == "line" and beyond < len(table.header):
        for row in np.flatnonzero(table[beyond] != "")[:1000]:
            if table[beyond][row].isdecimal():
                raise OrthonetError(
                    f"{table.place(row)}, has more cells than there are headings: "
                    f"{' | '.join(table.cells[row, : beyond + 1][-6:])}.",
                    "Add the missing heading. If a decimal comma has split a number, "
                    "save the file with semicolons or decimal points.",
                )


def without_footer(table: Table, notes: list[str]) -> Table:
    """A table less the totals and remarks in its last rows."""
    footer = np.zeros(len(table), dtype=bool)
    for row in range(len(table) - 1, max(len(table) - 8, 1), -1):
        if not _is_footer(table, row):
            break
        footer[row] = True
    return table.without(footer, "of totals or remarks below the table", notes)


def _is_footer(table: Table, row: int) -> bool:
    cells = table.cells[row]
    text = [column for column, cell in enumerate(cells) if cell and not is_number(cell)]
    if len(text) != 1 or len(cells) == 1:
        return False
    label, above = cells[text[0]], table[text[0]][:row]
    if (cells != "").sum() == 1 and " " in label:
        return not mostly(above, lambda cell: " " in cell)
    if not re.fullmatch(names.SUMMARY, key(label)) or label in above[:-7]:
        return False
    # "mean" and "total" are words too: as items they look like the rest and add nothing up.
    alike = mostly(above, lambda cell: is_string(cell) and _case(cell) == _case(label))
    numeric = [column for column, cell in enumerate(cells) if is_number(cell)]
    return not alike or (bool(numeric) and all(_sums_up(table[it][: row + 1]) for it in numeric))


def _case(cell: str) -> tuple[bool, bool, bool]:
    return cell.islower(), cell.isupper(), is_string(cell)


def _sums_up(cells: Sequence[str] | np.ndarray) -> bool:
    """Whether the last cell is the sum or the mean of the others, to two decimals."""
    values = to_numbers(set(cells), {}, [])
    *above, last = [values.get(cell, np.nan) for cell in cells]
    if np.isnan(above).all():
        return False
    return bool(np.isclose(last, [np.nansum(above), np.nanmean(above)], rtol=0, atol=0.0051).any())
