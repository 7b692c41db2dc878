"""Choosing for a whole list at once: no string twice, and no bias in the list's means."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

# A long list gets fewer passes, since each takes longer and its means vary less.
_FEWEST_PASSES, _SLOTS_IN_ALL_PASSES = 4, 100_000
_SLOTS_IN_A_PART = 1000
# A price's first step, and what multiplies the step after it overshot or fell short.
_FIRST_STEP, _SHRINK, _GROW = 2.0, 0.5, 1.4
# Costs are rounded to this many parts of a unit. An empty slot costs so many of the dearest offer.
_PRECISION, _EMPTY_SLOT = 50, 8


class _Effort(NamedTuple):
    most_passes: int
    largest_price: float
    #: The bias that is small enough to stop at.
    tolerance: float


_USUAL = _Effort(most_passes=12, largest_price=10.0, tolerance=0.005)
# Here a price can outweigh a screen.
_MEANS_FIRST = _Effort(most_passes=60, largest_price=40.0, tolerance=0.08)


def choose(
    slots: np.ndarray,
    strings: np.ndarray,
    costs: np.ndarray,
    errors: np.ndarray,
    *,
    means_first: bool = False,
) -> np.ndarray:
    """Which offers to take: at most one for each slot, and at most one of each string.

    Offer ``i`` would put ``strings[i]`` into ``slots[i]`` (both are numbers). As many slots as
    possible are filled, at the least cost, and ``unbiased``.
    """
    slots, strings = _renumbered(slots), _renumbered(strings)
    parts = [
        (offers, _renumbered(slots[offers]), _renumbered(strings[offers]))
        for offers in _parts(slots, strings)
    ]

    def solve(priced: np.ndarray) -> np.ndarray:
        taken = [
            offers[_cheapest(priced[offers], own_slots, own_strings)]
            for offers, own_slots, own_strings in parts
        ]
        return np.concatenate(taken)

    return unbiased(solve, costs, errors, slots.max() + 1, means_first=means_first)


def unbiased(
    solve: Callable[[np.ndarray], np.ndarray],
    costs: np.ndarray,
    errors: np.ndarray,
    n_slots: int,
    *,
    means_first: bool = False,
) -> np.ndarray:
    """The offers that ``solve`` takes. Each column of ``errors`` should average 0 over them, so it
    is given a price (a Lagrange multiplier), which rises until it does or the price is too high."""
    effort = _MEANS_FIRST if means_first else _USUAL
    prices = np.zeros(errors.shape[1])
    steps, last_bias = np.full(len(prices), _FIRST_STEP), np.zeros(len(prices))
    best, least_bias = np.empty(0, dtype=int), np.inf
    for _ in range(np.clip(_SLOTS_IN_ALL_PASSES // n_slots, _FEWEST_PASSES, effort.most_passes)):
        taken = solve(costs + errors @ prices)
        bias = errors[taken].mean(axis=0)
        if bias @ bias < least_bias:
            best, least_bias = taken, bias @ bias
        if (np.abs(bias) < effort.tolerance).all():
            break
        steps *= np.where(bias * last_bias < 0, _SHRINK, _GROW)
        prices = np.clip(prices + steps * bias, -effort.largest_price, effort.largest_price)
        last_bias = bias
    return best


def _renumbered(numbers: np.ndarray) -> np.ndarray:
    return np.unique(numbers, return_inverse=True)[1].astype(np.int32)  # As the solver wants.


def _parts(slots: np.ndarray, strings: np.ndarray) -> list[np.ndarray]:
    """Groups of offers that share no slot or string. The solver's time grows with size squared."""
    rows = slots.max() + 1
    size = rows + strings.max() + 1
    links = coo_array((np.ones(len(slots), dtype=bool), (slots, rows + strings)), (size, size))
    labels = connected_components(links, directed=False)[1][:rows]
    part = (np.cumsum(np.bincount(labels)) // _SLOTS_IN_A_PART)[labels[slots]]
    return [np.flatnonzero(part == number) for number in np.unique(part)]


def _cheapest(costs: np.ndarray, slots: np.ndarray, strings: np.ndarray) -> np.ndarray:
    rows, columns = slots.max() + 1, strings.max() + 1
    # The solver needs weights above zero, and can loop for ever on fractions that almost tie.
    weights = np.round(_PRECISION * (costs - costs.min())) + 1
    # Each slot also has a string of its own, at a price that stands for leaving it empty.
    empty = np.arange(rows, dtype=np.int32)
    graph = coo_array(
        (
            np.append(weights, np.full(rows, _EMPTY_SLOT * weights.max())),
            (np.append(slots, empty), np.append(strings, columns + empty)),
        )
    ).tocsr()
    order, chosen = min_weight_full_bipartite_matching(graph)
    return np.flatnonzero(chosen[np.argsort(order)][slots] == strings)
