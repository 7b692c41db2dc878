"""What the choice for a whole list is made from.

Each word has a *slot* for each of its pseudowords. An *offer* is one candidate for one slot.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from orthonet.measures.registry import MEASURES
from orthonet.stimuli import spreading
from orthonet.stimuli.match.search import PLACE_STEP, Goal, Search, step_within

# The offers that a slot gets, and so many more for each of the word's slots. Equal means within
# each condition need a wider choice.
_OFFERS, _OFFERS_WITH_CELLS, _OFFERS_PER_SLOT = 15, 60, 4
_GOLDEN_RATIO = 0.618034


@dataclass(frozen=True)
class CandidatePool:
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
    def of(cls, searches: Sequence[Search]) -> "CandidatePool":
        sizes = [len(search.strings) for search in searches]
        every = [string for search in searches for string in search.strings]
        numbers = {string: number for number, string in enumerate(dict.fromkeys(every))}
        starts, owners = np.cumsum([0, *sizes]), np.repeat(np.arange(len(sizes)), sizes)
        strings = np.array([numbers[string] for string in every])
        return cls(searches, starts, owners, strings, list(numbers))

    def values(self, name: str) -> np.ndarray:
        return np.concatenate([search.values[name] for search in self.searches])

    def errors(self, name: str, cells: np.ndarray) -> np.ndarray:
        """How many steps each candidate lies above its word's target. ``cells`` numbers each
        word's condition."""
        targets = np.array([search.targets[name] for search in self.searches])
        steps = np.full(len(targets), MEASURES[name].step)
        if name == "n" and cells.any():
            for cell in np.unique(cells):
                steps[cells == cell] = step_within(name, targets[cells == cell])
        return (self.values(name) - targets[self.owners]) / steps[self.owners]


@dataclass(frozen=True)
class Offers:
    """For each offer: its slot, its row of the pool, its cost, and whether the slot has it now."""

    slots: np.ndarray
    rows: np.ndarray
    costs: np.ndarray
    held: np.ndarray


def make_offers(
    pool: CandidatePool, goal: Goal, wanted_places: np.ndarray, places: np.ndarray
) -> Offers:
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
    return Offers(slots, np.concatenate(rows), np.concatenate(costs), np.concatenate(held))


def even_spread(
    pool: CandidatePool, goal: Goal, name: str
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
