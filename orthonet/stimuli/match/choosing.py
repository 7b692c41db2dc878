"""Choosing among all the words' candidates, for the list as a whole."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise

import numpy as np
import pandas as pd

from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.measures.registry import MEASURES
from orthonet.stimuli import spreading
from orthonet.stimuli.assignment import choose, unbiased
from orthonet.stimuli.match.search import LOOKALIKE, TWIN, Goal, Search
from orthonet.stimuli.taken import Taken

PLACE_STEP = 0.04
"""In a spread, missing a slot's place by this share of the span is as bad as a measure's step."""
OLD20_GAP = 0.147
"""OLD20 gains weight, against the other measures and lookalikes, until it is this near the word's
on average."""
_WEIGHTS = (50, 120, 300, 800, 2000)


def choose_for_all(searches: Sequence[Search], goal: Goal, taken: Taken) -> None:
    """Improve on what each search has ``chosen`` for itself, which ``taken`` holds."""
    sizes = [len(search.strings) for search in searches]
    starts, owners = np.cumsum([0, *sizes]), np.repeat(np.arange(len(sizes)), sizes)
    numbers: dict[str, int] = {}
    strings = np.array([numbers.setdefault(x, len(numbers)) for s in searches for x in s.strings])
    errors = [
        np.concatenate([s.values[name] - s.targets[name] for s in searches])
        / (2 if name == "n" else MEASURES[name].step)
        for name in goal.matched
    ]
    targets, places = np.zeros((len(searches), goal.per_word)), np.zeros(len(strings))
    if goal.spread:
        targets, places, slopes = _spread(searches, goal, goal.spread, owners)
        errors += slopes
    offers, costs, claims = [], [], []
    for number, search in enumerate(searches):
        own = np.arange(starts[number], starts[number + 1])
        table = search.costs + ((places[own] - targets[number, :, None]) / PLACE_STEP) ** 2
        most = (60 if goal.cells else 15) + 4 * goal.per_word
        ranked = np.argsort(table, axis=1, kind="stable")[:, :most]
        # What the word claimed is always on offer, so it gets at least that many.
        for slot, row in enumerate(ranked):
            row = np.union1d(row, claim := search.chosen[slot : slot + 1]).astype(int)
            offers.append(own[row])
            costs.append(table[slot, row])
            claims.append(np.isin(row, claim))
        search.chosen = []
    slots = np.repeat(np.arange(len(offers)), list(map(len, offers)))
    offered, cost = np.concatenate(offers), np.concatenate(costs)
    alike = np.concatenate([s.values["lookalike"] for s in searches])[offered]
    near = [bool(taken.words_like(x, s.request.word)) for s in searches for x in s.strings]
    faults, cost = np.array([alike, np.array(near)[offered]]), cost - LOOKALIKE * alike
    # Beyond this a candidate is simply poor, and should not outweigh an empty slot.
    cost = np.minimum(cost, 2 * TWIN + np.sqrt(np.abs(cost)))
    error = np.array(errors).T[offered]
    gaps = np.abs(error[:, goal.matched.index("old20")]) * MEASURES["old20"].step
    cells = pd.factorize(np.array([goal.cells.get(it.request.word, "") for it in searches]))[0]
    if firm := bool(cells.any()):
        own_cell = np.eye(cells.max() + 1)[cells[owners[offered]]] * len(cells) / np.bincount(cells)
        error = (error[:, :, None] * own_cell[:, None]).reshape(len(error), -1)
    apart = None
    if taken.avoids_twins:
        apart = _apart(slots, strings[offered], list(numbers), np.concatenate(claims))

    def choice(weight: float) -> np.ndarray:
        twin = TWIN + weight
        priced = cost + (LOOKALIKE, twin) @ faults + weight * gaps
        if apart is None:
            return choose(slots, strings[offered], priced, error, firm)
        return unbiased(partial(apart, twin), priced, error, len(offers), firm)

    chosen = choice(0)
    if gaps[chosen].mean() > OLD20_GAP and (apart or faults.any()):
        closer = (it for it in map(choice, _WEIGHTS) if gaps[it].mean() <= OLD20_GAP)
        chosen = next(closer, chosen)
    cost += (LOOKALIKE, TWIN) @ faults
    for string in list(taken.items):
        taken.remove(string)
    for offer in offered[chosen[np.argsort(cost[chosen], kind="stable")]]:
        search = searches[owners[offer]]
        search.chosen.append(index := offer - starts[owners[offer]])
        taken.add(search.strings[index], search.request.word)


def _apart(
    slots: np.ndarray, strings: np.ndarray, spellings: list[str], claimed: np.ndarray
) -> Callable[[float, np.ndarray], np.ndarray]:
    """A solver with a price on twins. Each slot in turn takes its best offer, given the others'."""
    numbers = {spellings[number]: number for number in np.unique(strings).tolist()}
    index = NeighbourIndex(numbers)
    twins = cache(
        lambda it: np.array(
            [numbers[x] for x in index.neighbours(spellings[it], transpositions=True)], dtype=int
        )
    )
    edges = np.searchsorted(slots, np.arange(slots[-1] + 2))
    held = dict(zip(slots[claimed].tolist(), np.flatnonzero(claimed).tolist(), strict=True))
    used, crowd = np.zeros(len(spellings), dtype=bool), np.zeros(len(spellings))

    def mark(offer: int, sign: int) -> None:
        used[strings[offer]] = sign > 0
        crowd[twins(strings[offer])] += sign

    for offer in held.values():
        mark(offer, 1)

    def solve(twin: float, priced: np.ndarray) -> np.ndarray:
        for slot, (start, end) in enumerate(pairwise(edges)):
            if slot in held:
                mark(held[slot], -1)
            own = strings[start:end]
            total = np.where(used[own], np.inf, priced[start:end] + twin * crowd[own])
            if np.isfinite(total[best := total.argmin()]):
                held[slot] = start + best
                mark(held[slot], 1)
        return np.array(list(held.values()))

    return solve


def _spread(
    searches: Sequence[Search], goal: Goal, name: str, owners: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Each slot's and each candidate's place from 0 to 1, and the slopes to cancel."""
    values, old20 = (np.concatenate([s.values[n] for s in searches]) for n in (name, "old20"))
    own = np.array([(s.request.template.masks.shape[1], s.targets["old20"]) for s in searches])
    low, high = spreading.common_range(values, own[owners, 0], goal.ranges.get(name))
    places = (values - low) / max(high - low, 1e-9)
    # Steps of the golden ratio give similar words unlike places, even at one pseudoword each.
    rank = np.argsort(np.lexsort(own.T[::-1]))
    targets = np.arange(goal.per_word) + (0.5 + 0.618034 * rank[:, None]) % 1
    slopes = [
        3.5 * (places - 0.5) * (column - usual.mean()) / (usual.std() or 1)
        for column, usual in ((own[owners, 0], own[:, 0]), (old20, own[:, 1]))
    ]
    return targets / goal.per_word, places, slopes
