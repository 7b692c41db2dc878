"""Choosing among all the words' candidates, for the list as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from orthonet.measures.registry import MEASURES
from orthonet.stimuli.assignment import choose, unbiased
from orthonet.stimuli.match import resemblance
from orthonet.stimuli.match.balance import FEWEST_PAIRS, MOST_PAIRS
from orthonet.stimuli.match.offers import CandidatePool, Offers, even_spread, make_offers
from orthonet.stimuli.match.search import LOOKALIKE_COST, TWIN_COST, Goal, Search
from orthonet.stimuli.match.twins import TwinAvoidingSolver
from orthonet.stimuli.taken import Taken

OLD20_GAP = 0.147
"""OLD20 gains weight, against the other measures and lookalikes, until it is this near the word's
on average."""
_OLD20_WEIGHTS = (50, 120, 300, 800, 2000)
# The choice is made again, so often at most, until LD1NN's expected z is this near 0.
_BIAS_ROUNDS, _LARGEST_Z = 6, 1.0
# Each unit of z raises the price of a candidate's pull by a step, over the root of the list's size.
_FIRST_STEP, _SHRINK, _GROW = 20.0, 0.5, 1.8


def choose_for_all(searches: Sequence[Search], goal: Goal, taken: Taken) -> None:
    """Improve on what each search has ``chosen`` for itself, which ``taken`` holds."""
    pool = CandidatePool.of(searches)
    cells, _ = pd.factorize(np.array([goal.cells.get(search.word, "") for search in searches]))
    errors = [pool.errors(name, cells) for name in goal.matched]
    wanted_places, places = np.zeros((len(searches), goal.per_word)), np.zeros(len(pool.owners))
    if goal.spread:
        wanted_places, places, trends = even_spread(pool, goal, goal.spread)
        errors += trends
    offers = make_offers(pool, goal, wanted_places, places)

    is_lookalike = pool.values("lookalike")[offers.rows]
    faults = np.array([is_lookalike, _are_twins_of_words(pool, offers, taken)])
    costs = offers.costs - LOOKALIKE_COST * is_lookalike
    # Beyond this a candidate is simply poor, and should not outweigh an empty slot.
    costs = np.minimum(costs, 2 * TWIN_COST + np.sqrt(np.abs(costs)))
    of_offers = np.array(errors).T[offers.rows]
    old20_gaps = np.abs(of_offers[:, goal.matched.index("old20")]) * MEASURES["old20"].step
    if by_cell := bool(cells.any()):
        of_offers = _errors_by_cell(of_offers, cells, pool.owners[offers.rows])
    strings = pool.strings[offers.rows]
    solver = TwinAvoidingSolver(offers, strings, pool.spellings) if taken.avoids_twins else None
    chooser = _Chooser(offers.slots, strings, faults, old20_gaps, of_offers, by_cell, solver)
    chosen = chooser.closest(costs)
    if goal.hides_pairs:
        chosen = _without_bias(chosen, costs, chooser, pool, offers)
    _hand_out(pool, offers.rows[chosen], taken)


def _are_twins_of_words(pool: CandidatePool, offers: Offers, taken: Taken) -> np.ndarray:
    is_twin = np.zeros(len(pool.owners), dtype=bool)
    for row in np.unique(offers.rows):
        string, word = pool.spellings[pool.strings[row]], pool.searches[pool.owners[row]].word
        is_twin[row] = bool(taken.twin_words(string, word))
    return is_twin[offers.rows]


@dataclass
class _Chooser:
    """Gives the offers to take, the best first. Each array has an entry for each offer.

    ``faults`` has a row for lookalikes and one for twins of the user's words, and ``errors`` a
    column for each thing that should average 0. There is no ``solver`` if twins are allowed.
    """

    slots: np.ndarray
    strings: np.ndarray
    faults: np.ndarray
    old20_gaps: np.ndarray
    errors: np.ndarray
    by_cell: bool
    solver: TwinAvoidingSolver | None
    old20_weight: float = 0

    def closest(self, costs: np.ndarray) -> np.ndarray:
        """As a call, with as much weight on OLD20 as brings it near enough. That weight stays."""
        chosen = self(costs)
        screens_may_give_way = self.solver is not None or self.faults.any()
        if self.old20_gaps[chosen].mean() <= OLD20_GAP or not screens_may_give_way:
            return chosen
        for weight in _OLD20_WEIGHTS:
            self.old20_weight = weight
            closer = self(costs)
            if self.old20_gaps[closer].mean() <= OLD20_GAP:
                return closer
        self.old20_weight = 0
        return chosen

    def __call__(self, costs: np.ndarray) -> np.ndarray:
        twin_cost = TWIN_COST + self.old20_weight
        total = costs + (LOOKALIKE_COST, twin_cost) @ self.faults
        total += self.old20_weight * self.old20_gaps
        if self.solver is None:
            chosen = choose(self.slots, self.strings, total, self.errors, means_first=self.by_cell)
        else:
            solve, n_slots = partial(self.solver.solve, twin_cost), self.slots[-1] + 1
            chosen = unbiased(solve, total, self.errors, n_slots, means_first=self.by_cell)
        ranks = costs + (LOOKALIKE_COST, TWIN_COST) @ self.faults
        return chosen[np.argsort(ranks[chosen], kind="stable")]


def _without_bias(
    chosen: np.ndarray, costs: np.ndarray, chooser: _Chooser, pool: CandidatePool, offers: Offers
) -> np.ndarray:
    """Choose again until LD1NN cannot tell the words from their first pseudowords.

    A candidate pays for resembling its own kind while pseudowords do, and for resembling the
    words while they do that.
    """
    rows, row_of_offer = np.unique(offers.rows, return_inverse=True)
    candidates = [pool.spellings[number] for number in pool.strings[rows]]
    best, least_z = chosen, np.inf
    surcharges, step, last_z = np.zeros(len(rows)), _FIRST_STEP, np.zeros(2)
    for round_ in range(_BIAS_ROUNDS + 1):
        owners, firsts = np.unique(pool.owners[offers.rows[chosen]], return_index=True)
        if not FEWEST_PAIRS <= len(owners) <= MOST_PAIRS:
            break
        words = [pool.searches[owner].word for owner in owners]
        pseudowords = [candidates[row] for row in row_of_offer[chosen[firsts]]]
        z = resemblance.expected_z(words, pseudowords)
        if np.abs(z).max() < least_z:
            best, least_z = chosen, np.abs(z).max()
        if least_z <= _LARGEST_Z or round_ == _BIAS_ROUNDS:
            break
        # A word that has no pseudoword now takes its neighbour's place in the comparison.
        pairs = np.searchsorted(owners, pool.owners[rows]).clip(max=len(owners) - 1)
        # The step grows while it falls short, and shrinks once it has overshot.
        step *= _SHRINK if z @ last_z < 0 else _GROW
        prices, last_z = step * z / np.sqrt(len(words)), z
        surcharges += resemblance.pulls(candidates, pairs, pseudowords, words) @ prices
        chosen = chooser(costs + surcharges[row_of_offer])
    return best


def _errors_by_cell(errors: np.ndarray, cells: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """A column for each measure and condition, whose overall mean is that in the condition."""
    is_in_cell = np.eye(cells.max() + 1)[cells[owners]]
    weights = is_in_cell * len(cells) / np.bincount(cells)
    return (errors[:, :, None] * weights[:, None]).reshape(len(errors), -1)


def _hand_out(pool: CandidatePool, rows: np.ndarray, taken: Taken) -> None:
    """Make these candidates the set, in place of what was chosen before."""
    for string in list(taken.items):
        taken.remove(string)
    for search in pool.searches:
        search.chosen = []
    for row in rows:
        owner = pool.owners[row]
        search, index = pool.searches[owner], row - pool.starts[owner]
        search.chosen.append(index)
        taken.add(search.strings[index], search.word)
