"""Dealing stimuli into counterbalanced lists, and ordering the trials of each."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

_Trial = TypeVar("_Trial")


def deal(sizes: Sequence[int], lists: int, random: Random) -> list[int]:
    """A list's number, from 0, for each item. Every list gets its share of each size."""
    order = sorted(random.sample(range(len(sizes)), len(sizes)), key=sizes.__getitem__)
    numbers = [0] * len(sizes)
    for turn, index in enumerate(order):
        numbers[index] = turn % lists
    return numbers


def can_mix(first: int, second: int, longest: int) -> bool:
    """Whether two kinds of trial can be ordered with no run of one kind above ``longest``."""
    return max(first, second) <= longest * (min(first, second) + 1)


def mix(
    first: Sequence[_Trial], second: Sequence[_Trial], longest: int, random: Random
) -> list[_Trial]:
    """Both kinds in a random order, in runs of at most ``longest``, given that they ``can_mix``."""
    piles = [random.sample(pile, len(pile)) for pile in (first, second)]
    trials: list[_Trial] = []
    last, run = 0, 0
    while any(piles):
        weights = []
        for kind in (0, 1):
            own, other = len(piles[kind]) - 1, len(piles[1 - kind])
            room = longest - (run + 1 if kind == last else 1)
            # What is left of each kind must still fit into the gaps that the other leaves.
            fits = room >= 0 and own <= room + longest * other and other <= longest * (own + 1)
            weights.append((own + 1) * fits)
        (kind,) = random.choices((0, 1), weights)
        trials.append(piles[kind].pop())
        last, run = kind, run + 1 if kind == last else 1
    return trials
