"""The runs of orthonet's experiment: who has several, and who left early."""

import numpy as np
import pandas as pd

from orthonet.core import Choice, Note, OrthonetError, counted, examples
from orthonet.exclusions.conditions import where
from orthonet.responses.logs import cells_of
from orthonet.responses.programs.own import ORTHONET
from orthonet.responses.trials import TrialTable


def has_runs(trials: TrialTable) -> bool:
    """Whether every trial says which run it is from."""
    return trials.program is ORTHONET and all(_cells(trials, "runid")[trials.kept])


def check_one_run_each(trials: TrialTable) -> None:
    """Ask about an id with several runs: someone started again, or two people were given it."""
    runs = _runs(trials).sort_values("start", kind="stable")
    repeated = runs[runs.duplicated("participant", keep=False)]
    if repeated.empty:
        return
    longest_first = repeated.sort_values("trials", ascending=False, kind="stable")
    choices = [_first_of_each(longest_first, "keeps the longest run of each")]
    earliest = _first_of_each(repeated, "keeps the first, in which the items were new")
    if earliest.settings != choices[0].settings:
        choices.append(earliest)
    choices.append(Choice({"participant": "run_id,participant"}, "they are different people"))
    choices.append(Choice({"participant": "participant"}, "pools one person's runs"))
    described = (
        f"participant {run['participant']} ({counted(run['trials'], 'trial')} in {run['file']})"
        for run in repeated.sort_values("participant", kind="stable").to_dict("records")
    )
    cause = f"An id has several runs: {examples(described, 6, 200)}."
    raise OrthonetError(cause, "Choose one", choices)


def note_unfinished(trials: TrialTable, notes: list[str]) -> None:
    runs = _runs(trials)
    unfinished = runs[runs["trials"] < runs["planned"]]
    if unfinished.empty:
        return
    described = (
        f"participant {run.participant} ({run.trials} of {run.planned:g} trials)"
        for run in unfinished.itertuples()
    )
    cause = f"Kept {counted(len(unfinished), 'unfinished run')}: {examples(described, 8, 80)}."
    without = where(f"run_id!={run}" for run in unfinished.index)
    notes.append(Note(cause, "To leave them out, add", [without]))


def _runs(trials: TrialTable) -> pd.DataFrame:
    """A row for each run that has trials left. ``trials`` counts all that it reached."""
    rows = pd.DataFrame(
        {
            "participant": np.asarray(trials["participant"]),
            "file": trials.files,
            "start": _cells(trials, "starttime"),
            "planned": pd.to_numeric(_cells(trials, "plannedtrials"), errors="coerce"),
            "reached": trials["role"].isin(["trial", "filler"]),
            "kept": trials.kept,
        }
    )
    runs = rows.groupby(_cells(trials, "runid")).agg(
        participant=("participant", "first"),
        file=("file", "last"),
        start=("start", "first"),
        planned=("planned", "max"),
        trials=("reached", "sum"),
        kept=("kept", "any"),
    )
    return runs[runs["kept"]]


def _first_of_each(runs: pd.DataFrame, hint: str) -> Choice:
    others = runs.index[runs.duplicated("participant")]
    return where((f"run_id!={run}" for run in sorted(others)), hint)


def _cells(trials: TrialTable, key: str) -> np.ndarray:
    return cells_of(trials.table, key)[trials["row"]]
