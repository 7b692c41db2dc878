"""The column of the data that says which items are words."""

import re

import numpy as np
import pandas as pd

from orthonet.responses import names
from orthonet.responses.trials import TrialTable
from orthonet.stimuli.lexicality import ABOUT_PRIMES, HEADING, says
from orthonet.tables import numbers
from orthonet.tables.table import distinct

# Beside nonword, a column may have several kinds of word, such as high and low.
_MOST_KINDS = 8


def lexicality_column(trials: TrialTable, rows: np.ndarray) -> int | None:
    """The one whose heading says so, or else whose cells do. None unless the marked rows have both
    words and pseudowords."""
    keys = trials.table.keys
    about_items = [
        column
        for column in trials.other_columns
        if not ABOUT_PRIMES.search(keys[column]) and not _is_response(keys[column])
    ]
    headed = [column for column in about_items if HEADING.fullmatch(keys[column])]
    for column in headed or about_items:
        cells = trials.cells(column)[rows]
        labels = {cell.casefold() for cell in distinct(cells) if not numbers.is_missing(cell)}
        if not 1 < len(labels) <= _MOST_KINDS:
            continue
        verdicts = set(map(says, labels))
        # Under such a heading, codes such as 1 and 2 tell the kinds apart too.
        if headed and verdicts not in ({True}, {False}):
            return column
        if (
            False in verdicts
            and len(verdicts) > 1
            and _goes_with_items(cells, trials["item"][rows])
        ):
            return column
    return None


def _is_response(heading: str) -> bool:
    """What a participant said is often word or nonword too."""
    is_right_answer = re.fullmatch(names.RIGHT_ANSWER, heading)
    return not is_right_answer and bool(re.search(r"resp|answer|key|button|choice", heading))


def _goes_with_items(cells: np.ndarray, items: pd.Categorical) -> bool:
    """Otherwise it is a condition, such as the kind of prime."""
    is_nonword = pd.Series(cells).map({cell: says(cell) is False for cell in distinct(cells)})
    return bool(is_nonword.groupby(items.codes).nunique().max() == 1)
