"""What is asked of the pseudowords, and how near one word's candidates come to it.

A candidate's cost is its squared distance from the word, with each measure's ``step`` as the unit.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from orthonet.measures.registry import MEASURES, Columns
from orthonet.stimuli.limits import Bounds, between
from orthonet.stimuli.match.candidates import Request

QUICK = ("ngram", "bigram")
"""The measures that are cheap enough to take of every string that is drawn."""
LOOKALIKE_COST, TWIN_COST = 60.0, 200.0
"""What it costs to fail these screens. Only a far worse match costs as much, so such a candidate
is taken where the word or the user's limits leave no other."""
PLACE_STEP = 0.04
"""In a spread, missing a slot's place by this share of the span is as bad as a measure's step."""
_OTHER_SUFFIX_COST, _WORD_LETTER_COST = 28.0, 8.0
# One neighbour more matters less to a string that has many, so the step is on the root of N.
_ROOT_N_STEP = 0.4
_STEPS_IN_AN_SD, _LEAST_SHARE_OF_A_STEP = 2, 0.2
_ALWAYS_REPORTED = ("syllables", "old20", "n", *QUICK)


@dataclass(frozen=True)
class Goal:
    """What is asked of the pseudowords, besides their form."""

    per_word: int
    ranges: Mapping[str, Bounds]
    within: Mapping[str, float]
    spread: str | None
    #: Each word's condition, if the means must agree within each.
    cells: Mapping[str, str] = field(default_factory=dict)
    #: Whether to choose so that no string's kind shows in the strings that it resembles.
    hides_pairs: bool = False

    @property
    def measures(self) -> list[str]:
        """Every measure that the result reports."""
        further = {*self.ranges, *self.within, self.spread}.difference(_ALWAYS_REPORTED)
        return [*_ALWAYS_REPORTED, *(name for name in MEASURES if name in further)]

    @property
    def matched(self) -> list[str]:
        """The measures to bring close to the word's. Letter statistics would undo a choice by P."""
        by_model = self.spread or any(MEASURES[name].learned for name in self.ranges)
        letter_statistics = () if by_model else QUICK
        names = dict.fromkeys(["old20", "n", *letter_statistics, *self.within])
        return [name for name in names if name not in ("syllables", self.spread)]

    def limits(self, own: Mapping[str, float]) -> dict[tuple[str, str], Bounds]:
        """For a word with these measures, by the option that sets each and its measure."""
        limits = {("ranges", name): bounds for name, bounds in self.ranges.items()}
        for name, tolerance in self.within.items():
            limits["within", name] = (own[name] - tolerance, own[name] + tolerance)
        return limits


@dataclass
class Search:
    """The search for one word's pseudowords.

    Attributes
    ----------
    limits, targets : dict
        The bounds that a candidate's measures must keep, and the values that they should have.
    strings, values, costs
        The candidates within the limits, with their measures and costs.
    nearest : list of (float, str)
        The best few strings so far, within the limits or not. Further draws lean towards them.
    chosen : list of int
        The positions in ``strings`` of the word's pseudowords, the best first.
    """

    request: Request
    limits: dict[tuple[str, str], Bounds]
    targets: dict[str, float]
    strings: list[str] = field(default_factory=list)
    values: Columns = field(default_factory=dict)
    costs: np.ndarray = field(default_factory=lambda: np.empty(0))
    nearest: list[tuple[float, str]] = field(default_factory=list)
    chosen: list[int] = field(default_factory=list)

    @property
    def word(self) -> str:
        return self.request.word

    def cost(self, values: Columns) -> np.ndarray:
        """How far candidates are from the targets, on the measures in ``values``."""
        costs = _OTHER_SUFFIX_COST * values["other_suffix"] + distance(values, self.targets)
        return costs + _WORD_LETTER_COST * values["letters_of_a_word"]

    def aim(self, targets: Mapping[str, float]) -> None:
        """Move some of the targets, and with them the candidates' costs."""
        before = distance(self.values, self.targets)
        self.targets = self.targets | dict(targets)
        self.costs = self.costs - before + distance(self.values, self.targets)

    def fits(self, values: Columns, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Which candidates are within the limits, and by how much the others miss."""
        fits, miss = np.ones(count, dtype=bool), np.zeros(count)
        for (option, name), bounds in self.limits.items():
            if name not in values:
                continue
            fits[fits] = self.request.tally((option, name), between(values[name][fits], bounds))
            excess = values[name] - np.clip(values[name], *bounds)
            miss += (excess / MEASURES[name].step) ** 2
        return fits, miss


def distance(values: Columns, targets: Mapping[str, float]) -> np.ndarray:
    """The summed squares of the steps from the targets, on the measures in ``values``."""
    total = np.zeros(1)
    for name, target in targets.items():
        if name not in values:
            continue
        if name == "n":
            steps = (np.sqrt(values[name]) - np.sqrt(target)) / _ROOT_N_STEP
        else:
            steps = (values[name] - target) / MEASURES[name].step
        total = total + steps**2
    return total


def step_within(name: str, values: np.ndarray) -> float:
    """A measure's step in a condition. It is smaller where the words' ``values`` are much alike."""
    step = MEASURES[name].step
    return float(np.clip(values.std() / _STEPS_IN_AN_SD, _LEAST_SHARE_OF_A_STEP * step, step))
