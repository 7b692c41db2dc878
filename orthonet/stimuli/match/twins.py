"""Filling the slots with strings that are not one edit from each other."""

from functools import cache
from itertools import pairwise

import numpy as np

from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.stimuli.match.offers import Offers


class TwinAvoidingSolver:
    """Each slot in turn takes its best offer, at a cost for each twin among the others' strings.

    ``strings`` has the number of each offer's spelling. A call starts from where the last ended.
    """

    def __init__(self, offers: Offers, strings: np.ndarray, spellings: list[str]) -> None:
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
