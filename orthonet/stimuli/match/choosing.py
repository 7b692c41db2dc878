"""Choosing among all the words' candidates, for the list as a whole.

Each word has a *slot* for each of its pseudowords. An *offer* is one candidate for one slot.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise

import numpy as np
import pandas as pd

from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.measures.registry import MEASURES
from orthonet.stimuli import spreading
from orthonet.stimuli.assignment import choose, unbiased
from orthonet.stimuli.match.search import LOOKALIKE_COST, PLACE_STEP, TWIN_COST, Goal, Search
from orthonet.stimuli.taken import Taken

OLD20_GAP = 0.147
"""OLD20 gains weight, against the other measures and lookalikes, until it is this near the word's
on average."""
_OLD20_WEIGHTS = (50, 120, 300, 800, 2000)
# Means are matched on N itself and not on its root, so its step here is in neighbours.
_N_STEP = 2
# The offers that a slot gets, and so many more for each of the word's slots. Equal means within
# each condition need a wider choice.
_OFFERS, _OFFERS_WITH_CELLS, _OFFERS_PER_SLOT = 15, 60, 4
_GOLDEN_RATIO = 0.618034


@dataclass(frozen=True)
class _Pool:
    """All the words' candidates, end to end.

    ``owners`` has the number of each one's search, and ``starts`` where each search's begin.
    Several words may have the same candidate, so ``strings`` numbers them by ``spellings``.
    """

    searches: Sequence[Search]
    starts: np.ndarray
    owners: np.ndarray
    strings: np.ndarray
    spellings: list[str]

    @classmethod
    def of(cls, searches: Sequence[Search]) -> "_Pool":
        sizes = [len(search.strings) for search in searches]
        every = [string for search in searches for string in search.strings]
        numbers = {string: number for number, string in enumerate(dict.fromkeys(every))}
        starts, owners = np.cumsum([0, *sizes]), np.repeat(np.arange(len(sizes)), sizes)
        strings = np.array([numbers[string] for string in every])
        return cls(searches, starts, owners, strings, list(numbers))

    def values(self, name: str) -> np.ndarray:
        return np.concatenate([search.values[name] for search in self.searches])

    def errors(self, name: str) -> np.ndarray:
        """How many steps each candidate lies above its word's target."""
        targets = np.array([search.targets[name] for search in self.searches])
        step = _N_STEP if name == "n" else MEASURES[name].step
        return (self.values(name) - targets[self.owners]) / step


@dataclass(frozen=True)
class _Offers:
    """For each offer: its slot, its row of the pool, its cost, and whether the slot has it now."""

    slots: np.ndarray
    rows: np.ndarray
    costs: np.ndarray
    held: np.ndarray


def choose_for_all(searches: Sequence[Search], goal: Goal, taken: Taken) -> None:
    """Improve on what each search has ``chosen`` for itself, which ``taken`` holds."""
    pool = _Pool.of(searches)
    errors = [pool.errors(name) for name in goal.matched]
    wanted_places, places = np.zeros((len(searches), goal.per_word)), np.zeros(len(pool.owners))
    if goal.spread:
        wanted_places, places, trends = _even_spread(pool, goal, goal.spread)
        errors += trends
    offers = _offers(pool, goal, wanted_places, places)

    is_lookalike = pool.values("lookalike")[offers.rows]
    faults = np.array([is_lookalike, _are_twins_of_words(pool, offers, taken)])
    costs = offers.costs - LOOKALIKE_COST * is_lookalike
    # Beyond this a candidate is simply poor, and should not outweigh an empty slot.
    costs = np.minimum(costs, 2 * TWIN_COST + np.sqrt(np.abs(costs)))
    chosen = _choose(pool, offers, costs, faults, np.array(errors).T[offers.rows], goal, taken)

    costs += (LOOKALIKE_COST, TWIN_COST) @ faults
    best_first = chosen[np.argsort(costs[chosen], kind="stable")]
    _hand_out(pool, offers.rows[best_first], taken)


def _offers(pool: _Pool, goal: Goal, wanted_places: np.ndarray, places: np.ndarray) -> _Offers:
    """Each slot's cheapest candidates. What it holds is among them, so that no word loses any."""
    n_offers = (_OFFERS_WITH_CELLS if goal.cells else _OFFERS) + _OFFERS_PER_SLOT * goal.per_word
    rows, costs, held = [], [], []
    for search, start, wanted in zip(pool.searches, pool.starts[:-1], wanted_places, strict=True):
        own_places = places[start : start + len(search.strings)]
        slot_costs = search.costs + ((own_places - wanted[:, None]) / PLACE_STEP) ** 2
        cheapest = np.argsort(slot_costs, axis=1, kind="stable")[:, :n_offers]
        for slot, candidates in enumerate(cheapest):
            current = search.chosen[slot : slot + 1]
            offered = np.union1d(candidates, current).astype(int)
            rows.append(start + offered)
            costs.append(slot_costs[slot, offered])
            held.append(np.isin(offered, current))
    slots = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    return _Offers(slots, np.concatenate(rows), np.concatenate(costs), np.concatenate(held))


def _are_twins_of_words(pool: _Pool, offers: _Offers, taken: Taken) -> np.ndarray:
    is_twin = np.zeros(len(pool.owners), dtype=bool)
    for row in np.unique(offers.rows):
        string, word = pool.spellings[pool.strings[row]], pool.searches[pool.owners[row]].word
        is_twin[row] = bool(taken.twin_words(string, word))
    return is_twin[offers.rows]


def _choose(
    pool: _Pool,
    offers: _Offers,
    costs: np.ndarray,
    faults: np.ndarray,
    errors: np.ndarray,
    goal: Goal,
    taken: Taken,
) -> np.ndarray:
    """The offers to take. ``faults`` has a row for lookalikes and one for twins of the user's
    words, and ``errors`` a column for each thing that should average 0."""
    old20_gaps = np.abs(errors[:, goal.matched.index("old20")]) * MEASURES["old20"].step
    cells, _ = pd.factorize(np.array([goal.cells.get(search.word, "") for search in pool.searches]))
    by_cell = bool(cells.any())
    if by_cell:
        errors = _errors_by_cell(errors, cells, pool.owners[offers.rows])
    strings = pool.strings[offers.rows]
    solver = _TwinAvoidingSolver(offers, strings, pool.spellings) if taken.avoids_twins else None

    def choice(old20_weight: float) -> np.ndarray:
        twin_cost = TWIN_COST + old20_weight
        total = costs + (LOOKALIKE_COST, twin_cost) @ faults + old20_weight * old20_gaps
        if solver is None:
            return choose(offers.slots, strings, total, errors, means_first=by_cell)
        solve = partial(solver.solve, twin_cost)
        return unbiased(solve, total, errors, offers.slots[-1] + 1, means_first=by_cell)

    chosen = choice(0)
    screens_may_give_way = solver is not None or faults.any()
    if old20_gaps[chosen].mean() > OLD20_GAP and screens_may_give_way:
        for weight in _OLD20_WEIGHTS:
            closer = choice(weight)
            if old20_gaps[closer].mean() <= OLD20_GAP:
                return closer
    return chosen


def _errors_by_cell(errors: np.ndarray, cells: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """A column for each measure and condition, whose overall mean is that in the condition."""
    is_in_cell = np.eye(cells.max() + 1)[cells[owners]]
    weights = is_in_cell * len(cells) / np.bincount(cells)
    return (errors[:, :, None] * weights[:, None]).reshape(len(errors), -1)


def _hand_out(pool: _Pool, rows: np.ndarray, taken: Taken) -> None:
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


class _TwinAvoidingSolver:
    """Each slot in turn takes its best offer, at a cost for each twin among the others' strings.

    ``strings`` has the number of each offer's spelling. A call starts from where the last ended.
    """

    def __init__(self, offers: _Offers, strings: np.ndarray, spellings: list[str]) -> None:
        self._strings = strings
        self._spellings = spellings
        self._numbers = {spellings[number]: number for number in np.unique(strings).tolist()}
        self._index = NeighbourIndex(self._numbers)
        self._twins = cache(self._find_twins)
        self._edges = np.searchsorted(offers.slots, np.arange(offers.slots[-1] + 2))
        self._is_used = np.zeros(len(spellings), dtype=bool)
        self._n_twins_in_use = np.zeros(len(spellings))
        self._offer_by_slot: dict[int, int] = {}
        for offer in np.flatnonzero(offers.held).tolist():
            self._take(int(offers.slots[offer]), offer)

    def solve(self, twin_cost: float, costs: np.ndarray) -> np.ndarray:
        for slot, (start, end) in enumerate(pairwise(self._edges)):
            if slot in self._offer_by_slot:
                self._release(self._offer_by_slot[slot])
            strings = self._strings[start:end]
            totals = costs[start:end] + twin_cost * self._n_twins_in_use[strings]
            totals[self._is_used[strings]] = np.inf
            best = totals.argmin()
            if np.isfinite(totals[best]):
                self._take(slot, start + best)
        return np.array(list(self._offer_by_slot.values()))

    def _take(self, slot: int, offer: int) -> None:
        self._offer_by_slot[slot] = offer
        self._is_used[self._strings[offer]] = True
        self._n_twins_in_use[self._twins(self._strings[offer])] += 1

    def _release(self, offer: int) -> None:
        self._is_used[self._strings[offer]] = False
        self._n_twins_in_use[self._twins(self._strings[offer])] -= 1

    def _find_twins(self, number: int) -> np.ndarray:
        twins = self._index.neighbours(self._spellings[number], transpositions=True)
        return np.array([self._numbers[twin] for twin in twins], dtype=int)


def _even_spread(
    pool: _Pool, goal: Goal, name: str
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """For a spread over a measure: the place from 0 to 1 that each slot wants and that each
    candidate has, and the terms whose means are its trends with length and with OLD20."""
    values = pool.values(name)
    lengths = np.array([search.request.template.length for search in pool.searches], dtype=float)
    old20s = np.array([search.targets["old20"] for search in pool.searches])
    low, high = spreading.common_range(values, lengths[pool.owners], goal.ranges.get(name))
    places = spreading.places_in(values, (low, high))
    # Steps of the golden ratio give similar words unlike places, even at one pseudoword each.
    ranks = np.argsort(np.lexsort((old20s, lengths)))
    offsets = (0.5 + _GOLDEN_RATIO * ranks[:, None]) % 1
    wanted_places = (np.arange(goal.per_word) + offsets) / goal.per_word
    trends = [
        spreading.trend(places, of_candidates - of_words.mean()) / (of_words.std() or 1)
        for of_candidates, of_words in (
            (lengths[pool.owners], lengths),
            (pool.values("old20"), old20s),
        )
    ]
    return wanted_places, places, trends
