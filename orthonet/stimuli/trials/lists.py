"""Ordering trials without long runs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from random import Random
from typing import TypeVar

_Trial = TypeVar("_Trial")
# The search for an order gives up after so many passes, each with so many swaps for a trial.
_PASSES, _SWAPS = 60, 20


def can_mix(n_first: int, n_second: int, max_run: int) -> bool:
    """Whether two kinds of trial can be ordered with no run of one kind above ``max_run``."""
    return max(n_first, n_second) <= max_run * (min(n_first, n_second) + 1)


def mix(
    first: Sequence[_Trial], second: Sequence[_Trial], max_run: int, random: Random
) -> list[_Trial]:
    """Both kinds in a random order, in runs of at most ``max_run``, given that they ``can_mix``."""
    waiting = [random.sample(trials, len(trials)) for trials in (first, second)]
    ordered: list[_Trial] = []
    last_kind, run = 0, 0
    while any(waiting):
        weights = []
        for kind in (0, 1):
            same_left, other_left = len(waiting[kind]) - 1, len(waiting[1 - kind])
            room_in_run = max_run - (run + 1 if kind == last_kind else 1)
            # What is left of each kind must still fit into the gaps that the other leaves.
            same_fits = same_left <= room_in_run + max_run * other_left
            other_fits = other_left <= max_run * (same_left + 1)
            is_possible = room_in_run >= 0 and same_fits and other_fits
            weights.append(len(waiting[kind]) if is_possible else 0)
        (kind,) = random.choices((0, 1), weights)
        ordered.append(waiting[kind].pop())
        run = run + 1 if kind == last_kind else 1
        last_kind = kind
    return ordered


def break_runs(
    trials: list[_Trial],
    condition: Callable[[_Trial], str],
    group: Callable[[_Trial], object],
    max_run: int,
    random: Random,
) -> bool:
    """Swap trials within each ``group`` until no condition comes over ``max_run`` times in a row.

    False if that fails. A trial with no condition ends a run.
    """
    if len(trials) <= max_run:
        return True
    labels = list(map(condition, trials))
    members = defaultdict(list)
    for position, trial in enumerate(trials):
        members[group(trial)].append(position)

    def long_runs(positions: Iterable[int]) -> int:
        """How many windows of ``max_run`` + 1 trials around these have one condition."""
        starts = {start for last in positions for start in range(max(0, last - max_run), last + 1)}
        windows = (labels[start : start + max_run + 1] for start in starts)
        return sum(bool(window[0]) and window.count(window[0]) > max_run for window in windows)

    for _ in range(_PASSES):
        in_long_runs = [position for position in range(len(trials)) if long_runs([position])]
        if not in_long_runs:
            break
        for one in in_long_runs:
            for other in random.choices(members[group(trials[one])], k=_SWAPS):
                if not long_runs([one]):
                    break
                before = long_runs([one, other])
                labels[one], labels[other] = labels[other], labels[one]
                if long_runs([one, other]) > before:
                    labels[one], labels[other] = labels[other], labels[one]
                else:
                    trials[one], trials[other] = trials[other], trials[one]
    return all(len(list(run)) <= max_run for label, run in groupby(labels) if label)
