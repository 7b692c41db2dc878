"""The columns of a long table: its items and its participants.

A column is taken if its heading names it, or if no other could be meant. Otherwise the user is
asked.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from orthonet.core import Choice, OrthonetError
from orthonet.responses import names
from orthonet.responses.program import Program
from orthonet.responses.prompts import bare
from orthonet.responses.scales import is_response
from orthonet.tables.item_columns import FEW_LEVELS, ITEMS, is_item, same_strings, which_items
from orthonet.tables.keys import matching
from orthonet.tables.table import Cells, Table, distinct, mostly

# An experiment that was run from orthonet's lists has these, and the user's columns beside them.
_TRIAL_LIST = {"item", "lexicality", "listnumber", "trialnumber"}
# Halfway between one person's file, which has each item once, and two people's.
_ROWS_PER_ITEM = 1.5


def called(table: Table, pattern: str, among: Sequence[int]) -> list[int]:
    """Those of the columns whose headings match."""
    found = set(matching(table.keys, pattern))
    return [column for column in among if column in found]


def not_called(table: Table, pattern: str, among: Sequence[int]) -> list[int]:
    found = set(matching(table.keys, pattern))
    return [column for column in among if column not in found]


def count_pairs(first: np.ndarray, second: np.ndarray) -> int:
    """The number of different pairs of values."""
    return len(pd.unique(pair_codes(first, second)))


def pair_codes(first: Cells, second: Cells) -> np.ndarray:
    """A number for each row, the same wherever both values are."""
    second_codes, second_values = pd.factorize(second)
    return pd.factorize(first)[0] * len(second_values) + second_codes


def correspond(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two columns are the same but for their labels, wherever both are filled."""
    both = (first != "") & (second != "")
    first, second = first[both], second[both]
    return 0 < count_pairs(first, second) == len(pd.unique(first)) == len(pd.unique(second))


def holds_strings(cells: np.ndarray) -> bool:
    """Letter strings or phonemes, and not ids, numbers, or answers such as yes and no."""
    values = distinct(cells)
    repeats = len(values) < (cells != "").sum()
    if repeats and len(values) < FEW_LEVELS and all(is_response(value, {}) for value in values):
        return False
    return mostly(values, lambda cell: is_item(bare(cell)))


def string_columns(table: Table, among: Sequence[int], participants: np.ndarray) -> list[int]:
    """The columns that could be the items, whatever their headings."""
    found = []
    for column in not_called(table, names.DESIGN, among):
        cells = table[column]
        n_values = len(distinct(cells))
        is_factor = n_values <= FEW_LEVELS and n_values < len(cells)
        if is_factor or not holds_strings(cells):
            continue
        n_participants = len(pd.unique(participants))
        describes_people = count_pairs(participants, cells) == n_participants <= len(cells) / 2
        if not describes_people:
            found.append(column)
    return found


def headed_items(table: Table, among: Sequence[int]) -> list[int]:
    """The columns of strings whose headings say most clearly that they hold the items."""
    patterns = ("item", *ITEMS) if set(table.keys) >= _TRIAL_LIST else ITEMS
    for pattern in patterns:
        found = [column for column in called(table, pattern, among) if holds_strings(table[column])]
        if found:
            return found
    return []


def one_item_column(table: Table, candidates: Sequence[int]) -> int:
    """The candidate with most values, if each other is a copy of it or a factor."""
    if len(candidates) == 1:
        return candidates[0]
    sizes = {column: len(distinct(table[column])) for column in candidates}
    richest = max(candidates, key=sizes.__getitem__)
    rivals = []
    for column, size in sizes.items():
        is_factor = size <= FEW_LEVELS and 2 * size <= sizes[richest]
        both = (table[richest] != "") & (table[column] != "")
        is_copy = both.any() and same_strings(table[richest][both], table[column][both])
        if not is_factor and not is_copy:
            rivals.append(column)
    if rivals:
        raise which_items(table, sorted([richest, *rivals]))
    return richest


def headed_participant(table: Table, program: Program, among: Sequence[int]) -> int | None:
    """The column whose heading says that it names the participants."""
    for pattern in (*program.participant, names.PARTICIPANT):
        filled = [column for column in called(table, pattern, among) if distinct(table[column])]
        varying = [column for column in filled if len(distinct(table[column])) > 1]
        if not all(correspond(table[varying[0]], table[other]) for other in varying[1:]):
            cause = f"In {table.name}, several columns could name the raters."
            raise OrthonetError(cause, "Choose one", table.offer("participant", varying))
        if filled:
            return (varying or filled)[0]
    return None


def items_repeat(table: Table, items: np.ndarray) -> bool:
    """Whether the same items come again within a file, so that it is not one person's."""
    return len(items) >= _ROWS_PER_ITEM * count_pairs(table.files, items)


def unheaded_participant(table: Table, among: Sequence[int], items: np.ndarray) -> int | None:
    """A column such as id, if it tells the participants apart. None if each file is one."""
    for column in called(table, names.PERHAPS_PARTICIPANT, among):
        n_ids = len(distinct(table[column]))
        if n_ids == count_pairs(table.files, table[column]) == table.n_files > 1:
            return column
    if not items_repeat(table, items):
        return None
    # A participant has several items, and a row's number only one.
    candidates = [
        column
        for column in not_called(table, names.TASK, among)
        if 1 < len(distinct(table[column])) <= count_pairs(table[column], items) / 2
    ]
    ids = called(table, names.PERHAPS_PARTICIPANT, candidates)
    if len(ids) == 1:
        return ids[0]
    if not candidates:
        return None
    by_file = Choice({"participant": "file"}, "a file is one rater")
    raise OrthonetError(
        f"In {table.name}, items repeat but no column is headed participant.",
        "Choose one",
        [*table.offer("participant", ids or candidates), by_file],
    )
