"""Items that a program knows by number, and the user's table of their strings."""

import re
from dataclasses import dataclass, replace

import numpy as np

from orthonet.core import OrthonetError, counted, examples, say, warning
from orthonet.responses import columns, names
from orthonet.responses.logs import with_columns, with_new_columns
from orthonet.responses.programs import recognise
from orthonet.responses.settings import ResponseFile
from orthonet.tables import headings
from orthonet.tables.formats import read_grids
from orthonet.tables.table import NothingToRead, Table, distinct, each


@dataclass(frozen=True)
class ItemTable:
    table: Table
    number_column: int
    string_column: int
    #: The row that has each number.
    rows: dict[str, int]

    def row_of(self, number: str) -> int:
        return self.rows.get(_plain(number), -1)

    def string_of(self, number: str) -> str:
        row = self.row_of(number)
        return self.table[self.string_column][row] if row >= 0 else ""


def _plain(number: str) -> str:
    """DMDX's item files put a sign before the number, and spreadsheets drop leading zeros."""
    whole = re.fullmatch(r"[-+^=]?0*(\d+)(\.0+)?", number)
    return whole[1] if whole else number.casefold()


def read_item_table(settings: ResponseFile, notes: list[str]) -> ItemTable | None:
    if not settings.items:
        return None
    table = headings.trimmed(read_grids(settings.items, None, None, notes)[0])
    if not table.header:
        table = headings.from_first_full_row(table, notes)
        table = headings.with_headings(table, headings.has_headings(table) is not False, notes)
    strings = [column for column in table.positions if columns.holds_strings(table[column])]
    chosen = [column for column in table.lookup(settings.item or "") if column in strings]
    others = [column for column in table.positions if column not in strings]
    numbers = columns.called(table, f"{names.ITEM_NUMBER}|id|nr|no|num|number|code", others)
    numbers = numbers or others[:1]
    if not strings or len(numbers) != 1:
        raise OrthonetError(
            say("Cannot tell the numbers and the strings in {}, for {items}.", table.name),
            "Give it one column headed number and one headed item.",
        )
    candidates = chosen or columns.headed_items(table, strings) or strings
    string = columns.one_item_column(table, candidates)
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
    return ItemTable(table, numbers[0], string, rows)


def with_strings(
    table: Table, items: ItemTable | None, item: str | None, notes: list[str]
) -> Table:
    """The table with strings in the place of its items' numbers. ``item`` is the user's option."""
    program = recognise(table.keys)
    if items is None and program.numbered:
        raise NothingToRead(
            f"{table.name} was written by {program.name}, which records only item numbers.",
            say(
                "Save a table with the columns number and item, a row for each number and its "
                "string, and name it with {items:items.csv}."
            ),
        )
    if items is None:
        return table
    known = [n for n in table.positions if any(map(items.string_of, distinct(table[n])))]
    # Ratings and trials are small numbers too, so that a column's values alone never decide.
    chosen = [column for column in table.lookup(item or "") if column in known]
    found = chosen or columns.called(
        table, names.ITEM_NUMBER, columns.not_called(table, program.own, known)
    )
    if not found and sum(map(bool, map(items.string_of, table.header))) > 1:
        return _in_headings(table, items, notes)
    if not known:
        numbers = examples(distinct(items.table[items.number_column]), 4)
        cause = f"{table.name} has none of the item numbers in {items.table.name} ({numbers})."
        raise NothingToRead(cause, say("Check that {items} names this study's table."))
    if len(found) != 1:
        cause = f"Cannot tell which column of {table.name} has the numbers in {items.table.name}."
        raise NothingToRead(cause, "Choose one", table.offer("item", found or known))
    heading = table.header[found[0]] if chosen else item or "item"
    return _in_column(table, items, found[0], heading, notes)


def _in_headings(table: Table, items: ItemTable, notes: list[str]) -> Table:
    header = [items.string_of(heading) or heading for heading in table.header]
    if lacking := [heading for heading in header if heading.isdecimal()]:
        cause = f"{items.table.name} has no string for the columns {examples(lacking)}."
        raise OrthonetError(cause, f"Add them, or delete the columns from {table.name}.")
    notes.append(f"The items in the headings have the strings in {items.table.name}.")
    return replace(table, header=header)


def _in_column(
    table: Table, items: ItemTable, column: int, heading: str, notes: list[str]
) -> Table:
    numbers, listed = table[column], items.table
    rows = each(numbers, items.row_of, int)
    notes.append(
        f"The numbers in column {table.title(column)} have the strings in column "
        f"{listed.title(items.string_column)} of {listed.name}."
    )
    if lacking := distinct(numbers[rows < 0]):
        count = counted(len(lacking), "item number")
        cause = f"left out the rows of {count} that {listed.name} lacks: {examples(lacking, 12)}."
        notes.append(warning(cause, "Unless they are practice or fillers, add them."))
    header = list(table.header)
    header[column] = heading
    table = with_columns(replace(table, header=header), {heading: each(numbers, items.string_of)})
    # Conditions and predictors come along, unless one could be taken for the rater or the rating.
    others = [n for n in listed.positions if n not in (items.number_column, items.string_column)]
    others = columns.not_called(listed, f"{names.PARTICIPANT}|{names.RATING}|{names.TIME}", others)
    more = {listed.header[n]: np.where(rows < 0, "", listed[n][rows]) for n in others}
    more["item id"] = numbers
    return with_new_columns(table, more)
