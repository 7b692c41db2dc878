"""A set of nonwords that covers one measure evenly while length and OLD20 stay level."""

from collections.abc import Mapping

import numpy as np

from orthonet.stimuli.limits import Bounds

# The span leaves out this share of the strings at each end, where too few are left to choose from.
_TAIL = 0.03
# A length with a smaller share of the strings would narrow the span for all the others.
_RARE_LENGTH = 0.05
# Neighbouring steps want the same strings, so each is offered enough to give way.
_FEWEST_OFFERS, _MOST_OFFERS = 60, 400
SPAN_STEP, OLD20_STEP = 0.05, 0.3
"""Misses that are equally bad: this share of the span, and this much OLD20."""
# An even spread from 0 to 1 has an SD of about 1 / 3.5.
_PLACES_PER_SD = 3.5


def common_range(values: np.ndarray, lengths: np.ndarray, asked: Bounds | None) -> Bounds:
    """The span of values that strings of every length reach. An end that was asked for wins."""
    sizes, counts = np.unique(lengths, return_counts=True)
    usual = sizes[counts >= min(counts.max(), _RARE_LENGTH * len(lengths))]
    ends = np.array([np.quantile(values[lengths == size], [_TAIL, 1 - _TAIL]) for size in usual])
    low, high = ends[:, 0].max(), ends[:, 1].min()
    if low >= high:
        low, high = ends.mean(axis=0)
    if asked is not None:
        low, high = np.where(np.isfinite(asked), asked, (low, high))
    return float(low), float(high)


def places_in(values: np.ndarray, span: Bounds) -> np.ndarray:
    """Where values lie, with 0 for the low end of the span and 1 for the high end."""
    low, high = span
    return (values - low) / max(high - low, 1e-9)


def trend(places: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """Terms whose mean is 0 if the deviations are uncorrelated with evenly spread places."""
    return _PLACES_PER_SD * (places - 0.5) * deviations


def spread_evenly(
    values: np.ndarray,
    old20: np.ndarray,
    lengths: np.ndarray,
    wanted: Mapping[int, int],
    span: Bounds,
) -> np.ndarray:
    """The indices of ``wanted[length]`` strings of each length, at even steps over the span."""
    # SciPy's solver is slow to import, and most sets of nonwords are not spread.
    from orthonet.stimuli.assignment import choose

    places = places_in(values, span)
    offers: list[tuple[np.ndarray, ...]] = []
    for length, count in wanted.items():
        pool = np.flatnonzero(lengths == length)
        if not len(pool):
            continue
        old20_errors = (old20[pool] - np.median(old20[pool])) / OLD20_STEP
        n_offers = min(np.clip(count, _FEWEST_OFFERS, _MOST_OFFERS), len(pool))
        n_slots = min(count, len(pool))
        for wanted_place in (np.arange(n_slots) + 0.5) / n_slots:
            cost = ((places[pool] - wanted_place) / SPAN_STEP) ** 2 + old20_errors**2
            cheapest = np.argpartition(cost, n_offers - 1)[:n_offers]
            slot = np.full(n_offers, len(offers))
            terms = trend(places[pool[cheapest]], old20_errors[cheapest])
            offers.append((slot, pool[cheapest], cost[cheapest], terms))
    slots, strings, costs, trends = map(np.concatenate, zip(*offers, strict=True))
    return np.sort(strings[choose(slots, strings, costs, trends[:, None])])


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
