"""Which trials were answered wrongly, and leaving out their times."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from orthonet.core import Choice, OrthonetError, counted, examples, say, warning
from orthonet.exclusions.conditions import name_for, where
from orthonet.exclusions.lexicality import lexicality_column
from orthonet.exclusions.settings import RatingsFile
from orthonet.responses import names
from orthonet.responses.trials import TrialTable
from orthonet.stimuli.lexicality import HEADING, says
from orthonet.tables import numbers
from orthonet.tables.item_columns import FEW_LEVELS
from orthonet.tables.keys import matching
from orthonet.tables.table import distinct, each

WRONG = "with a wrong response"
# These answer the heading, so they mean the opposite under one such as "error".
_YES_OR_NO = {
    "1": 1.0,
    "true": 1.0,
    "yes": 1.0,
    "y": 1.0,
    "0": 0.0,
    "false": 0.0,
    "no": 0.0,
    "n": 0.0,
}
_VERDICTS = dict.fromkeys(("correct", "right", "hit", "richtig", "wahr", "vrai"), 1.0)
_VERDICTS |= dict.fromkeys(("incorrect", "wrong", "error", "miss", "falsch", "faux"), 0.0)
# With this share of errors, a column may say which key was right and not whether it was pressed.
_TOO_MANY_ERRORS = 1 / 3
_KEEP_ERRORS = Choice({"keep_errors": True}, "analyses the times of all responses")


@dataclass(frozen=True, eq=False)
class Accuracy:
    """What one column says. ``correct`` has 1, 0 or NaN for each row.

    ``is_worked_out`` if it has the right answers, which were compared with the responses.
    ``odd_codes`` are any of its cells that say neither right nor wrong.
    """

    column: int
    correct: np.ndarray
    is_worked_out: bool = False
    odd_codes: tuple[str, ...] = ()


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
    return trials.exclude(is_wrong, WRONG, report_none=True)


def find_accuracy(trials: TrialTable, name: str | None, rows: np.ndarray) -> Accuracy | None:
    """By the column of that name, or by the one that says which of these rows were correct."""
    table = trials.table
    if name:
        if accuracy := _read(trials, table.find(name, "accuracy"), rows):
            return accuracy
        raise OrthonetError(f"Accuracy must be 1 or 0, and {name} has other values.")
    for columns in _candidates(trials):
        found = [accuracy for column in columns if (accuracy := _read(trials, column, rows))]
        errors = [accuracy.correct[rows] == 0 for accuracy in found]
        if any((wrong != errors[0]).any() for wrong in errors):
            cause = f"{table.name} has several columns of accuracy."
            choices = table.offer("accuracy", [accuracy.column for accuracy in found])
            raise OrthonetError(cause, "Choose one", choices)
        if found:
            return found[0]
    return None


def _candidates(trials: TrialTable) -> Iterator[list[int]]:
    """Sets of columns, from the likeliest on. key_resp.corr goes with key_resp.rt."""
    table = trials.table
    headed = matching(table.keys, names.ACCURACY)
    component = table.header[trials.response_columns[0]].partition(".")[0] + "."
    own = [column for column in headed if table.header[column].startswith(component)]
    yield own
    yield table.lookup("correct")
    yield headed
    yield matching(table.keys, names.RIGHT_ANSWER)
    if (lexicality := lexicality_column(trials, trials["role"] == "trial")) is not None:
        yield [lexicality]


def _read(trials: TrialTable, column: int, rows: np.ndarray) -> Accuracy | None:
    """None if the column has something else, such as a running percentage."""
    cells, heading = trials.cells(column), trials.table.keys[column]
    values = [cell for cell in distinct(cells[rows]) if not numbers.is_missing(cell)]
    if not 0 < len(values) <= FEW_LEVELS or trials.item_means:
        return None
    verdicts = {cell: _verdict(cell, heading) for cell in values}
    odd_codes = tuple(cell for cell in values if verdicts[cell] is None)
    has_answers = re.fullmatch(names.RIGHT_ANSWER, heading) or HEADING.fullmatch(heading)
    if has_answers or len(odd_codes) == len(values):
        return _compared_with_responses(trials, column, rows)
    if any(numbers.is_number(cell) and numbers.value_of(cell) % 1 for cell in odd_codes):
        return None
    known = {cell: verdict for cell, verdict in verdicts.items() if verdict is not None}
    return Accuracy(
        column, each(cells, lambda cell: known.get(cell, np.nan), float), False, odd_codes
    )


def _verdict(cell: str, heading: str) -> float | None:
    text = _plain(cell)
    if text in _YES_OR_NO:
        return 1 - _YES_OR_NO[text] if re.fullmatch(names.ERRORS, heading) else _YES_OR_NO[text]
    return _VERDICTS.get(text)


def _compared_with_responses(trials: TrialTable, column: int, rows: np.ndarray) -> Accuracy | None:
    """None unless the column's answers are among those that were given."""
    answers, replies = each(trials.cells(column), _plain), each(trials["reply"], _plain)
    if not set(distinct(answers[rows])) - {""} <= set(distinct(replies[rows])):
        return None
    return Accuracy(column, np.where(answers == "", np.nan, answers == replies), is_worked_out=True)


def _plain(cell: str) -> str:
    """One spelling for 1 and 1.0, and for nonword and pseudoword."""
    if numbers.is_number(cell):
        return f"{numbers.value_of(cell):g}"
    is_word = says(cell)
    return cell.casefold() if is_word is None else f"word: {is_word}"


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
    goes_with_items = correct.groupby(trials["item"][trials.kept].codes).nunique().max() == 1
    if accuracy.is_worked_out or goes_with_items:
        title = trials.table.title(accuracy.column)
        cause = f"By the column {title}, {error_rate:.0%} of the responses would be wrong."
        choices = [Choice({"accuracy": title}, "leaves those out"), _KEEP_ERRORS]
        raise OrthonetError(cause, "Choose one", choices)
