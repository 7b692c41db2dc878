"""Sharing stimuli out among lists or blocks."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
import pandas as pd

Cell = tuple[str, ...]
"""A between-item condition: a level of each column that the lists are balanced on."""
# An even share of each column's levels counts this much more than one of each cell or length.
_LEVEL_WEIGHT = 100
# A search for a swap looks at so many items of each of two groups.
_CANDIDATES = 200


class Stratum(NamedTuple):
    """``kind`` is shared out before all else, as words and pseudowords are."""

    kind: tuple
    cell: Cell
    length: int = 0


def allocate(strata: Sequence[Stratum], n_groups: int, random: Random) -> list[int]:
    """Stratified random allocation: for each item, the number of its list or block, from 0.

    Items are dealt in turn, which evens out each kind, and each cell and length within it. Where
    the cells' remainders add up against one column, swaps then even out its levels too.
    """
    shuffled = random.sample(range(len(strata)), len(strata))
    groups = np.zeros(len(strata), int)
    of_kind = defaultdict(list)
    for turn, index in enumerate(sorted(shuffled, key=strata.__getitem__)):
        groups[index] = turn % n_groups
        of_kind[strata[index].kind].append(index)
    for indices in of_kind.values():
        own = [strata[index] for index in indices]
        if len(own[0].cell) > 1:
            groups[indices] = _evened(own, groups[indices], n_groups, random)
    return groups.tolist()


def _evened(
    strata: Sequence[Stratum], groups: np.ndarray, n_groups: int, random: Random
) -> np.ndarray:
    """Swap items until no level is two items apart in any groups, or no swap helps."""
    by_column = list(zip(*(stratum.cell for stratum in strata), strict=True))
    properties = [*by_column, [each.cell for each in strata], [each.length for each in strata]]
    # Each value of each property gets a number of its own.
    numbers, offset = [], 0
    for values in properties:
        codes, distinct = pd.factorize(pd.Series(values))
        numbers.append(codes + offset)
        offset += len(distinct)
    values_of = np.column_stack(numbers)
    weights = np.array([_LEVEL_WEIGHT] * len(by_column) + [1, 1])
    n_levels = sum(len(set(levels)) for levels in by_column)
    counts = np.zeros((offset, n_groups), int)
    np.add.at(counts, (values_of, groups[:, None]), 1)

    def swap_for(level: int) -> tuple[int, int] | None:
        """Two items whose exchange lowers the weighted sum of the squared counts."""
        most = np.flatnonzero(counts[level] == counts[level].max())
        fewest = np.flatnonzero(counts[level] == counts[level].min())
        has_level = (values_of == level).any(axis=1)
        for giver, taker in product(most, fewest):
            first = _some(has_level & (groups == giver), random)
            second = _some(~has_level & (groups == taker), random)
            gaps = counts[:, taker] - counts[:, giver]
            going, coming = values_of[first][:, None], values_of[second][None, :]
            # Moving an item changes a value's squared counts by twice its gap + 1, each way.
            change_in_squares = np.where(going != coming, gaps[going] - gaps[coming] + 2, 0)
            changes = change_in_squares @ weights
            if changes.size and changes.min() < 0:
                one, other = np.unravel_index(changes.argmin(), changes.shape)
                return first[one], second[other]
        return None

    while True:
        uneven = np.flatnonzero(np.ptp(counts[:n_levels], axis=1) > 1).tolist()
        swap = next(filter(None, map(swap_for, uneven)), None)
        if swap is None:
            return groups
        for item, group in zip(swap, groups[list(swap[::-1])], strict=True):
            counts[values_of[item], groups[item]] -= 1
            counts[values_of[item], group] += 1
            groups[item] = group


def _some(marked: np.ndarray, random: Random) -> list[int]:
    indices = np.flatnonzero(marked).tolist()
    return random.sample(indices, min(len(indices), _CANDIDATES))
