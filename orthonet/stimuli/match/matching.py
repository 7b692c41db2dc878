"""Searching for each word's best candidates."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np

from orthonet.core import Progress
from orthonet.lexicon.neighbours import NEAREST
from orthonet.lexicon.one_edit import shared_index
from orthonet.measures.registry import MEASURES, Columns, Measurer
from orthonet.stimuli.match.candidates import ORDERS, Candidates, Request
from orthonet.stimuli.match.choosing import PLACE_STEP, choose_for_all
from orthonet.stimuli.match.search import LOOKALIKE, QUICK, TWIN, Goal, Search, distance
from orthonet.stimuli.match.templates import Templates
from orthonet.stimuli.screens.lookalikes import stands_out
from orthonet.stimuli.taken import Taken

_CLOSE_ENOUGH = 10.0
_ROUNDS_TO_IMPROVE, _ROUNDS_TO_PART, _ROUNDS_TO_FILL = 3, 6, 9
_FIRST_BATCH, _BATCH = 50, 250
# A condition's means may miss by this many of a measure's steps before the search goes on.
_TOP_UPS, _CELL_MISS = 2, 0.4


class Matcher:
    """Finds pseudowords for words. Each result is a ``Search``, with its ``chosen`` best first."""

    def __init__(
        self,
        goal: Goal,
        templates: Templates,
        candidates: Candidates,
        measurer: Measurer,
        taken: Taken,
    ) -> None:
        self._goal = goal
        self._templates = templates
        self._candidates = candidates
        self._measurer = measurer
        self._taken = taken
        self._alphabet = measurer.lexicon.alphabet
        self._neighbours = shared_index(frozenset(self._alphabet.pack_all(measurer.lexicon.words)))
        self._enough = 40 + 4 * goal.per_word if goal.spread else 14 + 3 * goal.per_word // 2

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
        if served := [search for search in searches if search.strings]:
            choose_for_all(served, self._goal, self._taken)
            for _ in range(_TOP_UPS):
                if not self._top_up(served):
                    break
                choose_for_all(served, self._goal, self._taken)
        return searches

    def replace(self, searches: Sequence[Search], struck: Collection[str]) -> list[str]:
        """Put others in the places of the struck pseudowords, and give a note on them."""
        by_word, spread = {it.request.word: it for it in searches}, self._goal.spread

        def another(string: str, word: str) -> str:
            search = by_word[word]
            place = [search.strings[it] for it in search.chosen].index(string)
            old, round_ = search.chosen.pop(place), 1
            while True:
                costs = search.costs
                if spread:
                    values = search.values[spread]
                    costs = (
                        costs + ((values - values[old]) / (np.ptp(values) or 1) / PLACE_STEP) ** 2
                    )
                best, cost = self._best(search, costs, 1)
                if (round_ := round_ + 1) > _ROUNDS_TO_FILL or (
                    best and (cost < TWIN or round_ > _ROUNDS_TO_PART)
                ):
                    break
                search.request.seen.update(search.strings)
                self._round([search], round_)
            search.chosen[place:place] = best
            for index in best:
                self._taken.add(search.strings[index], word)
            return search.strings[best[0]] if best else ""

        return self._taken.strike(struck, another)

    def _top_up(self, searches: Sequence[Search]) -> bool:
        """Where a condition's means miss, look for candidates that miss the other way."""
        cells, moved = defaultdict(list), []
        for search in (it for it in searches if it.chosen and self._goal.cells):
            cells[self._goal.cells[search.request.word]].append(search)
        for own in cells.values():
            gaps = {
                name: np.mean([it.values[name][it.chosen].mean() - it.targets[name] for it in own])
                for name in ("old20", "n")
            }
            if any(abs(gap) > _CELL_MISS * MEASURES[name].step for name, gap in gaps.items()):
                for search in own:
                    moved.append((search, search.targets))
                    search.aim({it: max(search.targets[it] - gap, 0) for it, gap in gaps.items()})
                    search.request.seen.update(search.strings)
                    search.request.tier = max(search.request.tier, 1)
        for round_ in (_ROUNDS_TO_PART, _ROUNDS_TO_FILL) if moved else ():
            self._round([search for search, _ in moved], round_, effort=6)
        for search, targets in moved:
            search.aim(targets)
        return bool(moved)

    def _start(self, word: str, own: dict[str, float]) -> Search:
        goal = self._goal
        aim = {
            name: float(np.clip(own[name], *goal.ranges.get(name, (-np.inf, np.inf))))
            for name in own
        }
        limits = goal.limits(own)
        spans = [limits.pop(key) for key in list(limits) if key[1] == "syllables"]
        if "syllables" not in goal.within:
            spans.append((aim["syllables"], aim["syllables"]))
        syllables = max(low for low, _ in spans), min(high for _, high in spans)
        request = Request(word, self._templates(word), syllables, tier=int(bool(goal.spread)))
        return Search(request, limits, {name: aim[name] for name in goal.matched})

    def _search(self, searches: list[Search]) -> None:
        """Rounds of drawing and measuring. Each leans towards the best candidates of the last."""
        for round_ in range(1, _ROUNDS_TO_FILL + 1):
            found = zip(searches, self._round(searches, round_), strict=True)
            searches = [it for it, new in found if not self._finish(it, round_, exhausted=not new)]

    def _round(self, searches: list[Search], round_: int, effort: int = 1) -> list[int]:
        """Add to each search's candidates, and give how many were measured."""
        slow = [name for name in self._goal.measures if name not in QUICK]
        offers = [self._shortlist(search, round_, effort) for search in searches]
        offered = [string for strings, _ in offers for string in strings]
        measured = self._taken.screen.measured(self._measurer, offered, slow)
        start = 0
        for search, (strings, quick) in zip(searches, offers, strict=True):
            end = start + len(strings)
            self._add(search, strings, quick | {n: measured[n][start:end] for n in measured})
            start = end
        return [len(strings) for strings, _ in offers]

    def _shortlist(self, search: Search, round_: int, effort: int) -> tuple[list[str], Columns]:
        """The candidates that are worth the slow measures."""
        request = search.request
        like = [] if self._goal.spread else [string for _, string in search.nearest]
        strings = self._candidates.draw(request, effort * (500 + 20 * self._enough), like)
        if round_ > _ROUNDS_TO_IMPROVE:
            strings = [string for string in strings if string not in self._taken]
        quick = self._measurer(strings, QUICK)
        quick["other_ending"] = self._candidates.end_otherwise(request, strings)
        fits = np.flatnonzero(search.fits(quick, len(strings))[0])
        costs = search.cost(quick) + (self._forecast(search, strings) if strings else 0)
        # The first round's poor candidates are there to fall back on, if it found enough.
        if len(search.strings) > 2 * self._goal.per_word and not self._goal.spread:
            fits = fits[costs[fits] < self._best(search, search.costs, self._goal.per_word)[1]]
        order = fits[np.argsort(np.maximum(costs[fits], 1), kind="stable")]
        # The first round's twins are there to fall back on, and the last rounds take any.
        apart = self._taken if self._taken.avoids_twins and 1 < round_ <= _ROUNDS_TO_PART else None
        usable = self._candidates.usable(request, [strings[index] for index in order], apart)
        kept = order[list(islice(usable, self._enough))]
        return [strings[index] for index in kept], {name: it[kept] for name, it in quick.items()}

    def _forecast(self, search: Search, strings: list[str]) -> np.ndarray:
        """What the slow measures are sure to cost."""
        n, crowd = self._neighbours.count_edits(list(self._alphabet.pack_all(strings)))
        least = 2 - np.minimum(crowd, NEAREST) / NEAREST
        # Short strings have plenty of words at two edits, so their OLD20 is the least it can be.
        short = len(search.request.word) < 5
        old20 = least if short else np.maximum(least, search.targets["old20"])
        costs = distance({"n": n, "old20": old20}, search.targets)
        if "lookalike" in self._taken.screen.names:
            costs += LOOKALIKE * stands_out(len(search.request.word), 1, crowd)
        return costs

    def _add(self, search: Search, strings: list[str], values: Columns) -> None:
        slow = {name: column for name, column in values.items() if name not in QUICK}
        fits, miss = search.fits(slow, len(strings))
        costs = search.cost(values) + LOOKALIKE * values["lookalike"] + 2 * search.request.tier**2
        search.nearest = sorted([*search.nearest, *zip(costs + 4 * miss, strings, strict=True)])[
            :10
        ]
        search.strings += [string for string, fit in zip(strings, fits, strict=True) if fit]
        search.costs = np.append(search.costs, costs[fits])
        for name, column in values.items():
            search.values[name] = np.append(search.values.get(name, column[:0]), column[fits])
        few_good = (search.costs < LOOKALIKE / 2).sum() < self._goal.per_word
        scarce = len(strings) < self._enough / 3 and len(search.strings) < 2 * self._enough
        if (few_good and not search.request.tier) or (scarce and (few_good or self._goal.spread)):
            search.request.tier = min(search.request.tier + 1, len(ORDERS) - 1)

    def _finish(self, search: Search, round_: int, *, exhausted: bool) -> bool:
        """Whether to stop. If so the word claims its best, so that others look for more."""
        wanted = self._goal.per_word
        best, worst = self._best(search, search.costs, wanted)
        if len(best) < wanted:
            parted = not self._taken.avoids_twins or round_ > _ROUNDS_TO_PART
            hopeless = round_ > len(ORDERS) and ((exhausted and parted) or not search.strings)
            stop = hopeless or round_ == _ROUNDS_TO_FILL
        elif worst >= TWIN and self._taken.avoids_twins:
            stop = round_ >= _ROUNDS_TO_PART
        elif self._goal.spread:
            stop = round_ >= 2
        else:
            stop = round_ >= _ROUNDS_TO_IMPROVE or worst <= _CLOSE_ENOUGH
        if stop:
            for index in best:
                self._taken.add(search.strings[index], search.request.word)
            search.chosen = best
            search.request.seen.clear()
        return stop

    def _best(self, search: Search, costs: np.ndarray, wanted: int) -> tuple[list[int], float]:
        """The cheapest free candidates, and what the last costs if there are enough."""
        word, taken = search.request.word, self._taken
        queue = sorted((cost, index, False) for index, cost in enumerate(costs.tolist()))
        best: list[int] = []
        cost = 0.0
        while queue and len(best) < wanted:
            cost, index, twin = heapq.heappop(queue)
            if (string := search.strings[index]) in taken:
                continue
            if not twin and taken.refuses(string, word):
                heapq.heappush(queue, (cost + TWIN, index, True))
            else:
                taken.add(string, word)
                best.append(index)
        for index in best:
            taken.remove(search.strings[index])
        return best, cost if len(best) == wanted else np.inf
