"""Trials that go by default: copies, and those that the browser did not show as planned."""

import numpy as np
import pandas as pd

from orthonet.exclusions.values import as_numbers
from orthonet.responses.programs.own import ORTHONET
from orthonet.responses.trials import TrialTable

# Browsers round their clocks to a millisecond, at each end of the prime.
_CLOCK_ERROR_MS = 2
# So many answers of one person do not come again by chance.
_FEWEST_COPIED = 10


def without_copies(trials: TrialTable) -> TrialTable:
    """Leave out a participant's trials in a second file, if they are the very same."""
    if trials.table.n_files < 2:
        return trials
    runs, run_of_row = fingerprints(trials)
    is_telling = (runs["size"] >= _FEWEST_COPIED) & (runs["values"] > 1)
    is_copy = runs.duplicated(["participant", "fingerprint"]) & is_telling
    return trials.exclude(is_copy.to_numpy()[run_of_row], "that were saved twice")


def fingerprints(trials: TrialTable) -> tuple[pd.DataFrame, np.ndarray]:
    """A hash of each participant's answers in each file, and which of them each row is in."""
    frame = trials.frame.assign(file=trials.files)[trials.kept]
    frame["hash"] = pd.util.hash_pandas_object(frame[["item", "response"]], index=False)
    by_run = frame.groupby(["file", "participant"], sort=False, as_index=False, observed=True)
    runs = by_run.agg(
        fingerprint=("hash", "sum"), size=("hash", "size"), values=("response", "nunique")
    )
    return runs, by_run.ngroup().reindex(trials.frame.index, fill_value=0).to_numpy()


def without_lost_focus(trials: TrialTable) -> TrialTable:
    lost = _recorded(trials, "focus_lost")
    if lost is None:
        return trials
    return trials.exclude(lost == 1, "during which the window lost the focus", report_none=True)


def mistimed_primes(trials: TrialTable) -> np.ndarray | None:
    """The trials whose prime was over a frame off. None if the data do not time their primes."""
    shown, frame = _recorded(trials, "shown_prime_ms"), _recorded(trials, "frame_ms")
    if shown is None or frame is None:
        return None
    # A file may lack the planned duration, which is one for the whole experiment.
    planned = _recorded(trials, "prime_ms")
    typical = np.nanmedian(shown)
    planned = typical if planned is None else np.where(np.isnan(planned), typical, planned)
    return np.abs(shown - planned) > frame + _CLOCK_ERROR_MS


def _recorded(trials: TrialTable, name: str) -> np.ndarray | None:
    """A column of numbers that orthonet's experiment writes, in every row."""
    if trials.program is not ORTHONET or not trials.table.lookup(name):
        return None
    cells = trials.cells(trials.table.lookup(name)[0])
    numbers = as_numbers(trials, cells, name, [], rows=cells != "")
    return None if np.isnan(numbers).all() else numbers
