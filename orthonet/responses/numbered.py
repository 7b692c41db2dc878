"""Items that a program knows by number, and the user's table of their strings."""

import re
from dataclasses import dataclass, replace

import numpy as np

from orthonet.core import Note, OrthonetError, PathLike, counted, examples, say
from orthonet.responses import columns, headings, names
from orthonet.responses.logs import with_columns
from orthonet.responses.programs import recognise
from orthonet.responses.settings import RatingsFile
from orthonet.tables.formats import read_grids
from orthonet.tables.keys import matching
from orthonet.tables.table import NothingToRead, Table, distinct, each

_ID = "id|nr|no|num|number|code"
_ITEM_ID = rf"({names.ITEM})({_ID})?"


@dataclass(frozen=True)
class _Items:
    table: Table
    number: int
    string: int
    #: The row that has each number.
    rows: dict[str, int]

    def find(self, cell: str) -> int:
        return self.rows.get(_plain(cell), -1)


def spelt(tables: list[Table], how: RatingsFile, notes: list[str]) -> list[Table | NothingToRead]:
    """The tables with the strings of ``how.items`` in the place of their items' numbers."""
    items = _read(how.items, how, notes) if how.items else None
    found: list[Table | NothingToRead] = []
    for table in tables:
        program = recognise(table.keys)
        if items:
            found.append(_spelt(table, items, how.item, notes))
        elif program.numbered:
            cause = f"{table.name} was written by {program.name}, which records only item numbers."
            remedy = say(
                "Save a table with the columns number and item, a row for each number and its "
                "string, and name it with {items:items.csv}."
            )
            found.append(NothingToRead(cause, remedy))
        else:
            found.append(table)
    return found


def _plain(number: str) -> str:
    """DMDX's item files put a sign before the number, and spreadsheets drop leading zeros."""
    whole = re.fullmatch(r"[-+^=]?0*(\d+)(\.0+)?", number)
    return whole[1] if whole else number.casefold()


def _read(path: PathLike, how: RatingsFile, notes: list[str]) -> _Items:
    own: list[str] = []
    grids = read_grids(path, None, None, own)
    # The data and this table are seldom in one encoding, so the option only overrules a guess.
    if own and how.encoding:
        own.clear()
        grids = read_grids(path, None, how.encoding, own)
    notes.extend(own)
    table = headings.trimmed(grids[0])
    if not table.header:
        table = headings.with_headings(table, headings.has_headings(table) is not False, notes)
    every = range(len(table.header))
    asked = [it for it in table.lookup(how.item or "") if not str(how.item).isdecimal()]
    asked = [it for it in asked if columns.holds_strings(table[it])]
    string = asked[0] if asked else columns.named_item(table, every)
    string = columns.likely_item(table, every) if string is None else string
    others = [it for it in every if it != string]
    numbers = columns.called(table, _ITEM_ID, others) or columns.called(table, _ID, others)
    numbers = [it for it in numbers if not columns.holds_strings(table[it])]
    numbers = numbers or (others[:1] if string or len(others) == 1 else [])
    if string is None or len(numbers) != 1:
        raise OrthonetError(
            say("Cannot tell the numbers and the strings in {}, for {items}.", table.name),
            "Give it one column headed number and one headed item.",
        )
    rows: dict[str, int] = {}
    for row in np.flatnonzero((table[numbers[0]] != "") & (table[string] != "")):
        number = table[numbers[0]][row]
        first = table[string][rows.setdefault(_plain(number), int(row))]
        if first != table[string][row]:
            raise OrthonetError(
                f"{table.place(row)}, gives item {number} a second string: "
                f"{table[string][row]} after {first}.",
                "Keep one row for each number. If lists reuse numbers, read each list on its own.",
            )
    return _Items(table, numbers[0], string, rows)


def _spelt(
    table: Table, items: _Items, item: str | None, notes: list[str]
) -> Table | NothingToRead:
    listed, program = items.table, recognise(table.keys)
    strings = listed[items.string]
    known = [
        column
        for column in range(len(table.header))
        if any(items.find(cell) >= 0 for cell in distinct(table[column]))
    ]
    # Ratings and trials are small numbers too, so that a column's values alone never decide.
    asked = [it for it in table.lookup(item or "") if it in known]
    free = [it for it in known if it in columns.free(table, program)]
    found = asked or columns.called(table, _ITEM_ID, free)
    if not found and sum(items.find(name) >= 0 for name in table.header) > 1:
        header = [strings[row] if (row := items.find(it)) >= 0 else it for it in table.header]
        if lacking := [name for name in header if name.isdecimal()]:
            cause = f"{listed.name} has no string for the columns {examples(lacking)}."
            raise OrthonetError(cause, f"Add them, or delete the columns from {table.name}.")
        notes.append(f"The items in the headings have the strings in {listed.name}.")
        return replace(table, header=header)
    if not known:
        numbers = examples(distinct(listed[items.number]), 4)
        cause = f"{table.name} has none of the item numbers in {listed.name} ({numbers})."
        return NothingToRead(cause, say("Check that {items} names this study's table."))
    if len(found) != 1:
        cause = f"Cannot tell which column of {table.name} has the numbers in {listed.name}."
        return NothingToRead(cause, "Choose one", table.offer("item", found or known))
    column = found[0]
    numbers_given, rows = table[column], each(table[column], items.find, int)
    lacks = (rows < 0) & (numbers_given != "")
    notes.append(
        f"The numbers in column {table.title(column)} have the strings in column "
        f"{listed.title(items.string)} of {listed.name}."
    )
    if lacking := distinct(numbers_given[lacks]):
        cause = (
            f"Warning: left out {counted(int(lacks.sum()), 'row')} with "
            f"{counted(len(lacking), 'item number')} that {listed.name} lacks: "
            f"{examples(lacking, 12)} ({table.places(lacks)})."
        )
        notes.append(Note(cause, "Unless they are practice or fillers, add them."))
    header, cells = list(table.header), table.cells.copy()
    if not asked:
        header[column] = item if item and items.string in listed.lookup(item) else "item"
    cells[:, column] = np.where(rows < 0, "", strings[rows])
    result = replace(table, header=header, cells=cells)
    # Conditions and predictors come along, unless one could be taken for the rater or the rating.
    taken = {items.number, items.string}
    taken.update(matching(listed.keys, f"{names.PARTICIPANT}|{names.RATING}|{names.TIME}"))
    more = {
        name: np.where(rows < 0, "", listed[it][rows])
        for it, name in enumerate(listed.header)
        if name and it not in taken
    }
    more["item id" if result.lookup(table.header[column]) else table.header[column]] = numbers_given
    more = {name: values for name, values in more.items() if not result.lookup(name)}
    return with_columns(result, more).take(~lacks)
