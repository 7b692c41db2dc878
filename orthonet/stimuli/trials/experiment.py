"""An experiment: its trials, its settings, and the columns of the data that it saves."""

import unicodedata
from dataclasses import dataclass

import pandas as pd

from orthonet.core import OrthonetError, examples, listed, warning
from orthonet.lexicon.corpora import language_code
from orthonet.stimuli.trials.keys import Key
from orthonet.stimuli.trials.settings import TrialSettings
from orthonet.tables.carrying import SUFFIX
from orthonet.tables.keys import heading_for, key
from orthonet.tables.variables import as_cells

BLANK_MS = 250
FEEDBACK_MS = 900
MISSES_BEFORE_PAUSE = 3
"""Two misses in a row can be hard items. Three suggest the wrong keys, or nobody there."""
_DECISION_TIMEOUT_MS = 3000

_RECORDED = (
    "participant", "orthonet_task", "phase", "list_number", "block_number", "trial_number",
    "word_key", "response", "correct", "rating", "rt", "shown_prime_ms", "frame_ms", "prime_ms",
    "scale_points", "focus_lost", "answered_with", "device", "factors", "timeout_ms",
    "planned_trials", "assignment", "run_id", "start_time", "prolific_pid", "prolific_study_id",
    "prolific_session_id", "sona_id", "jatos_worker_id", "jatos_result_id",
)  # fmt: skip
"""What the page adds to a trial's own columns (page/run.js)."""


@dataclass(frozen=True)
class Experiment:
    """What the page, the simulated data and the methods paragraph are made from.

    ``trials`` has every list's trials, with the columns that the data file repeats. ``plan`` has
    each one's ``list_number``, ``block_number``, ``phase`` and ``condition``. The page shuffles the
    trials of one condition for each participant. ``keys`` are those for a word and a pseudoword.
    """

    settings: TrialSettings
    task: str
    language: str
    keys: tuple[Key, Key]
    trials: pd.DataFrame
    plan: pd.DataFrame
    practice: pd.DataFrame | None

    @property
    def main_trials(self) -> pd.DataFrame:
        """The trials without the fillers."""
        return self.trials[self.plan["phase"] == "main"]

    @property
    def n_lists(self) -> int:
        return int(self.plan["list_number"].max())

    @property
    def swaps_keys(self) -> bool:
        """Whether half of the participants get the two keys the other way round."""
        return self.task != "rating" and not self.settings.fixed_keys

    @property
    def page_language(self) -> str:
        return self.settings.page_language or language_code(self.language)

    @property
    def timeout_ms(self) -> int:
        """The deadline, or 0 for none."""
        if self.settings.timeout_ms is not None:
            return self.settings.timeout_ms
        return 0 if self.task == "rating" else _DECISION_TIMEOUT_MS

    @property
    def target_case(self) -> str:
        return self.settings.target_case or ("upper" if self.task == "priming" else "as-is")

    @property
    def prime_column(self) -> str | None:
        return heading_for("prime", self.trials.columns) if self.task == "priming" else None

    @property
    def mask_length(self) -> int:
        """Enough marks to cover any prime or target, so that the mask tells nothing of either."""
        if self.task != "priming":
            return 0
        strings: set[str] = set()
        for table in (self.trials, self.practice):
            if table is not None:
                strings.update(table["item"])
                strings.update(as_cells(table[heading_for("prime", table.columns)]))
        return max(map(_width, strings))

    @property
    def rotated(self) -> list[str]:
        """The columns of the Latin square."""
        return self._headings(listed(self.settings.rotate))

    @property
    def between_items(self) -> list[str]:
        """The conditions that the user named, or else those that ``select`` made."""
        if named := self._headings(listed(self.settings.balance)):
            return named
        if "cell" not in self.trials:
            return []
        levels = [name for name in self.trials.columns if str(name).endswith("_level")]
        return levels or ["cell"]

    @property
    def factors(self) -> str:
        """The data's column ``factors``."""
        return ";".join(dict.fromkeys([*self.rotated, *self.between_items]))

    def _headings(self, names: list[str]) -> list[str]:
        """The user's columns under the names that they have in the data."""
        headings = []
        for name in names:
            heading = heading_for(name, self.trials.columns)
            heading = heading or heading_for(name + SUFFIX, self.trials.columns)
            if heading:
                headings.append(heading)
        return headings


def rename_reserved_columns(trials: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The trials, with a suffix on each of the user's columns whose name the page needs."""
    taken = set(map(key, _RECORDED))
    renamed = {}
    for name in trials.columns:
        if key(str(name)) in taken:
            renamed[name] = f"{name}{SUFFIX}"
            while renamed[name] in trials:
                renamed[name] += SUFFIX
            cause = (
                f"your column {name} is {renamed[name]} in the data, as the page needs its name."
            )
            notes.append(warning(cause))
    return trials.rename(columns=renamed)


def refuse_missing_primes(experiment: Experiment) -> None:
    """A blank is shown in a prime's place only where it is a condition, such as ``type`` none."""
    if experiment.prime_column is None:
        return
    trials = experiment.main_trials
    is_blank = as_cells(trials[experiment.prime_column]) == ""
    if not is_blank.any():
        return
    others = trials.drop(columns=experiment.prime_column)
    blank, primed = others[is_blank], others[~is_blank]
    if _is_baseline(blank, primed):
        return
    raise OrthonetError(
        f"These targets have no prime: {examples(blank['item'].unique())}.",
        f"Fill in the column {experiment.prime_column}. A baseline with no prime needs a level "
        "of its own, and other levels that have primes.",
    )


def _is_baseline(blank: pd.DataFrame, primed: pd.DataFrame) -> bool:
    """Whether the trials with no prime have a level to themselves, in any column."""
    # A lone trial differs from the rest in its item, and all pseudowords in their lexicality.
    if len(blank) == 1 or not set(blank["lexicality"]) <= set(primed["lexicality"]):
        return False
    for name in blank.columns:
        levels = set(as_cells(blank[name]))
        if len(levels) == 1 and levels.isdisjoint({"", *as_cells(primed[name])}):
            return True
    return False


def _width(string: str) -> int:
    """How many places a string takes in a font of fixed width."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in string)
    # In capitals, ß is SS.
    return len(string.upper()) + wide
