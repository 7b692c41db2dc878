"""Leaving out the participants and the items whose accuracy is too low."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, counted, say, warning
from orthonet.exclusions.accuracy_column import find_accuracy
from orthonet.exclusions.conditions import Match
from orthonet.responses import names
from orthonet.responses.trials import TrialTable
from orthonet.tables.item_columns import FEW_LEVELS
from orthonet.tables.keys import key
from orthonet.tables.labels import says
from orthonet.tables.table import distinct


@dataclass(frozen=True)
class AccuracyBounds:
    """The lowest shares correct that stay, and the column that says which trials were correct."""

    participant: float | None = None
    item: float | None = None
    column: str | None = None


def biases_accuracy(trials: TrialTable, found: Match, bounds: AccuracyBounds) -> bool:
    """Whether a condition must wait until accuracy has been taken.

    One that keeps only correct trials must. So must one that keeps only words, by whichever
    column, since a participant who never says no gets them all right.
    """
    if re.fullmatch(f"{names.ACCURACY}|{names.RATING}", key(found.title)):
        return True
    if key(found.title) == key(bounds.column or ""):
        return True
    rows = trials.kept | (trials["role"] == "filler")
    for column, heading in enumerate(trials.table.keys):
        cells = trials.cells(column)
        values = distinct(cells[rows])
        is_lexicality = len(values) <= FEW_LEVELS and {True, False} <= set(map(says, values))
        is_right_answer = len(values) > 1 and re.fullmatch(names.RIGHT_ANSWER, heading)
        left = distinct(cells[rows & found.meets])
        if (is_lexicality or is_right_answer) and len(left) < len(values):
            return True
    return False


def with_enough_accuracy(
    trials: TrialTable, bounds: AccuracyBounds, conditions: Sequence[Match], notes: list[str]
) -> tuple[TrialTable, pd.DataFrame]:
    """The trials less the poor participants' and then the poor items', and a table of those.

    A participant's accuracy covers the fillers too, where ``conditions`` do not rule them out.
    """
    fillers = trials["role"] == "filler"
    for found in conditions:
        fillers = fillers & (found.meets | (found.cells == ""))
    correct = _correct(trials, bounds.column, trials.kept | fillers, notes)
    poor = []
    for unit, least in (("participant", bounds.participant), ("item", bounds.item)):
        if least is None:
            continue
        rows = trials.kept if unit == "item" else trials.kept | fillers
        units = np.asarray(trials[unit], object)
        shares = pd.Series(correct[rows]).groupby(units[rows]).mean().dropna()
        below = shares[shares < least - 1e-12]
        if len(below) == len(shares):
            cause = f"No {unit} has an accuracy of {least:.0%}. The best is {shares.max():.0%}."
            raise OrthonetError(cause, "Lower the bound.")
        poor += [(unit, name, share) for name, share in below.items()]
        whose = counted(len(below), unit) if len(below) else f"{unit}s"
        reason = f"of {whose} with under {100 * least:g}% correct"
        trials = trials.exclude(pd.Index(units).isin(below.index), reason, report_none=True)
    return trials, pd.DataFrame(poor, columns=["kind", "name", "accuracy"])


def _correct(
    trials: TrialTable, name: str | None, rows: np.ndarray, notes: list[str]
) -> np.ndarray:
    """1 for a correct response and 0 for an error, in the marked rows."""
    accuracy = find_accuracy(trials, name, rows)
    if accuracy is None:
        remedy = say("{accuracy} names the one with 1 for a correct response and 0 for an error.")
        raise OrthonetError(f"{trials.table.name} has no column of accuracy.", remedy)
    if accuracy.odd_codes:
        title = trials.table.title(accuracy.column)
        raise OrthonetError(f"Accuracy must be 1 or 0, and {title} has other values.")
    # A trial that lost the focus has no accuracy, and has already gone.
    if n_blank := int((np.isnan(accuracy.correct) & trials.kept).sum()):
        cause = f"accuracy leaves out {counted(n_blank, 'trial')} with an empty cell."
        notes.append(warning(cause, "If those are missed deadlines, give them a 0."))
    return accuracy.correct
