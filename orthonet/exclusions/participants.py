"""Checking that each participant's name stands for one person."""

import re

import numpy as np
import pandas as pd

from orthonet.core import Choice, Note, OrthonetError, examples, say, warning
from orthonet.exclusions.conditions import name_for
from orthonet.exclusions.questions import CONDITION
from orthonet.exclusions.runs import check_one_run_each, has_runs
from orthonet.responses.columns import count_pairs, pair_codes
from orthonet.responses.screens import MOST_KINDS
from orthonet.responses.trials import TrialTable
from orthonet.tables.table import distinct

# Headings of what nobody has two of, of what describes a person or a sample, and of what a person
# goes through in turn.
_ONE_EACH = r"(lab|site)(id|name)?|runid"
_PERSON = r"age|sex|gender|(native|first)language|l1"
_SAMPLE = rf"{_PERSON}|list|group|grp|cohort|version|study|exp(eriment)?"
_ROUND = r"(block|session|phase|part|day|time|wave|round|rep(etition)?|task|trial)(order|n\w*|id)?"
_SERIAL_NUMBER = re.compile(r"\D{0,8}\d{1,3}")
# With this many rows for each of a name's items, the items come again as a rule.
_REPEATED = 1.3


def check_participants(trials: TrialTable, is_named: bool, notes: list[str]) -> None:
    """Ask if a name may cover several people, as when each lab or group has a subject 1.

    ``is_named`` says that the user chose the column, which leaves only a warning.
    """
    if (unnamed := trials.kept & (trials["participant"] == "") & (trials["reply"] != "")).any():
        raise OrthonetError(
            f"{trials.table.place(trials['row'][unnamed.argmax()])}, has a rating but no rater.",
            say("Fill in every row's rater or, if each file is one rater, use {participant:file}."),
        )
    if trials.participant_column is None:
        return
    if is_named:
        _warn_of_shared_ids(trials, notes)
        return
    if has_runs(trials):
        check_one_run_each(trials)
        return
    table, rows = trials.table, trials.kept
    ids, items = trials["participant"][rows], trials["item"][rows]
    title = name_for(table, trials.participant_column)
    if (column := _column_that_parts_ids(trials)) is not None:
        cause = f"In {table.name}, one {title} has several values of {table.title(column)}."
        raise _which_people(cause, f"{name_for(table, column)},{title}", title)
    if table.n_files < 2:
        return
    files = trials.files[rows]
    n_files = pd.Series(files, dtype=object).groupby(ids, observed=True).nunique()
    shared = list(n_files.index[n_files > 1])
    if len(n_files) == len(shared) == 1:
        raise _which_people(f"Every file names the same rater, {shared[0]}.", "file", title)
    if shared and _are_serial_numbers(ids) and _repeats_items(files, ids, items):
        cause = f"In {table.name}, the same {title} rates the same items in several files."
        raise _which_people(cause, f"file,{title}", title)
    if shared:
        cause = f"Ids in several files, each taken for one person: {examples(shared)}."
        notes.append(Note(cause, say("{} parts them.", Choice({"participant": f"file,{title}"}))))


def _warn_of_shared_ids(trials: TrialTable, notes: list[str]) -> None:
    """The user may have named the column to answer another question."""
    if (column := _column_that_parts_ids(trials)) is not None:
        name = name_for(trials.table, column)
        cause = f"each id is taken for one person, though some have several values of {name}."
        notes.append(warning(cause, say("If they are several, put {} in {participant} too.", name)))


def _column_that_parts_ids(trials: TrialTable) -> int | None:
    rows = trials.kept
    ids, items = trials["participant"][rows], trials["item"][rows]
    for column in trials.other_columns:
        if _tells_people_apart(trials.table.keys[column], trials.cells(column)[rows], ids, items):
            return column
    return None


def _tells_people_apart(
    heading: str, cells: np.ndarray, ids: np.ndarray, items: np.ndarray
) -> bool:
    values = distinct(cells)
    most = len(cells) if re.fullmatch(f"{_ONE_EACH}|{_SAMPLE}", heading) else MOST_KINDS
    if not 1 < len(values) <= most or re.fullmatch(_ROUND, heading):
        return False
    filled = cells != ""
    cells, ids, items = cells[filled], ids[filled], items[filled]
    n_ids, n_people = len(pd.unique(ids)), count_pairs(ids, cells)
    if n_people == n_ids:
        return False
    if re.fullmatch(_ONE_EACH, heading):
        return True
    if not _are_serial_numbers(ids) or 3 * n_people > len(ids):
        return False
    # Each person's rows stand together, and further down the same number starts again.
    starts_again = _n_runs(pair_codes(ids, cells)) == n_people and _n_runs(ids) > n_ids
    if starts_again and re.fullmatch(_SAMPLE, heading):
        return True
    if all(CONDITION.fullmatch(value.lower()) for value in values):
        return False
    some_have_one = pd.Series(cells, dtype=object).groupby(ids, observed=True).nunique().min() == 1
    is_suspect = starts_again or some_have_one or re.fullmatch(_PERSON, heading)
    return bool(is_suspect) and _repeats_items(cells, ids, items)


def _repeats_items(cells: np.ndarray, ids: np.ndarray, items: np.ndarray) -> bool:
    """Whether a name has its items again under each value of a column, and seldom otherwise."""
    trials = pair_codes(ids, items)
    n_apart = count_pairs(trials, cells)
    return n_apart >= _REPEATED * len(pd.unique(trials)) and _REPEATED * n_apart > len(ids)


def _n_runs(values: np.ndarray) -> int:
    return 1 + int((values[1:] != values[:-1]).sum())


def _are_serial_numbers(ids: np.ndarray) -> bool:
    return all(map(_SERIAL_NUMBER.fullmatch, distinct(ids)))


def _which_people(cause: str, several: str, one: str) -> OrthonetError:
    choices = [
        Choice({"participant": several}, "they are different people"),
        Choice({"participant": one}, "they are one person"),
    ]
    return OrthonetError(cause, "Choose one", choices)
