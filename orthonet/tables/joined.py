"""Files that were joined end to end, each with its own row of headings."""

import re
from dataclasses import replace

import numpy as np

from orthonet.core import OrthonetError, counted
from orthonet.tables.numbers import is_number
from orthonet.tables.shapes import names_numbers
from orthonet.tables.table import Table

# A row of headings has some of them in its first cells, so a wide table is not searched whole.
_FIRST_COLUMNS = 10


def sections(grid: Table, notes: list[str]) -> list[Table]:
    """A table for each order of columns in a grid that starts with headings."""
    grid = _less_glued_headings(grid)
    heading_rows = _heading_rows(grid)
    repeated = np.zeros(len(grid), dtype=bool)
    repeated[heading_rows] = True
    if heading_rows:
        count = counted(len(heading_rows), "row")
        notes.append(f"Left out {count} repeating the headings ({grid.places(repeated)}).")
    starts = [0]
    for row in heading_rows:
        if (grid.cells[row] != grid.cells[starts[-1]]).any():
            starts.append(row)
    if len(starts) > 1:
        notes.append(f"The columns change at {grid.place(starts[1])}. They were matched by name.")
    tables = []
    for start, end in zip(starts, [*starts[1:], len(grid)], strict=True):
        rows = slice(start + 1, end)
        table = replace(grid.take(rows), header=list(grid.cells[start]))
        if repeated[rows].any():
            table = table.take(~repeated[rows])
        tables.append(_less_padding(table))
    return tables


def repeats_headings(row: np.ndarray, headings: np.ndarray) -> bool:
    """Whether two rows share several names, which are most of those in the shorter row."""
    names, known = _names(row), _names(headings)
    shared = len(names & known)
    return shared > 1 and 2 * shared > min(len(names), len(known))


def _names(row: np.ndarray) -> set[str]:
    return {cell for cell in row if cell and not is_number(cell)}


def _heading_rows(grid: Table) -> list[int]:
    """The rows after the first that are headings too."""
    headings = grid.cells[0]
    matches = np.zeros(len(grid), dtype=np.int8)
    names = _names(headings)
    for cells in grid.cells.T[:_FIRST_COLUMNS]:
        matches += np.fromiter(map(names.__contains__, cells), bool, len(cells))
    found = [0]
    for row in (np.flatnonzero(matches[1:] >= np.clip(matches[0], 1, 2)) + 1).tolist():
        cells = grid.cells[row]
        if (cells == headings).all():
            # In a single column, the heading may be one of the words.
            is_heading = len(headings) > 1
        elif row == found[-1] + 1 and set(cells) != set(headings):
            # Qualtrics words its headings again in a second row.
            is_heading = False
        else:
            is_heading = repeats_headings(cells, headings) and not _is_data(grid, row)
        if is_heading:
            found.append(row)
    return found[1:]


def _is_data(grid: Table, row: int) -> bool:
    """Whether a row that shares names with the headings only happens to have those words."""
    cells, headings = grid.cells[row], grid.cells[0]
    if any(is_number(cell) and cell not in headings for cell in cells):
        return True
    if len(_names(cells) & _names(headings)) > 2 or names_numbers(cells, grid.cells[1:row]):
        return False
    # Under the headings word and type, the row type,word has a value that other rows have.
    others = grid.cells[1:][(grid.cells[1:] != cells).any(axis=1)]
    if any(cell in others[:, column] for column, cell in enumerate(cells) if cell):
        return True
    raise OrthonetError(
        f"{grid.place(row)} ({', '.join(filter(None, cells))}) may be data, or the headings of "
        "another file.",
        "If it is data, rename the table's headings. If not, put the columns in one order.",
    )


def _less_glued_headings(grid: Table) -> Table:
    """A file that ends with no line break has the next file's headings in its last row."""
    headings = grid.cells[0]
    width = np.flatnonzero(headings != "")[-1] + 1
    if width in (1, len(headings)):
        return grid
    cells = grid.cells.copy()
    for row in np.flatnonzero(grid[width] != ""):
        beyond = [cell for cell in cells[row, width:] if cell]
        seam = re.fullmatch(rf'(.*?)"?{re.escape(headings[0])}"?', cells[row, width - 1], re.DOTALL)
        if seam and beyond == headings[1:width].tolist():
            cells[row, width - 1], cells[row, width:] = seam[1], ""
        # A wider file's own headings also reach beyond the first file's.
        elif beyond[0] in _names(headings) and not repeats_headings(cells[row, :width], headings):
            raise OrthonetError(
                f"{grid.place(row)}, runs on into the headings of a file with other columns.",
                "Put a line break before them.",
            )
    return replace(grid, cells=cells)


def _less_padding(table: Table) -> Table:
    """A table less the empty columns at its end, which only another file's rows fill."""
    width = len(table.header)
    while not table.header[width - 1] and not table[width - 1].any():
        width -= 1
    return replace(table, header=table.header[:width], cells=table.cells[:, :width])
