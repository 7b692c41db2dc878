"""The column that says which responses were correct."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from orthonet.core import OrthonetError
from orthonet.exclusions.lexicality import lexicality_column
from orthonet.responses import names
from orthonet.responses.trials import TrialTable
from orthonet.tables import numbers
from orthonet.tables.item_columns import FEW_LEVELS
from orthonet.tables.keys import matching
from orthonet.tables.labels import HEADING, NO, YES, says
from orthonet.tables.table import distinct, each

# These answer the heading, so they mean the opposite under one such as "error".
_YES_OR_NO = dict.fromkeys(YES, 1.0) | dict.fromkeys(NO, 0.0)
_VERDICTS = dict.fromkeys(("correct", "right", "hit", "richtig", "wahr", "vrai"), 1.0)
_VERDICTS |= dict.fromkeys(("incorrect", "wrong", "error", "miss", "falsch", "faux"), 0.0)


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
