"""Whether a list or a table of stimuli starts with headings, where its shape leaves that open."""

import re
from dataclasses import replace

import numpy as np

from orthonet.core import Choice, Note, OrthonetError, named, say, warning
from orthonet.tables import headings
from orthonet.tables.item_columns import (
    ITEM,
    LEXICALITY,
    NONWORD,
    is_factor,
    is_heading,
    string_columns,
)
from orthonet.tables.keys import key
from orthonet.tables.numbers import is_number
from orthonet.tables.own_tables import own_stimuli
from orthonet.tables.shapes import looks_like, names_numbers, rows_below
from orthonet.tables.table import Table

# Headings of a lone column. The second kind are common words, and may well start a plain list.
_SURE_HEADING = rf"{NONWORD}|stim|v1|letterstrings?|(item|word|stimulus)(list|name|form)"
_LIKELY_HEADING = r"items?|words?|strings?|stimul(us|i)|x|wort|mot|palabra|kelime|слово"


class UnclearRow(OrthonetError):
    """The first row of a table may be headings, or data."""

    def __init__(self, table: Table) -> None:
        row = table.cells[0]
        choices = []
        for column in string_columns(table)[:6]:
            if not is_factor(table[column]):
                choices.append(Choice({"item": row[column]}, "if it is headings"))
                choices.append(Choice({"item": table.title(column)}, "if it is data"))
        cause = f"{table.place(0)} ({', '.join(filter(None, row[:6]))}) may be headings or data."
        super().__init__(cause, "Choose one", choices)


def may_be_heading(word: str) -> bool:
    """Whether a word would be taken for the heading of a CSV file of one column."""
    return bool(re.fullmatch(f"{_SURE_HEADING}|{_LIKELY_HEADING}", key(word)))


def plain_list(grid: Table, item: str | None, tabular: bool, notes: list[str]) -> Table:
    """One column as a table. In a ``tabular`` file, a first line such as "word" is its heading."""
    below = headings.without_titles(grid, [])
    titles = len(grid) - len(below)
    # A phrase at the top is an item, unless an empty line or a heading comes next.
    if titles and (below.lines[0] > grid.lines[titles - 1] + 1 or may_be_heading(below[0][0])):
        grid, tabular = headings.without_titles(grid, notes), True
    first, rest = grid[0][0], grid[0][1:]
    is_likely = len(rest) and may_be_heading(first) and (tabular or not looks_like(first, rest))
    headed = bool(is_likely or re.fullmatch(_SURE_HEADING, key(first)))
    if item:
        headed = item != "1"
    elif headed:
        cause = f"{grid.place(0)}: {first!r} was taken for a heading."
        notes.append(Note(cause, say("{item:1} keeps it.")))
    elif may_be_heading(first) or re.fullmatch(ITEM, key(first)):
        cause = f"{grid.place(0)}: {first!r} was read as a string."
        notes.append(Note(cause, say("If it is a heading, add {}.", named("item", first))))
    return _less_second_headings(headings.with_headings(grid, headed, notes), item, notes)


def as_table(grid: Table, item: str | None, names_needed: int, notes: list[str]) -> Table:
    """The table in a grid. A first row of text with that many usual headings is its headings."""
    start = headings.first_full_row(grid)
    top = grid.take(slice(start, None))
    ours = bool(own_stimuli(top.cells[0].tolist()))
    headed = ours or _is_headed(top, item, names_needed)
    if headed:
        grid = headings.from_row(grid, start, notes)
    else:
        grid = headings.without_titles(grid, notes)
        headed = _is_headed(grid, item, names_needed)
    if not headed and headings.has_headings(grid) is None:
        cause = f"{grid.place(0)} was read as data."
        notes.append(Note(cause, "If it has headings, use names such as item, prime and target."))
    table = headings.with_headings(grid, headed, notes, ours=ours)
    return table if ours else _less_second_headings(table, item, notes)


def _is_headed(grid: Table, item: str | None, names_needed: int) -> bool:
    if not names_needed or (item and not re.fullmatch(r"[\d, ]+", item)):
        return True
    by_shape = headings.has_headings(grid)
    if by_shape is not None:
        return by_shape
    first = grid.cells[0]
    levels, unlike = _compare_first_row(grid)
    names = {cell for cell in first if is_heading(cell, names_needed > 1) and cell not in levels}
    # Such as "list A" and A1, which no one would take for words.
    are_titles = len(unlike) == len(first) and not any(map(str.isalpha, first))
    is_named = len(names) >= names_needed or (names and unlike)
    if not levels and (is_named or are_titles or not first[0]):
        return True
    if not item and (is_named or (unlike and not levels)):
        raise UnclearRow(replace(grid, header=[""] * len(first)))
    return False


def _compare_first_row(grid: Table) -> tuple[list[str], list[str]]:
    """The first row's cells that are levels of a factor, and those unlike the cells below them."""
    levels, unlike = [], []
    for cell, others in zip(grid.cells[0], rows_below(grid).T, strict=True):
        if not cell or is_number(cell) or not others.any():
            continue
        # A word such as "target" may head its column and be an item in it too.
        is_level = cell in others and is_factor(others) and not re.fullmatch(ITEM, key(cell))
        if is_level or all(re.fullmatch(LEXICALITY, key(each)) for each in (cell, *others) if each):
            levels.append(cell)
        elif len(others) > 1 and (is_factor(others) or not looks_like(cell, others)):
            unlike.append(cell)
    return levels, unlike


def _less_second_headings(table: Table, item: str | None, notes: list[str]) -> Table:
    """A table less a second row of headings, such as their units."""
    if not any(table.header) or len(table) < 2:
        return table
    row = table.cells[0]
    # A row with no string goes anyway, and one with a number or an id is data.
    has_string = any(row[column] for column in string_columns(table))
    by_shape = has_string and names_numbers(row, rows_below(table))
    by_shape = by_shape and not any(re.fullmatch(r"\S*\d", cell) for cell in row)
    by_name = re.fullmatch(NONWORD, key(row[0]))
    if not (by_shape or (by_name and len(row) == 1)):
        return table
    if item and item in row and not table.lookup(item):
        table = replace(table, header=np.where(row == item, row, table.header).tolist())
    elif not (by_shape and by_name):
        if not item:
            raise UnclearRow(table)
        cause = f"{table.place(0)} was read as data, though it looks like further headings."
        notes.append(warning(cause, "If it is, delete it."))
        return table
    return table.without(np.arange(len(table)) == 0, "of further headings", notes)
