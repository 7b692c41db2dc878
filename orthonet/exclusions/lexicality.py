"""The column of the data that says which items are words."""

import re

import numpy as np

from orthonet.responses import names
from orthonet.responses.trials import TrialTable
from orthonet.tables.labels import lexicality_among


def lexicality_column(trials: TrialTable, rows: np.ndarray) -> int | None:
    """None unless the marked rows have both words and pseudowords."""
    keys = trials.table.keys
    headings = {n: keys[n] for n in trials.other_columns if not _is_response(keys[n])}
    return lexicality_among(headings, lambda n: trials.cells(n)[rows], trials["item"][rows].codes)


def _is_response(heading: str) -> bool:
    """What a participant said is often word or nonword too."""
    is_right_answer = re.fullmatch(names.RIGHT_ANSWER, heading)
    return not is_right_answer and bool(re.search(r"resp|answer|key|button|choice", heading))
