"""Telling trials from the other screens that carry their item: fixations, masks and prompts."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from orthonet.responses import names
from orthonet.responses.columns import pair_codes
from orthonet.responses.logs import first_filled
from orthonet.responses.program import Export, Program, Rows
from orthonet.responses.times import is_time, reply_columns
from orthonet.responses.trials import KEPT, PRACTICE, WAITING
from orthonet.tables.keys import matching
from orthonet.tables.numbers import is_missing
from orthonet.tables.table import Table, each

#: A column with more kinds of cell than this does not name screens.
MOST_KINDS = 20
# A fixation comes with every trial, but a run may break off, and practice may have none.
_NEARLY_ALL = 0.9
_SILENT = "from screens that take no response"
_GO_ON = re.compile(r"\W*(space(bar)?|enter|return|next|continue|ok|weiter)\W*", re.IGNORECASE)
_PRACTICE_ROWS = (
    Rows(
        r"(exp(eriment)?|test|trial)?(block|phase|part|stage|section|task|display)(name|type)?"
        r"|trialtype",
        r"prac(t|ti[cs]e)?[\W_]*(trials?|block|phase)?[\W_]*\d*",
        PRACTICE,
    ),
    Rows(r"(is)?practi[cs]e(trial)?", "yes|true", PRACTICE),
)
_NO_REPLY = re.compile(r"timed?[ _-]?out|miss(ed|ing)?|no[ _-]?(resp(onse)?|answer|key)")


def goes_on(reply: str) -> bool:
    """Whether it is a key or a button that usually only leads to the next screen."""
    return bool(_GO_ON.fullmatch(reply))


def replies_to(table: Table, program: Program, column: int) -> np.ndarray:
    """The key, button or rating behind each cell of the response. Empty if none was given.

    A program writes 0 or the deadline as the time of a miss, so a time alone is no reply.
    """
    cells = each(table[column], lambda cell: "" if is_missing(cell) else cell)
    keys = first_filled(table, reply_columns(table, column), _unless_silent)
    # A column of keys that is empty throughout was not recorded, and says nothing.
    if not is_time(table, program, column):
        return keys if keys.any() else cells
    if program.blank_is_space:
        keys[keys == ""] = "space"
    replies = keys if keys.any() else cells
    timed_out = first_filled(table, matching(table.keys, "timed?out"), str.lower)
    replies[(cells == "") | (timed_out == "1") | (timed_out == "true")] = ""
    return replies


def _unless_silent(cell: str) -> str:
    return "" if is_missing(cell) or _NO_REPLY.fullmatch(cell.lower()) else cell


def mark_practice(export: Export, participants: np.ndarray, spared: Collection[int | None]) -> None:
    """Mark the rows that a column of phases calls practice, unless the analysis uses the column."""
    for rows in _PRACTICE_ROWS:
        for column in set(rows.columns_in(export.table)).difference(spared):
            is_practice = each(export.table[column], rows.fits, bool)
            # Where it is all that someone did, it names a group of participants.
            if np.isin(participants[is_practice], participants[~is_practice]).any():
                export.mark(is_practice, PRACTICE)


def mark_screens(
    export: Export,
    program: Program,
    participants: np.ndarray,
    items: pd.Categorical,
    replies: Any,
) -> None:
    """Mark the rows that are neither answered trials nor missed ones.

    Such a row has no answer, and a value that no answered row has. That value must be in a column
    that names screens, or else come beside nearly every trial, as a miss does not.
    """
    table = export.table
    waiting, silent = each(replies, goes_on, bool), replies == ""
    export.mark(silent & ~each(items, lambda item: any(map(str.isalnum, item)), bool), _SILENT)
    trials = export.reasons == KEPT
    idle = trials & (waiting | silent)
    answered = trials & ~idle
    if not idle.any() or not answered.any():
        return
    pairs = pair_codes(participants, items)
    n_pairs = len(pd.unique(pairs[trials]))

    def beside_a_trial(rows: np.ndarray) -> np.ndarray:
        return rows & np.isin(pairs, pairs[trials & ~rows])

    def beside_every_trial(rows: np.ndarray) -> np.ndarray:
        nearly_all = len(pd.unique(pairs[rows])) >= _NEARLY_ALL * n_pairs
        return rows & nearly_all & (beside_a_trial(rows) == rows).all()

    screens = beside_every_trial(idle & waiting)
    naming = matching(table.keys, f"{program.tasks}|{program.screens}|{names.TASK}")
    many_idle = idle.sum() >= _NEARLY_ALL * n_pairs
    for column in table.positions if many_idle else naming:
        kinds = each(kinds_of(table[column], items), _without_numbers)
        usual = pd.unique(kinds[answered])
        unusual = idle & ~pd.Series(kinds).isin(usual).to_numpy()
        if len(usual) > MOST_KINDS:
            continue
        if column in naming:
            screens |= beside_a_trial(unusual) | (unusual & (kinds == ""))
        else:
            screens |= beside_every_trial(unusual)
    export.mark(screens & waiting, WAITING)
    export.mark(screens, _SILENT)


def kinds_of(cells: np.ndarray, items: pd.Categorical) -> np.ndarray:
    """A column's cells, with * for the item and for the numbers in a screen that shows it."""
    _, first_rows, codes = np.unique(
        pair_codes(cells, items), return_index=True, return_inverse=True
    )
    return np.array(list(map(_masked, cells[first_rows], items[first_rows])), dtype=object)[codes]


def _masked(cell: str, item: str) -> str:
    if not item or item.casefold() not in cell.casefold():
        return cell
    masked = re.sub(rf"(?i)(?<![^\W_]){re.escape(item)}(?![^\W_])", "*", cell)
    # A kind may be pasted into a condition, and shells differ over these signs.
    return cell if masked == cell else re.sub(r"\d+|[\"$`!%]", "*", masked)


def _without_numbers(cell: str) -> str:
    """Counters and clocks differ in every row, and say only whether they were running."""
    return re.sub(r"\d+", "0", cell)
