"""Which two columns of a table hold its pairs of strings."""

import re
from dataclasses import replace

import numpy as np

from orthonet.core import OrthonetError, counted
from orthonet.tables import headings
from orthonet.tables.item_columns import ITEM, is_text
from orthonet.tables.keys import key, words_of
from orthonet.tables.list_headings import as_table, compare_first_row
from orthonet.tables.numbers import is_number
from orthonet.tables.own_tables import own_stimuli
from orthonet.tables.table import NothingToRead, Table

_OUTPUT = r"output|sounds?|phon(es|emes|ology)?|pronunciation|arpa|ipa"
_HEADING = (
    rf"({ITEM}|text|form|w|s|v|col|column)(\d|a|b)?"
    r"|first|second|left|right|a|b|x|y|source|base|cue|neighbou?r"
    rf"|input|letters|ortho(graphy)?|{_OUTPUT}"
)


def find_pairs(grid: Table, notes: list[str]) -> tuple[Table, dict[str, int]]:
    """The table in a grid, and its columns ``first`` and ``second``."""
    table = grid if grid.header else as_table(_split_at_spaces(grid), _is_headed, None, notes)
    first, second = _columns(table)
    if any(table.header) or (first, second) != (0, 1):
        titles = f"{table.title(first)} and {table.title(second)}"
        notes.append(f"Read the pairs in columns {titles} of {table.name}.")
    table = table.without((table[first] == "") & (table[second] == ""), "with no strings", notes)
    halves = np.flatnonzero((table[first] == "") | (table[second] == ""))
    if len(halves):
        raise OrthonetError(f"{table.place(halves[0])}, has half a pair. Complete it or delete it.")
    return table, {"first": first, "second": second}


def _split_at_spaces(grid: Table) -> Table:
    if grid.cells.shape[1] == 1 and all(len(cell.split()) == 2 for cell in grid[0]):
        return replace(grid, cells=np.array([cell.split() for cell in grid[0]], dtype=object))
    return grid


def _is_headed(grid: Table, notes: list[str]) -> bool:
    """One heading's word may be a stimulus, but hardly two in the first pair."""
    by_shape = headings.has_headings(grid)
    if by_shape is not None:
        return by_shape
    texts = [cell for cell in grid.cells[0] if cell and not is_number(cell)]
    names = [cell for cell in texts if re.fullmatch(_HEADING, key(cell)) or _role(cell)]
    stems = {re.sub(r"(\d|[ _][AaBb])$", "", cell) for cell in texts[:2]}
    levels, unlike = compare_first_row(grid)
    if len(stems) < len(set(texts[:2])) or (len(set(names)) > 1 and not levels):
        return True
    stands_out = len(unlike) == len(texts) > 1
    has_role = any(map(_role, texts)) and len(texts) > 2 and not levels
    if has_role or (names and stands_out):
        return True
    row = f"{grid.place(0)} ({', '.join(texts[:2])})"
    if stands_out or (names and unlike and not levels):
        raise OrthonetError(
            f"{row} may be headings or a pair.",
            "Start the file with the headings prime and target, in its place or above it.",
        )
    if names or unlike or not all(map(str.islower, texts[:2])):
        notes.append(
            f"{row} was read as a pair. If those are headings, call them prime and target."
        )
    return False


def _columns(table: Table) -> tuple[int, int]:
    """The prime's and the target's column, or else the first two of text."""
    if len(own_stimuli(table.header)) == 2:
        return 0, 1
    text = [column for column in range(len(table.header)) if is_text(table[column])]
    if len(text) < 2:
        raise NothingToRead(
            f"{table.name} has {counted(len(text), 'column')} of strings, and pairs need two. "
            "Write one pair a line, as in: judge,jugde"
        )
    # A code's match is a share of the target, so it matters which is which.
    primes, targets = _with_role(table, text, "prime"), _with_role(table, text, "target")
    is_pronunciation = re.fullmatch(_OUTPUT, table.keys[text[1]])
    if not primes and (not targets or is_pronunciation):
        return text[0], text[1]
    first = primes[0] if primes else next(column for column in text if column != targets[0])
    return first, next(column for column in (*targets, *text) if column != first)


def _with_role(table: Table, columns: list[int], role: str) -> list[int]:
    exact = [column for column in columns if table.keys[column].removesuffix("s") == role]
    return exact or [column for column in columns if _role(table.header[column]) == role]


def _role(heading: str) -> str | None:
    """``prime`` or ``target``, if the heading has that word and does not describe such a string."""
    words = {word.removesuffix("s") for word in words_of(heading)}
    roles = words & {"prime", "target"}
    return roles.pop() if len(roles) == 1 and not words & {"type", "condition"} else None
