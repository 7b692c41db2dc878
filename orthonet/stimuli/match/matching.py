"""Searching for each word's best candidates, and choosing among them for the whole list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from orthonet.core import Progress
from orthonet.measures.registry import MEASURES, Columns, Measurer
from orthonet.stimuli import spreading
from orthonet.stimuli.assignment import choose
from orthonet.stimuli.limits import Bounds, between
from orthonet.stimuli.match.candidates import ORDERS, Candidates, Request
from orthonet.stimuli.match.templates import Templates

_ALWAYS = ("syllables", "old20", "n", "ngram", "bigram")
_QUICK = ("ngram", "bigram")
_OTHER_ENDING = 5.0
_CLOSE_ENOUGH = 4.0
_ROUNDS_TO_IMPROVE, _ROUNDS_TO_FILL = 3, 9
_FIRST_BATCH, _BATCH = 50, 250


@dataclass(frozen=True)
class Goal:
    """What is asked of the pseudowords, besides their form."""

    per_word: int
    ranges: Mapping[str, Bounds]
    within: Mapping[str, float]
    spread: str | None

    @property
    def measures(self) -> list[str]:
        """Every measure that the result reports."""
        named = {*self.ranges, *self.within, self.spread}
        return [*_ALWAYS, *(name for name in MEASURES if name in named and name not in _ALWAYS)]

    @property
    def matched(self) -> list[str]:
        """The measures to bring close to the word's. Letter statistics would undo a choice by P."""
        by_model = self.spread or any(MEASURES[name].learned for name in self.ranges)
        names = ["old20", "n", *(() if by_model else _QUICK), *self.within]
        return [name for name in dict.fromkeys(names) if name not in ("syllables", self.spread)]


@dataclass
class Search:
    """A word's measures, the limits and targets that follow from them, and its candidates."""

    request: Request
    #: By the option that set them, and the measure.
    limits: dict[tuple[str, str], Bounds]
    targets: dict[str, float]
    strings: list[str] = field(default_factory=list)
    values: Columns = field(default_factory=dict)
    costs: np.ndarray = field(default_factory=lambda: np.empty(0))
    nearest: list[tuple[float, str]] = field(default_factory=list)
    chosen: list[int] = field(default_factory=list)

    def cost(self, values: Columns) -> np.ndarray:
        """How far candidates are from the targets, on the measures in ``values``."""
        total = _OTHER_ENDING * values["other_ending"]
        for name in (name for name in self.targets if name in values):
            scale = np.sqrt if name == "n" else np.asarray
            total += ((scale(values[name]) - scale(self.targets[name])) / MEASURES[name].step) ** 2
        return total

    def fits(self, values: Columns, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Which candidates are within the limits, and by how much the others miss."""
        fits, miss = np.ones(count, dtype=bool), np.zeros(count)
        for (option, name), bounds in self.limits.items():
            if name in values:
                fits[fits] = self.request.passes(
                    (option, name), between(values[name][fits], bounds)
                )
                miss += ((values[name] - np.clip(values[name], *bounds)) / MEASURES[name].step) ** 2
        return fits, miss


class Matcher:
    """Finds pseudowords for words. Each result is a ``Search``, with its ``chosen`` best first."""

    def __init__(
        self, goal: Goal, templates: Templates, candidates: Candidates, measurer: Measurer
    ) -> None:
        self._goal = goal
        self._templates = templates
        self._candidates = candidates
        self._measurer = measurer
        self._claimed: set[str] = set()
        self._enough = (20 + 2 * goal.per_word) * (2 if goal.spread else 1)

    def match(
        self, words: Sequence[str], values: Columns, random: np.random.Generator, progress: Progress
    ) -> list[Search]:
        """``values`` are the words' own measures. If a first sample of the words gets nothing
        at all, only that sample comes back."""
        searches = [
            self._start(word, {name: column[index] for name, column in values.items()})
            for index, word in enumerate(words)
        ]
        order = random.permutation(len(words))
        done = 0
        for batch in np.split(order, range(_FIRST_BATCH, len(words), _BATCH)):
            self._search([searches[index] for index in batch])
            done += len(batch)
            progress("Matching", done, len(words))
            tried = [searches[index] for index in sorted(batch)]
            # A word of a length that the pattern does not fit says nothing about the others.
            telling = sum(len(search.request.template.masks) > 0 for search in tried)
            if done == len(batch) <= 2 * telling and not any(s.strings for s in tried):
                return tried
        self._choose([search for search in searches if search.strings])
        return searches

    def _start(self, word: str, own: dict[str, float]) -> Search:
        goal = self._goal
        aim = {
            name: float(np.clip(own[name], *goal.ranges.get(name, (-np.inf, np.inf))))
            for name in own
        }
        limits = {("ranges", name): bounds for name, bounds in goal.ranges.items()}
        for name, distance in goal.within.items():
            limits["within", name] = (own[name] - distance, own[name] + distance)
        spans = [limits.pop(key) for key in list(limits) if key[1] == "syllables"]
        if "syllables" not in goal.within:
            spans.append((aim["syllables"], aim["syllables"]))
        syllables = max(low for low, _ in spans), min(high for _, high in spans)
        request = Request(word, self._templates(word), syllables, tier=int(bool(goal.spread)))
        return Search(request, limits, {name: aim[name] for name in goal.matched})

    def _search(self, searches: list[Search]) -> None:
        """Rounds of drawing and measuring. Each leans towards the best candidates of the last."""
        slow = [name for name in self._goal.measures if name not in _QUICK]
        for round_ in range(1, _ROUNDS_TO_FILL + 1):
            offers = [self._shortlist(search, round_) for search in searches]
            measured = self._measurer([string for strings, _ in offers for string in strings], slow)
            start, unfinished = 0, []
            for search, (strings, quick) in zip(searches, offers, strict=True):
                end = start + len(strings)
                self._add(search, strings, quick | {n: measured[n][start:end] for n in slow})
                start = end
                if not self._finish(search, round_, exhausted=not strings):
                    unfinished.append(search)
            searches = unfinished

    def _shortlist(self, search: Search, round_: int) -> tuple[list[str], Columns]:
        """The candidates that are worth the slow measures."""
        request = search.request
        like = [] if self._goal.spread else [string for _, string in search.nearest]
        strings = self._candidates.draw(request, 600 + 10 * self._enough, like)
        if round_ > _ROUNDS_TO_IMPROVE:
            strings = [string for string in strings if string not in self._claimed]
        quick = self._measurer(strings, _QUICK)
        quick["other_ending"] = self._candidates.end_otherwise(request, strings)
        fits = np.flatnonzero(search.fits(quick, len(strings))[0])
        order = fits[np.argsort(np.maximum(search.cost(quick)[fits], 1), kind="stable")]
        usable = self._candidates.usable(request, [strings[index] for index in order])
        kept = order[list(islice(usable, self._enough))]
        return [strings[index] for index in kept], {name: it[kept] for name, it in quick.items()}

    def _add(self, search: Search, strings: list[str], values: Columns) -> None:
        slow = {name: column for name, column in values.items() if name not in _QUICK}
        fits, miss = search.fits(slow, len(strings))
        costs = search.cost(values) + 2 * search.request.tier**2
        search.nearest = sorted([*search.nearest, *zip(costs + 4 * miss, strings, strict=True)])[
            :10
        ]
        search.strings += [string for string, fit in zip(strings, fits, strict=True) if fit]
        search.costs = np.append(search.costs, costs[fits])
        for name, column in values.items():
            search.values[name] = np.append(search.values.get(name, column[:0]), column[fits])
        if len(strings) < self._enough / 3:
            search.request.tier = min(search.request.tier + 1, len(ORDERS) - 1)

    def _finish(self, search: Search, round_: int, *, exhausted: bool) -> bool:
        """Whether to stop. If so the word claims its best, so that others look for more."""
        wanted = self._goal.per_word
        ranked = (i for i in np.argsort(search.costs) if search.strings[i] not in self._claimed)
        best = list(islice(ranked, wanted))
        if len(best) < wanted:
            hopeless = round_ > len(ORDERS) and (exhausted or not search.strings)
            stop = hopeless or round_ == _ROUNDS_TO_FILL
        elif self._goal.spread:
            stop = round_ >= 2
        else:
            stop = round_ >= _ROUNDS_TO_IMPROVE or search.costs[best[-1]] <= _CLOSE_ENOUGH
        if stop:
            self._claimed.update(search.strings[index] for index in best)
            search.chosen = best
            search.request.seen.clear()
        return stop

    def _choose(self, searches: list[Search]) -> None:
        if not searches:
            return
        goal = self._goal
        sizes = [len(search.strings) for search in searches]
        starts, owners = np.cumsum([0, *sizes]), np.repeat(np.arange(len(sizes)), sizes)
        numbers: dict[str, int] = {}
        strings = np.array(
            [numbers.setdefault(x, len(numbers)) for s in searches for x in s.strings]
        )
        errors = [
            np.concatenate([s.values[name] - s.targets[name] for s in searches])
            / (2 if name == "n" else MEASURES[name].step)
            for name in goal.matched
        ]
        targets, places = np.zeros((len(searches), goal.per_word)), np.zeros(len(strings))
        if goal.spread:
            targets, places, slopes = self._spread(searches, goal.spread, owners)
            errors += slopes
        slots, offers, costs = [], [], []
        for number, search in enumerate(searches):
            own = np.arange(starts[number], starts[number + 1])
            table = search.costs + ((places[own] - targets[number, :, None]) / 0.04) ** 2
            ranked = np.argsort(table, axis=1, kind="stable")[:, : 15 + 2 * goal.per_word]
            # What the word claimed is always on offer, so it gets at least that many.
            for slot, row in enumerate(ranked):
                row = np.union1d(row, search.chosen[slot : slot + 1]).astype(int)
                slots.append(np.full(len(row), number * goal.per_word + slot))
                offers.append(own[row])
                costs.append(table[slot, row])
            search.chosen = []
        offered, cost = np.concatenate(offers), np.concatenate(costs)
        # Beyond this a candidate is simply poor, and should not outweigh an empty slot.
        cost = np.minimum(cost, 50 + np.sqrt(cost))
        taken = choose(np.concatenate(slots), strings[offered], cost, np.array(errors).T[offered])
        for offer in offered[taken[np.argsort(cost[taken], kind="stable")]]:
            searches[owners[offer]].chosen.append(offer - starts[owners[offer]])

    def _spread(
        self, searches: list[Search], name: str, owners: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
        """Each slot's and each candidate's place from 0 to 1, and the slopes to cancel."""
        values, old20 = (np.concatenate([s.values[n] for s in searches]) for n in (name, "old20"))
        own = np.array([(s.request.template.masks.shape[1], s.targets["old20"]) for s in searches])
        low, high = spreading.common_range(values, own[owners, 0], self._goal.ranges.get(name))
        places = (values - low) / max(high - low, 1e-9)
        # Steps of the golden ratio give similar words unlike places, even at one pseudoword each.
        rank = np.argsort(np.lexsort(own.T[::-1]))
        targets = np.arange(self._goal.per_word) + (0.5 + 0.618034 * rank[:, None]) % 1
        slopes = [
            3.5 * (places - 0.5) * (column - usual.mean()) / (usual.std() or 1)
            for column, usual in ((own[owners, 0], own[:, 0]), (old20, own[:, 1]))
        ]
        return targets / self._goal.per_word, places, slopes
