"""A set of nonwords that covers one measure evenly while length and OLD20 stay level."""

from collections.abc import Mapping

import numpy as np

from orthonet.stimuli.assignment import choose
from orthonet.stimuli.limits import Bounds

_TAIL = 0.03
_OFFERS = 60


def common_range(values: np.ndarray, lengths: np.ndarray, asked: Bounds | None) -> Bounds:
    """The span of values that strings of every length reach. An end that was asked for wins."""
    sizes, counts = np.unique(lengths, return_counts=True)
    # A length that has few strings would narrow the span for all the others.
    usual = sizes[counts >= min(counts.max(), 0.05 * len(lengths))]
    ends = np.array([np.quantile(values[lengths == size], [_TAIL, 1 - _TAIL]) for size in usual])
    low, high = ends[:, 0].max(), ends[:, 1].min()
    if low >= high:
        low, high = ends.mean(axis=0)
    if asked is not None:
        low, high = np.where(np.isfinite(asked), asked, (low, high))
    return float(low), float(high)


def steps(count: int) -> np.ndarray:
    """The middles of ``count`` equal parts of the span from 0 to 1."""
    return (np.arange(count) + 0.5) / max(count, 1)


def spread_evenly(
    values: np.ndarray,
    old20: np.ndarray,
    lengths: np.ndarray,
    wanted: Mapping[int, int],
    span: Bounds,
) -> np.ndarray:
    """The indices of ``wanted[length]`` strings of each length, at even steps over the span."""
    place = (values - span[0]) / max(span[1] - span[0], 1e-9)
    offers: list[tuple[np.ndarray, ...]] = []
    for length, count in wanted.items():
        pool = np.flatnonzero(lengths == length)
        if not len(pool):
            continue
        usual = np.median(old20[pool])
        # Neighbouring steps want the same strings, so each is offered enough to give way.
        size = max(_OFFERS, min(count, 400))
        for target in steps(min(count, len(pool))):
            error = (old20[pool] - usual) / 0.3
            cost = ((place[pool] - target) / 0.05) ** 2 + error**2
            near = np.argpartition(cost, min(size, len(pool)) - 1)[:size]
            slope = 3.5 * (place[pool[near]] - 0.5) * error[near]
            offers.append((np.full(len(near), len(offers)), pool[near], cost[near], slope))
    slots, strings, costs, slopes = map(np.concatenate, zip(*offers, strict=True))
    return np.sort(strings[choose(slots, strings, costs, slopes[:, None])])


def describe(name: str, values: np.ndarray, old20: np.ndarray, lengths: np.ndarray) -> str:
    """How even and how level a spread set came out."""
    fifths = ", ".join(map(str, np.histogram(values, 5)[0]))
    text = (
        f"{name} runs from {values.min():.2f} to {values.max():.2f}, with {fifths} in its fifths."
    )
    for other, column in (("length", lengths), ("OLD20", old20)):
        if len(values) > 2 and np.ptp(column) > 1e-9 and np.ptp(values) > 1e-9:
            text += f" With {other}, r = {np.corrcoef(values, column)[0, 1]:z.2f}."
    return text
