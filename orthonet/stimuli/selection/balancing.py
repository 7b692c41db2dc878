"""Choosing sets of words, one from each cell, so that the cells' means and SDs agree."""

from collections.abc import Sequence
from copy import deepcopy
from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

# A set counts as close if its words' squared distances average this, in variances.
_CLOSE = 0.02
# The search ends when the cells' means and SDs are this close, in SDs.
_CLOSE_MEANS, _CLOSE_SDS = 0.02, 0.08
# What the means and SDs weigh against the sets' closeness, pass by pass.
_WEIGHTS = (1, 3, 10, 30, 100, 100, 300, 300, 1000, 1000, 3000, 10_000, 10_000)
_REPLACEMENT_WEIGHT = 100
# What a difference in SDs weighs against one in means.
_SD_WEIGHT = 0.2
# Unequal SDs count for at most this many tolerances, so that they never outweigh unequal means.
_MOST_FOR_SDS = 1.5
# A cost that outweighs all others, and a difference that only rounding makes.
_LAST_RESORT, _TINY = 1e12, 1e-9


class Limit(NamedTuple):
    """No more than ``share`` of a cell's words are of one kind, if it has others.

    ``kinds`` has, for each cell, a number for each word. The kind 0 has no limit.
    """

    kinds: Sequence[np.ndarray]
    share: float

    def room(self, cell: int, size: int) -> np.ndarray:
        """How many words of each kind a cell may take."""
        kinds = self.kinds[cell]
        room = np.maximum(ceil(self.share * size), size - len(kinds) + np.bincount(kinds))
        room[0] = size
        return room


class MatchedSets:
    """Sets of matched words, one from each cell.

    ``values`` has, for each cell, a row for each word and a column for each feature. Cells with
    the same number in a column of ``groups`` are peers: they must agree on that feature.
    ``chosen`` has the words' numbers, in a row for each cell and a column (slot) for each set.
    """

    def __init__(
        self,
        values: Sequence[np.ndarray],
        limits: Sequence[Limit],
        groups: np.ndarray,
        size: int,
        random: np.random.Generator,
    ) -> None:
        self._values, self._limits = list(values), limits
        is_other_cell = ~np.eye(len(groups), dtype=bool)
        # Cell by cell by feature.
        self._peers = (groups[:, None] == groups[None]) & is_other_cell[..., None]
        self._has_peers = self._peers.any(axis=1)
        self._free = [np.ones(len(words), dtype=bool) for words in values]
        self._room = [[limit.room(cell, size) for limit in limits] for cell in range(len(values))]
        self.chosen = np.full((len(values), size), -1)
        self._rescale(self._values)
        self._start(random)
        self._refine()
        self._regroup()

    def replace(self, cell: int, slot: int) -> bool:
        """Put the best other word in a place, for good. False if the cell has none left."""
        self._make_room(cell, self.chosen[cell, slot], 1)
        if not self._free[cell].any():
            return False
        self._take(cell, slot, self._costs(cell, slot, self._picked(), _REPLACEMENT_WEIGHT))
        return True

    def ban(self, cell: int, word: int) -> None:
        """Never choose this word again."""
        self._free[cell][word] = False

    def _picked(self) -> np.ndarray:
        """The chosen words' features: cell by slot by feature."""
        return np.array([own[rows] for own, rows in zip(self._values, self.chosen, strict=True)])

    def _rescale(self, samples: Sequence[np.ndarray] | np.ndarray) -> None:
        """Make each feature's unit its SD within the cells that must agree on it."""
        variances = np.array([sample.var(axis=0) for sample in samples])
        group_sizes = (self._peers.sum(axis=1) + 1).astype(float)
        units = np.sqrt(((self._peers * variances).sum(axis=1) + variances) / group_sizes)
        units = np.where(units > _TINY, units, 1)
        self._values = [own / unit for own, unit in zip(self._values, units, strict=True)]

    def _of_peers(self, cell: int, each: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
        """The mean over the cells that must agree with this one. ``each`` starts with the cells."""
        peers = self._peers[cell] if among is None else self._peers[cell] & among[:, None]
        weights = peers / np.maximum(peers.sum(axis=0), 1)
        return np.einsum("cf,c...f->...f", weights, each)

    def _take(self, cell: int, slot: int, costs: np.ndarray) -> None:
        """Give a place to the free word of least cost."""
        for limit, room in zip(self._limits, self._room[cell], strict=True):
            costs = costs + _LAST_RESORT * (room[limit.kinds[cell]] <= 0)
        costs = np.where(self._free[cell], costs, np.inf)
        self.chosen[cell, slot] = word = int(costs.argmin())
        self._free[cell][word] = False
        self._make_room(cell, word, -1)

    def _make_room(self, cell: int, word: int, change: int) -> None:
        """For more words of this one's kinds, or for fewer."""
        for limit, room in zip(self._limits, self._room[cell], strict=True):
            room[limit.kinds[cell][word]] += change

    def _start(self, random: np.random.Generator) -> None:
        """Build sets round words of the smallest cell.

        Those are drawn at random from the ones that have close matches. Taking the very closest
        would leave only the commonest kind of word.
        """
        n_cells, size = self.chosen.shape
        smallest = int(np.argmin([len(words) for words in self._values]))
        shared_features = self._peers[smallest].sum(axis=1)
        others = [cell for cell in range(n_cells) if cell != smallest]
        order = [smallest, *sorted(others, key=lambda cell: -shared_features[cell])]

        # The best set that each word of the smallest cell could have, and its cost.
        best_sets = np.zeros((n_cells, *self._values[smallest].shape))
        best_sets[smallest] = self._values[smallest]
        costs, steps = np.zeros(best_sets.shape[1]), []
        for position, cell in enumerate(order[1:], 1):
            earlier = np.isin(np.arange(n_cells), order[:position])
            compared = (self._peers[cell] & earlier[:, None]).any(axis=0)
            wanted = self._of_peers(cell, best_sets, earlier) * compared
            distances, nearest = KDTree(self._values[cell] * compared).query(wanted)
            best_sets[cell] = self._values[cell][nearest]
            costs = costs + distances**2
            steps.append((cell, earlier, compared))

        # All close sets tie, and at least twice as many as are needed, so that chance decides.
        twice_enough = np.sort(costs)[min(2 * size, len(costs)) - 1]
        close = max(twice_enough, _CLOSE * self._has_peers.sum())
        ranks = np.maximum(costs, close) + 1e-6 * random.random(len(costs))
        for slot in range(size):
            self._take(smallest, slot, ranks)
            this_set = np.zeros((n_cells, best_sets.shape[2]))
            this_set[smallest] = self._values[smallest][self.chosen[smallest, slot]]
            for cell, earlier, compared in steps:
                gaps = (self._values[cell] - self._of_peers(cell, this_set, earlier)) * compared
                self._take(cell, slot, (gaps**2).sum(axis=1) + _TINY * random.random(len(gaps)))
                this_set[cell] = self._values[cell][self.chosen[cell, slot]]

    def _costs(self, cell: int, slot: int, picked: np.ndarray, weight: float) -> np.ndarray:
        """For each of a cell's words here: its distance from its set, plus the imbalance."""
        words, size = self._values[cell], picked.shape[1]
        rest = np.delete(picked[cell], slot, axis=0)
        means = (rest.sum(axis=0) + words) / size
        sds = np.sqrt(np.maximum(((rest**2).sum(axis=0) + words**2) / size - means**2, 0))
        imbalance = (means - self._of_peers(cell, picked.mean(axis=1))) ** 2
        imbalance += _SD_WEIGHT * (sds - self._of_peers(cell, picked.std(axis=1))) ** 2
        distance = (words - self._of_peers(cell, picked[:, slot])) ** 2
        return (distance + weight * size * imbalance) @ self._has_peers[cell]

    def _largest_gap(self, by_cell: np.ndarray) -> float:
        return float((np.abs(by_cell[:, None] - by_cell[None]) * self._peers).max(initial=0))

    def _refine(self) -> None:
        """Swap one word at a time, with more weight on the means in each pass."""
        least_miss, best = np.inf, (self.chosen, self._free, self._room)
        for weight in _WEIGHTS:
            self._rescale(self._picked())
            picked = self._picked()
            for slot, cell in np.ndindex(self.chosen.shape[::-1]):
                old = int(self.chosen[cell, slot])
                self._free[cell][old] = True
                self._make_room(cell, old, 1)
                costs = self._costs(cell, slot, picked, weight)
                costs[old] -= _TINY  # Among equals, the word that is there stays.
                self._take(cell, slot, costs)
                picked[cell, slot] = self._values[cell][self.chosen[cell, slot]]
            miss_in_means = self._largest_gap(picked.mean(axis=1)) / _CLOSE_MEANS
            miss_in_sds = self._largest_gap(picked.std(axis=1)) / _CLOSE_SDS
            miss = max(miss_in_means, min(miss_in_sds, _MOST_FOR_SDS))
            if miss < least_miss:
                least_miss, best = miss, deepcopy((self.chosen, self._free, self._room))
            if miss <= 1:
                break
        self.chosen, self._free, self._room = best

    def _regroup(self) -> None:
        """Move each cell's words among the sets, so that the sets are as close as can be."""
        for cell in range(len(self.chosen)):
            picked, compared = self._picked(), self._has_peers[cell]
            peers = self._of_peers(cell, picked)
            costs = cdist(peers * compared, picked[cell] * compared, "sqeuclidean")
            self.chosen[cell] = self.chosen[cell, linear_sum_assignment(costs)[1]]
