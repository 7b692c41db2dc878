"""Leaving out the times of wrong responses."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from orthonet.core import Choice, OrthonetError, counted, examples, say, warning
from orthonet.exclusions.accuracy_column import Accuracy, find_accuracy
from orthonet.exclusions.conditions import name_for, where
from orthonet.exclusions.settings import RatingsFile
from orthonet.responses import names
from orthonet.responses.trials import TrialTable
from orthonet.tables.labels import determines
from orthonet.tables.table import distinct

# With this share of errors, a column may say which key was right and not whether it was pressed.
_TOO_MANY_ERRORS = 1 / 3
_KEEP_ERRORS = Choice({"keep_errors": True}, "analyses the times of all responses")


def without_errors(
    trials: TrialTable, settings: RatingsFile, in_use: Collection[int], notes: list[str]
) -> TrialTable:
    """The times of correct responses. ``in_use`` are the columns of the user's conditions and
    predictors. If the accuracy is among them, the user has said what becomes of errors."""
    if settings.keep_errors:
        return trials
    if any(re.fullmatch(names.ACCURACY, trials.table.keys[column]) for column in in_use):
        return trials
    accuracy = find_accuracy(trials, settings.accuracy, trials.kept)
    if accuracy is None or (accuracy.column in in_use and not accuracy.is_worked_out):
        return trials
    title = trials.table.title(accuracy.column)
    if accuracy.odd_codes:
        _ask_about_codes(trials, accuracy)
    is_wrong = accuracy.correct == 0
    if is_wrong[trials.kept].all():
        # PsychoPy and Gorilla write 0 throughout where a task has no right answer.
        notes.append(f"No trial is correct by the column {title}, so it was not used.")
        return trials
    if settings.accuracy is None:
        _check_is_accuracy(trials, accuracy)
    if n_blank := int(np.isnan(accuracy.correct[trials.kept]).sum()):
        notes.append(warning(f"kept {counted(n_blank, 'trial')} with no value of {title}."))
    notes.append(say("Errors are known by the column {}. {keep_errors} keeps their times.", title))
    return trials.exclude(is_wrong, "with a wrong response", report_none=True)


def _ask_about_codes(trials: TrialTable, accuracy: Accuracy) -> None:
    table = trials.table
    cause = (
        f"The column {table.title(accuracy.column)} has {examples(accuracy.odd_codes)}, so it is "
        "not clear which trials were correct."
    )
    cells = distinct(trials.cells(accuracy.column)[trials.kept])
    name = name_for(table, accuracy.column)
    choices = [where([f"{name}={cell}"], "if that is correct") for cell in cells if cell]
    raise OrthonetError(cause, "Choose one", [*choices, _KEEP_ERRORS])


def _check_is_accuracy(trials: TrialTable, accuracy: Accuracy) -> None:
    correct = pd.Series(accuracy.correct[trials.kept])
    error_rate = (correct == 0).mean()
    if error_rate < _TOO_MANY_ERRORS:
        return
    goes_with_items = determines(pd.Series(trials["item"][trials.kept].codes), correct)
    if accuracy.is_worked_out or goes_with_items:
        title = trials.table.title(accuracy.column)
        cause = f"By the column {title}, {error_rate:.0%} of the responses would be wrong."
        choices = [Choice({"accuracy": title}, "leaves those out"), _KEEP_ERRORS]
        raise OrthonetError(cause, "Choose one", choices)
