"""Lists of letter strings, and pairs of them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from orthonet.core import Choice, Note, OrthonetError, PathLike, counted, examples, named, say
from orthonet.responses import columns, headings, names, selection, wide
from orthonet.responses.programs import recognise
from orthonet.tables.carrying import other_columns
from orthonet.tables.formats import from_frame, read_grids, with_index
from orthonet.tables.keys import key, matching
from orthonet.tables.numbers import is_missing, is_number
from orthonet.tables.settings import Words
from orthonet.tables.sheets import readable
from orthonet.tables.table import NothingToRead, Table, mostly
from orthonet.tables.writing import unguarded

# Headings of a lone column. The second kind are common words, and may well start a plain list.
_SURE_HEADING = rf"{names.NONWORD}|stim|v1|letterstrings?|(item|word|stimulus)(list|name|form)"
_LIKELY_HEADING = r"items?|words?|strings?|stimul(us|i)|x|wort|mot|palabra|kelime|слово"
_OUTPUT_HEADING = r"output|sounds?|phon(es|emes|ology)?|pronunciation|arpa|ipa"
_PAIR_HEADING = (
    rf"({names.ITEM}|text|form|w|s|v|col|column)(\d|a|b)?"
    r"|first|second|left|right|a|b|x|y|source|base|cue|neighbou?r"
    rf"|input|letters|ortho(graphy)?|{_OUTPUT_HEADING}"
)
_ROLES = ("prime", "target", "primes", "targets")


Source: TypeAlias = PathLike | pd.DataFrame
_Found = tuple[Table, dict[str, int]]
"""A table, and the column that has each kind of string."""


@dataclass(frozen=True)
class Columns:
    """Strings of several kinds, row for row. ``others`` has the rest of the user's table."""

    strings: dict[str, list[str]]
    notes: tuple[str, ...] = ()
    others: pd.DataFrame = field(default_factory=pd.DataFrame)
    #: The rows' labels, if they came from a DataFrame.
    index: pd.Index | None = None


class Strings(Columns):
    @property
    def items(self) -> list[str]:
        return self.strings[""]

    def __iter__(self) -> Iterator[str]:
        return iter(self.items)


class Pairs(Columns):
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
    given = [named(name) for name in how if how[name] is not None]
    notes = tuple(say("{} has no effect on a list of strings.", it) for it in given)
    return Strings({"": as_text(words)}, notes)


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
    tabular = isinstance(source, pd.DataFrame) or Path(source).suffix.lower() in (".csv", ".tsv")

    def find(grid: Table, notes: list[str]) -> _Found:
        own: list[str] = []
        if wanted and not item and (grid.header or grid.cells.shape[1] > 1):
            table = grid if grid.header else _table(grid, None, own)
            among = set(columns.not_carried(table))
            found = [name for name in wanted if among.intersection(table.lookup(name))]
            # Beside a first column of items, a lone column of words only describes them.
            if found and (found, table.header[0]) != (["word"], "item"):
                notes.extend(own)
                return table, {name: table.find(name, "item") for name in found}
        return _strings(grid, item, tabular, notes)

    return _read(source, find, **how)


def read_table(source: Source, **how: str | None) -> Columns:
    """A table that has headings, all of it as ``others``."""

    def find(grid: Table, notes: list[str]) -> _Found:
        if grid.header:
            return grid, {}
        return _below_headings(headings.start_of_table(grid, [], notes), notes), {}

    return _read(source, find, **how)


def read_pairs(source: Source, **how: str | None) -> Pairs:
    """The columns headed prime and target, or else the first two of text, headed or not."""
    return Pairs(**vars(_read(source, _pairs, **how)))


def _read(
    source: Source,
    find: Callable[[Table, list[str]], _Found],
    sheet: str | None = None,
    encoding: str | None = None,
) -> Columns:
    notes: list[str] = []
    frame = with_index(source) if isinstance(source, pd.DataFrame) else None
    grids = (
        [from_frame(source)]
        if isinstance(source, pd.DataFrame)
        else read_grids(source, sheet, encoding, notes)
    )

    def read(grid: Table, own: list[str]) -> Columns:
        table, chosen = find(headings.trimmed(grid), own)
        strings = {kind: _column(table, column) for kind, column in chosen.items()}
        return Columns(strings, others=other_columns(table, chosen.values(), frame))

    parts = readable(grids, read, sheet, notes)
    if any(part.strings.keys() != parts[0].strings.keys() for part in parts):
        cause = f"The sheets of {source} have different columns."
        raise OrthonetError(cause, say("Choose a {sheet}."))
    strings = {
        kind: [it for part in parts for it in part.strings[kind]] for kind in parts[0].strings
    }
    others = pd.concat([part.others for part in parts])
    index = source.index[others.index] if isinstance(source, pd.DataFrame) else None
    return Columns(strings, tuple(notes), others.reset_index(drop=True), index)


def _strings(grid: Table, item: str | None, tabular: bool, notes: list[str]) -> _Found:
    if not grid.header and grid.cells.shape[1] == 1:
        table = _plain_list(grid, item, tabular or grid.unit != "line", notes)
        return table, {"": table.find(item, "item") if item else 0}
    if not grid.header and len(grid) == 1 and not item:
        cells = grid.cells[0]
        if all(map(headings.is_string, cells)) and not _names(cells, names.ITEM):
            down = grid.take(np.zeros(len(cells), int))
            return replace(down, header=[""], cells=cells[:, None]), {"": 0}
    table = grid if grid.header else _table(grid, item, notes)
    column, *more = (
        wide.select(table, table.header, item, "item") if item else [_item_column(table)]
    )
    if more:
        return _stacked(table, [column, *more], notes), {"": 0}
    if not item:
        cause = f"Read the strings in column {table.title(column)} of {table.name}."
        notes.append(Note(cause, say("{item} chooses another.") if len(table.header) > 1 else ""))
    return table.without(table[column] == "", "with no string", notes), {"": column}


def _stacked(table: Table, lists: list[int], notes: list[str]) -> Table:
    """Lists that stand side by side as one, with a column that says which each string was in."""
    positions, rows = np.nonzero(table.cells[:, lists].T != "")
    titles = np.array([table.title(it) for it in lists], dtype=object)
    rest = [it for it in range(len(table.header)) if it not in lists]
    strings = table.cells[rows, np.array(lists)[positions]]
    cells = np.column_stack([strings, titles[positions], table.cells[rows][:, rest]])
    notes.append(f"Read the strings in the columns {examples(titles, 12)} of {table.name}.")
    header = ["item", "list", *(table.header[it] for it in rest)]
    return replace(table.take(rows), header=header, cells=cells)


def _plain_list(grid: Table, item: str | None, tabular: bool, notes: list[str]) -> Table:
    """One column, whose first line may be a heading."""
    top = [key(cell) for cell in grid[0][:5]]
    known = re.escape(key(item)) if item else f"{_SURE_HEADING}|{_LIKELY_HEADING}"
    for row in matching(top, known)[:1]:
        if row and all(" " in cell or ":" in cell for cell in grid[0][:row]):
            grid, tabular = grid.without(np.arange(len(grid)) < row, "above the list", notes), True
    first, rest = grid[0][0], grid[0][1:]
    stands_out = not first.islower() and mostly(rest, str.islower)
    if item:
        return headings.with_headings(grid, key(item) == key(first) or item != "1", notes)
    if _names([first], _SURE_HEADING) or (
        _names([first], _LIKELY_HEADING) and (tabular or stands_out) and len(rest)
    ):
        cause = f"{grid.place(0)}: {first!r} was taken for a heading."
        notes.append(Note(cause, say("{item:1} keeps it.")))
        return _below_headings(grid, notes)
    if _names([first], f"{_LIKELY_HEADING}|{names.ITEM}"):
        cause = f"{grid.place(0)}: {first!r} was read as a string."
        notes.append(Note(cause, say("If it is a heading, add {}.", named("item", first))))
    return replace(grid, header=[""])


def _table(grid: Table, item: str | None, notes: list[str]) -> Table:
    grid = headings.start_of_table(grid, [item], notes)
    first = grid.cells[0]
    headed = headings.has_headings(grid)
    if item and not re.fullmatch(r"[\d,: ]+", item):
        headed = True
    elif headed is None:
        # In a column that says word or nonword of each row, "word" is no heading.
        found = matching([key(cell) for cell in first], "|".join(names.ITEMS[::2]))
        headed = (
            not first[0]
            or headings.stands_out(grid)
            or any(
                (grid[it] == first[it]).mean() <= 0.25 or (grid[it] == first[it]).sum() == 1
                for it in found
            )
        )
        if not headed:
            cause = f"{grid.place(0)} was read as data."
            notes.append(Note(cause, say("If it has headings, name one by {item}.")))
    return _below_headings(grid, notes) if headed else headings.with_headings(grid, False, notes)


def _below_headings(grid: Table, notes: list[str]) -> Table:
    """The table less its headings, and any second row of them, such as their units."""
    table = headings.with_headings(grid, True, notes)
    first, below = table.cells[0], table.cells[1:200]
    numeric = [it for it in range(len(first)) if mostly(below[:, it], is_number)]
    worded = [
        it for it in numeric if not is_missing(first[it]) and not re.match(r"\W?\d", first[it])
    ]
    if not len(below) or any(is_number(first[it]) for it in numeric):
        return table
    strings = [first[it] for it in range(len(first)) if mostly(below[:, it], headings.is_string)]
    unlike = not all(it.isalpha() for it in strings[:1]) or _names(strings[:1], names.ITEM)
    if len(worded) > 1 or (worded and unlike) or _names(strings[:1], _SURE_HEADING):
        return table.without(np.arange(len(table)) == 0, "of further headings", notes)
    if worded:
        notes.append(
            f"Warning: {table.place(0)} was read as data, though it has words where the other rows "
            "have numbers. If it is a second row of headings, delete it."
        )
    return table


def _item_column(table: Table) -> int:
    ours = columns.not_carried(table)
    among = [it for it in columns.free(table, recognise(table.keys)) if it in ours]
    # `nonwords`, `match` and Wuggy list the source words too, but the nonwords are the point.
    tiers = (f"{names.NONWORD}|match", "items?", *names.ITEMS)
    try:
        column = columns.named_item(table, among, tiers)
        column = columns.likely_item(table, among) if column is None else column
    except columns.SeveralItems as error:
        every = Choice(
            {"item": ",".join(selection.name_for(table, it) for it in error.columns)}, "all of them"
        )
        raise OrthonetError(error.cause, error.remedy, [*error.choices, every]) from error
    if column is None:
        text = [it for it in among if mostly(table[it], lambda cell: not is_number(cell))]
        found = columns.called(table, names.ITEM, text) or text
        if len(found) != 1:
            cause = f"Found no column of letter strings in {table.name}."
            raise NothingToRead(cause, "Name it", table.offer("item", text or among))
        return found[0]
    return column


def _pairs(grid: Table, notes: list[str]) -> _Found:
    if grid.cells.shape[1] == 1 and all(len(cell.split()) == 2 for cell in grid[0]):
        grid = replace(grid, cells=np.array([cell.split() for cell in grid[0]], dtype=object))
    table = grid
    if not grid.header:
        grid = headings.start_of_table(grid, [], notes)
        first = [cell for cell in grid.cells[0] if cell][:2]
        headed = headings.has_headings(grid)
        if headed is None:
            stems = {re.sub(r"(\d|[ _][AaBb])$", "", cell) for cell in first}
            numbered = len(stems) < len(set(first))
            roles = [cell for cell in grid.cells[0] if _role(cell)]
            # A lone "prime" or "target" may be a stimulus, but not "TL prime" or one of three.
            by_role = roles and (_texts(grid) > 2 or roles[0].lower() not in _ROLES)
            headed = bool(numbered or by_role) or len(_names(grid.cells[0], _PAIR_HEADING)) > 1
            if not headed and (_names(first, _PAIR_HEADING) or not all(map(str.islower, first))):
                notes.append(
                    f"{grid.place(0)} ({', '.join(first)}) was read as a pair. "
                    "If those are headings, call them prime and target."
                )
        table = (
            _below_headings(grid, notes) if headed else headings.with_headings(grid, False, notes)
        )
    text = [it for it in range(len(table.header)) if mostly(table[it], lambda c: not is_number(c))]
    if len(text) < 2:
        raise NothingToRead(
            f"{table.name} has {counted(len(text), 'column')} of strings, and pairs need two. "
            "Write one pair a line, as in: judge,jugde"
        )
    left, right = text[:2]
    # A code's match is a share of the target, so it matters which is which.
    primes, targets = (
        columns.called(table, f"{role}s?", text)
        or [it for it in text if _role(table.header[it]) == role]
        for role in _ROLES[:2]
    )
    if primes or (targets and not _names([table.header[right]], _OUTPUT_HEADING)):
        left = (primes or [it for it in text if it != targets[0]])[0]
        right = next(it for it in (*targets, *text) if it != left)
    if any(table.header) or text[:2] != [0, 1]:
        titles = f"{table.title(left)} and {table.title(right)}"
        notes.append(f"Read the pairs in columns {titles} of {table.name}.")
    table = table.without((table[left] == "") & (table[right] == ""), "with no strings", notes)
    for row in np.flatnonzero((table[left] == "") | (table[right] == "")):
        raise OrthonetError(f"{table.place(row)}, has half a pair. Complete it or delete it.")
    return table, {"first": left, "second": right}


def _texts(grid: Table) -> int:
    return sum(bool(cell) and not is_number(cell) for cell in grid.cells[0])


def _role(heading: str) -> str | None:
    """``prime`` or ``target``, if the heading has that word and describes no such string."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", heading)
    found = {it.lower().removesuffix("s") for it in words}
    roles = found.intersection(_ROLES)
    return roles.pop() if len(roles) == 1 and not found & {"type", "condition"} else None


def _names(cells: list[str] | np.ndarray, pattern: str) -> list[int]:
    return matching([key(cell) for cell in cells], pattern)


def _column(table: Table, column: int) -> list[str]:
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
