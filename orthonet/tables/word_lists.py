"""Lists of letter strings, tables of them, and pairs, each with the user's other columns."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from orthonet.core import Note, OrthonetError, PathLike, examples, say
from orthonet.tables import headings, list_headings
from orthonet.tables.carrying import other_columns
from orthonet.tables.formats import from_frame, read_grids, refuse, with_index
from orthonet.tables.item_columns import ITEM, are_labels, item_column, named_columns, pair_columns
from orthonet.tables.keys import key
from orthonet.tables.own_tables import own_stimuli
from orthonet.tables.settings import Words
from orthonet.tables.shapes import is_string
from orthonet.tables.sheets import readable
from orthonet.tables.table import NothingToRead, Table
from orthonet.tables.writing import unguarded

Source: TypeAlias = PathLike | pd.DataFrame
#: A table, and the column that has each kind of string.
_Found: TypeAlias = tuple[Table, dict[str, int]]


@dataclass(frozen=True)
class Columns:
    """Strings of several kinds, row for row, and the rest of their table.

    Attributes
    ----------
    strings : dict of str to list of str
        The strings of each kind. Those of a plain list have the kind ``""``.
    notes : tuple of str
        Which columns were read, and which rows were left out.
    others : DataFrame
        The user's other columns.
    index : Index or None
        The rows' labels, if they came from a DataFrame.
    """

    strings: dict[str, list[str]]
    notes: tuple[str, ...] = ()
    others: pd.DataFrame = field(default_factory=pd.DataFrame)
    index: pd.Index | None = None


class Strings(Columns):
    """One list of strings."""

    @property
    def items(self) -> list[str]:
        return self.strings[""]

    def __iter__(self) -> Iterator[str]:
        return iter(self.items)


class Pairs(Columns):
    """Pairs of strings, such as primes and their targets."""

    @property
    def first(self) -> list[str]:
        return self.strings["first"]

    @property
    def second(self) -> list[str]:
        return self.strings["second"]


def strings_of(words: Words, **how: str | None) -> Strings:
    """The strings of a file, a table or a list."""
    if isinstance(words, str | os.PathLike | pd.DataFrame):
        return read_strings(words, **how)
    refuse(how, "a list of strings")
    return Strings({"": as_text(words)})


def as_text(items: Iterable[object]) -> list[str]:
    """Strings from Python code. A missing value must not become the string nan."""
    texts = []
    for number, item in enumerate(items, 1):
        if not isinstance(item, str):
            raise OrthonetError(
                f"Item {number} is {item!r}, not text. pandas reads strings such as null and nan "
                "as missing unless you give it keep_default_na=False."
            )
        texts.append(str(item))
    return texts


def read_strings(source: Source, **how: str | None) -> Strings:
    """The strings of a plain list, or of one column of a table, in order and with repeats.

    ``how`` has the options of ``ItemFile``. ``-`` as the source is standard input.
    """
    return Strings(**vars(read_columns(source, [], **how)))


def read_columns(
    source: Source, wanted: Sequence[str], *, item: str | None = None, **how: str | None
) -> Columns:
    """Those of the wanted columns that a table has. An empty cell is ``""``.

    With ``item``, or none of the columns, the kind ``""`` has what `read_strings` would give.
    """
    suffix = "" if isinstance(source, pd.DataFrame) else Path(source).suffix.lower()

    def find(grid: Table, notes: list[str]) -> _Found:
        tabular = suffix in (".csv", ".tsv") or grid.unit != "line"
        table = _stimuli(grid, item, tabular, notes)
        if len(table.header) == 1 and not (grid.header or item):
            return table, {"": 0}
        kinds = {} if item else _wanted_columns(table, wanted)
        return (table, kinds) if kinds else _items(table, item, notes)

    return _read(source, find, **how)


def read_table(source: Source, **how: str | None) -> Columns:
    """A table that has headings, all of it as ``others``."""
    return _read(source, lambda grid, notes: (_table(grid, 0, notes), {}), **how)


def read_pairs(source: Source, **how: str | None) -> Pairs:
    """The columns headed prime and target, or else the first two of text, headed or not."""
    return Pairs(**vars(_read(source, _pairs, **how)))


def _table(grid: Table, names_needed: int, notes: list[str]) -> Table:
    """The table in a grid, for a reader with no option that could answer a question about it."""
    try:
        return grid if grid.header else list_headings.as_table(grid, None, names_needed, notes)
    except list_headings.UnclearRow as error:
        raise OrthonetError(
            error.cause,
            "Start the file with one row of headings, such as prime and target, and write NA for "
            "a missing number.",
        ) from error


def _pairs(grid: Table, notes: list[str]) -> _Found:
    if grid.cells.shape[1] == 1 and all(len(cell.split()) == 2 for cell in grid[0]):
        grid = replace(grid, cells=np.array([cell.split() for cell in grid[0]], dtype=object))
    # One heading's word may be a stimulus, but hardly two in the first pair.
    table = _table(grid, 2, notes)
    first, second = pair_columns(table)
    if any(table.header) or (first, second) != (0, 1):
        titles = f"{table.title(first)} and {table.title(second)}"
        notes.append(f"Read the pairs in columns {titles} of {table.name}.")
    table = table.without((table[first] == "") & (table[second] == ""), "with no strings", notes)
    halves = np.flatnonzero((table[first] == "") | (table[second] == ""))
    if len(halves):
        raise OrthonetError(f"{table.place(halves[0])}, has half a pair. Complete it or delete it.")
    return table, {"first": first, "second": second}


def _read(
    source: Source,
    find: Callable[[Table, list[str]], _Found],
    sheet: str | None = None,
    encoding: str | None = None,
) -> Columns:
    notes: list[str] = []
    if isinstance(source, pd.DataFrame):
        refuse({"sheet": sheet, "encoding": encoding}, "a DataFrame")
        frame, grids = with_index(source), [from_frame(source)]
    else:
        frame, grids = None, read_grids(source, sheet, encoding, notes)

    def read_sheet(grid: Table, sheet_notes: list[str]) -> Columns:
        table, chosen = find(headings.trimmed(grid), sheet_notes)
        strings = {kind: _strings(table, column) for kind, column in chosen.items()}
        return Columns(strings, others=other_columns(table, chosen.values(), frame))

    parts = readable(grids, read_sheet, sheet, notes)
    strings: dict[str, list[str]] = {kind: [] for kind in parts[0].strings}
    for part in parts:
        if part.strings.keys() != strings.keys():
            cause = f"The sheets of {source} have different columns."
            raise OrthonetError(cause, say("Choose a {sheet}."))
        for kind, more in part.strings.items():
            strings[kind] += more
    others = pd.concat([part.others for part in parts])
    index = source.index[others.index] if isinstance(source, pd.DataFrame) else None
    return Columns(strings, tuple(notes), others.reset_index(drop=True), index)


def _stimuli(grid: Table, item: str | None, tabular: bool, notes: list[str]) -> Table:
    """The table in a grid, which may be a list down a column or along one line."""
    if grid.header:
        return grid
    if grid.cells.shape[1] == 1:
        return list_headings.plain_list(grid, item, tabular, notes)
    cells = grid.cells[0]
    has_heading = any(re.fullmatch(ITEM, key(cell)) for cell in cells)
    if len(grid) == 1 and not item and not has_heading and all(map(is_string, cells)):
        return replace(grid.take(np.zeros(len(cells), int)), header=[""], cells=cells[:, None])
    return list_headings.as_table(grid, item, 1, notes)


def _wanted_columns(table: Table, wanted: Sequence[str]) -> dict[str, int]:
    """In our own tables, the columns after the stimuli were only carried along."""
    among = own_stimuli(table.header) or table.positions
    names = [name for name in wanted if set(table.lookup(name)).intersection(among)]
    found = {name: table.find(name, "item") for name in names}
    if wanted and not names and table.lookup("target") and table.lookup("prime"):
        return {"": table.find("target", "item")}  # Of stimuli, a prime only comes with its target.
    # Beside the items, a lone column called word only describes them.
    if names == ["word"] and (table.header[0] == "item" or are_labels(table[found["word"]])):
        return {}
    return found


def _items(table: Table, item: str | None, notes: list[str]) -> _Found:
    """The column of strings that ``item`` names, or that the table shows."""
    column, *more = named_columns(table, item) if item else [item_column(table)]
    if more:
        return _stacked(table, [column, *more], notes), {"": 0}
    if not item:
        cause = f"Read the strings in column {table.title(column)} of {table.name}."
        notes.append(Note(cause, say("{item} chooses another.") if len(table.header) > 1 else ""))
    return table.without(table[column] == "", "with no string", notes), {"": column}


def _stacked(table: Table, lists: list[int], notes: list[str]) -> Table:
    """Lists that stand side by side as one, with a column that says which each string was in."""
    positions, rows = np.nonzero(table.cells[:, lists].T != "")
    titles = np.array([table.title(column) for column in lists], dtype=object)
    rest = [column for column in table.positions if column not in lists]
    strings = table.cells[rows, np.array(lists)[positions]]
    cells = np.column_stack([strings, titles[positions], table.cells[rows][:, rest]])
    notes.append(f"Read the strings in the columns {examples(titles, 12)} of {table.name}.")
    header = ["item", "list", *(table.header[column] for column in rest)]
    return replace(table.take(rows), header=header, cells=cells)


def _strings(table: Table, column: int) -> list[str]:
    strings = [unguarded(cell) for cell in table[column]]
    if not strings:
        raise NothingToRead(f"Column {table.title(column)} of {table.name} is empty.")
    for row, string in enumerate(strings):
        if "\n" in string:
            raise OrthonetError(
                f"{table.place(row)}: the string {string[:40]!r} runs over several lines. "
                "Remove the line break, or the quotation mark before it."
            )
    return strings
