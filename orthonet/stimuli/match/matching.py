"""Searching for each word's best candidates, in rounds of drawing and measuring."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress, islice

import numpy as np

from orthonet.core import Progress
from orthonet.lexicon.neighbours import NEAREST
from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.measures.registry import Columns, Measurer
from orthonet.stimuli.match.candidates import ORDERS, Candidates, Request
from orthonet.stimuli.match.choosing import choose_for_all
from orthonet.stimuli.match.search import (
    LOOKALIKE_COST,
    PLACE_STEP,
    QUICK,
    TWIN_COST,
    Goal,
    Search,
    distance,
    step_within,
)
from orthonet.stimuli.match.templates import Templates
from orthonet.stimuli.screens.lookalikes import one_word_stands_out
from orthonet.stimuli.taken import Taken

# The last round in which a word looks for a spread's candidates, for closer ones, for ones that
# are no twins, and for any at all.
_ROUNDS_TO_SPREAD, _ROUNDS_TO_IMPROVE, _ROUNDS_TO_AVOID_TWINS, _ROUNDS_TO_FILL = 2, 3, 6, 9
# A word stops early if its worst pseudoword costs no more than the first of these. From the second,
# a long word gets so many more rounds, in which it measures so many times as many strings.
_CLOSE_ENOUGH, _FAR_OFF, _MORE_ROUNDS, _LATE_EFFORT = 16.0, 50.0, 2, 3
# Words are searched in batches. The first is small, so that a hopeless request fails soon.
_FIRST_BATCH, _BATCH = 50, 250
# A round draws this many strings, and so many more for each that is to be measured in full.
_DRAWS, _DRAWS_PER_MEASURED = 160, 16
# Draws lean towards this many of the best strings, among which missing a limit has this weight.
_N_NEAREST, _MISS_WEIGHT = 10, 4
# Strings from a chain of lower order read worse, and cost this times the square of the backoff.
_BACKOFF_COST = 2
# Shorter strings have plenty of words at two edits, so their OLD20 is the least it can be.
_SHORTEST_SPARSE = 5
# A word whose OLD20 is this or less has words one edit away, and gets dense strings too.
_DENSE_OLD20, _DENSE_PER_MEASURED = 1.9, 6
# A condition's means may miss by this many of a measure's steps before the search goes on. It then
# does so this often at most, with so many times the usual draws.
_CELL_TOLERANCE, _TOP_UPS, _TOP_UP_EFFORT = 0.4, 2, 3


class Matcher:
    """Finds pseudowords for words. Each result is a ``Search``, with its ``chosen`` best first."""

    def __init__(
        self,
        goal: Goal,
        templates: Templates,
        candidates: Candidates,
        measurer: Measurer,
        lexicon: NeighbourIndex,
        taken: Taken,
    ) -> None:
        self._goal = goal
        self._templates = templates
        self._candidates = candidates
        self._measurer = measurer
        self._taken = taken
        self._pack_all = measurer.lexicon.alphabet.pack_all
        self._lexicon = lexicon
        # How many of a word's candidates get the slow measures in a round. A spread needs more.
        self._n_measured = 40 + 4 * goal.per_word if goal.spread else 13 + goal.per_word

    def match(
        self, words: Sequence[str], values: Columns, random: np.random.Generator, progress: Progress
    ) -> list[Search]:
        """``values`` are the words' own measures. If a first sample of the words gets nothing
        at all, only that sample comes back."""
        searches = [
            self._start(word, {name: column[index] for name, column in values.items()})
            for index, word in enumerate(words)
        ]
        batches = np.split(random.permutation(len(words)), range(_FIRST_BATCH, len(words), _BATCH))
        done = 0
        for number, batch in enumerate(batches):
            self._search([searches[index] for index in batch])
            done += len(batch)
            progress("Matching", done, len(words))
            sample = [searches[index] for index in sorted(batch)]
            if number == 0 and _is_hopeless(sample):
                return sample
        if served := [search for search in searches if search.strings]:
            for _ in range(_TOP_UPS if self._goal.cells else 0):
                # This choice only shows which conditions need more candidates.
                choose_for_all(served, replace(self._goal, hides_pairs=False), self._taken)
                if not self._top_up(served):
                    break
            choose_for_all(served, self._goal, self._taken)
        return searches

    def replace(self, searches: Sequence[Search], struck: Collection[str]) -> list[str]:
        """Put others in the places of the struck pseudowords, and give notes on them."""
        by_word = {search.word: search for search in searches}
        return self._taken.replace(struck, lambda item, word: self._another(by_word[word], item))

    def _another(self, search: Search, struck: str) -> str:
        """The best free candidate, drawing more if there is none, in a pseudoword's place."""
        place = [search.strings[index] for index in search.chosen].index(struck)
        old = search.chosen.pop(place)
        best, cost = self._best(search, self._costs_in_place_of(search, old), 1)
        for round_ in range(2, _ROUNDS_TO_FILL + 1):
            if best and (cost < TWIN_COST or round_ > _ROUNDS_TO_AVOID_TWINS):
                break
            search.request.seen.update(search.strings)
            self._round([search], round_)
            best, cost = self._best(search, self._costs_in_place_of(search, old), 1)
        if not best:
            return ""
        search.chosen.insert(place, best[0])
        self._taken.add(search.strings[best[0]], search.word)
        return search.strings[best[0]]

    def _costs_in_place_of(self, search: Search, old: int) -> np.ndarray:
        """In a spread, a replacement must also be near the old candidate on that measure."""
        if not self._goal.spread:
            return search.costs
        values = search.values[self._goal.spread]
        gaps = (values - values[old]) / (np.ptp(values) or 1)
        return search.costs + (gaps / PLACE_STEP) ** 2

    def _top_up(self, searches: Sequence[Search]) -> bool:
        """Where a condition's means miss, look for candidates that miss the other way."""
        by_cell = defaultdict(list)
        for search in searches:
            if search.chosen:
                by_cell[self._goal.cells[search.word]].append(search)
        moved, true_targets = [], []
        for cell in by_cell.values():
            gaps = {name: _mean_gap(cell, name) for name in ("old20", "n")}
            if all(abs(gap) <= _tolerance(cell, name) for name, gap in gaps.items()):
                continue
            for search in cell:
                moved.append(search)
                true_targets.append(search.targets)
                search.aim({name: max(search.targets[name] - gap, 0) for name, gap in gaps.items()})
                search.request.seen.update(search.strings)
                search.request.backoff = max(search.request.backoff, 1)
        if not moved:
            return False
        for round_ in (_ROUNDS_TO_AVOID_TWINS, _ROUNDS_TO_FILL):
            self._round(moved, round_, _TOP_UP_EFFORT)
        for search, targets in zip(moved, true_targets, strict=True):
            search.aim(targets)
        return True

    def _start(self, word: str, own: dict[str, float]) -> Search:
        """A word aims at its ``own`` measures, or as near them as the user's ranges allow."""
        goal = self._goal
        targets = {
            name: float(np.clip(value, *goal.ranges.get(name, (-np.inf, np.inf))))
            for name, value in own.items()
        }
        # Syllables are counted while drawing, so their limits go to the request.
        limits = goal.limits(own)
        spans = [limits.pop((option, name)) for option, name in list(limits) if name == "syllables"]
        if "syllables" not in goal.within:
            spans.append((targets["syllables"], targets["syllables"]))
        syllables = max(low for low, _ in spans), min(high for _, high in spans)
        # A spread needs unlikely strings too, which the highest order does not give.
        request = Request(word, self._templates(word), syllables, backoff=1 if goal.spread else 0)
        return Search(request, limits, {name: targets[name] for name in goal.matched})

    def _search(self, searches: list[Search]) -> None:
        """Rounds of drawing and measuring. Each leans towards the best candidates of the last."""
        for round_ in range(1, _ROUNDS_TO_FILL + 1):
            unfinished = []
            for search, n_new in zip(searches, self._round(searches, round_), strict=True):
                best, worst_cost = self._best(search, search.costs, self._goal.per_word)
                if len(best) < self._goal.per_word and round_ >= _ROUNDS_TO_AVOID_TWINS:
                    # Other words have taken its candidates, so it must draw from further afield.
                    search.request.backoff = len(ORDERS) - 1
                if self._is_done(search, len(best), worst_cost, round_, exhausted=not n_new):
                    self._claim(search, best)
                else:
                    unfinished.append(search)
            searches = unfinished

    def _round(self, searches: list[Search], round_: int, effort: int = 1) -> list[int]:
        """Add to each search's candidates, and give how many were measured."""
        shortlists = [self._shortlist(search, round_, effort) for search in searches]
        every_string = [string for strings, _ in shortlists for string in strings]
        slow_names = [name for name in self._goal.measures if name not in QUICK]
        measured = self._taken.screen.measured(self._measurer, every_string, slow_names)
        start = 0
        for search, (strings, quick) in zip(searches, shortlists, strict=True):
            end = start + len(strings)
            slow = {name: column[start:end] for name, column in measured.items()}
            self._add(search, strings, quick, slow)
            self._back_off_if_short(search, len(strings))
            start = end
        return [len(strings) for strings, _ in shortlists]

    def _shortlist(self, search: Search, round_: int, effort: int) -> tuple[list[str], Columns]:
        """The candidates that are worth the slow measures, with their quick ones."""
        goal, request = self._goal, search.request
        best = [] if goal.spread else [string for _, string in search.nearest]
        count = effort * (_DRAWS + _DRAWS_PER_MEASURED * self._n_measured)
        strings = self._candidates.draw(request, count, best)
        if search.targets["old20"] <= _DENSE_OLD20:
            # A word that is still searching needs to look further down the list.
            n_dense = (
                effort * min(round_, _ROUNDS_TO_IMPROVE) * _DENSE_PER_MEASURED * self._n_measured
            )
            dense = self._candidates.dense(request, n_dense, search.targets["n"])
            strings = list(dict.fromkeys([*strings, *dense]))
        if round_ > _ROUNDS_TO_IMPROVE:
            strings = [string for string in strings if string not in self._taken]
        quick = self._measurer(strings, QUICK)
        quick["other_suffix"] = self._candidates.suffix_differs(search.word, strings)
        quick["letters_of_a_word"] = self._candidates.letters_of_a_word(strings)
        within_limits, _ = search.fits(quick, len(strings))
        rows = np.flatnonzero(within_limits)
        costs = search.cost(quick)
        # A word that has enough candidates to fall back on needs only better ones.
        worst_cost = np.inf
        if len(search.strings) > 2 * goal.per_word and not goal.spread:
            _, worst_cost = self._best(search, search.costs, goal.per_word)
        rows = rows[costs[rows] < worst_cost]
        # A condition whose means miss may need lookalikes, which alone have just a few neighbours.
        hopeful = [strings[row] for row in rows]
        costs[rows] += self._forecast(search, hopeful, any_lookalikes=effort > 1)
        rows = rows[costs[rows] < worst_cost]
        # Costs below 1 are all as good, and keep the order of the draw.
        rows = rows[np.argsort(np.maximum(costs[rows], 1), kind="stable")]
        # The first round's twins are there to fall back on, and the last rounds take any.
        avoid_twins = self._taken.avoids_twins and 1 < round_ <= _ROUNDS_TO_AVOID_TWINS
        ranked = [strings[row] for row in rows]
        usable = self._candidates.usable(request, ranked, self._taken if avoid_twins else None)
        # No forecast tells an OLD20 of 2 from one of 2.5, so a long word measures more in the end.
        is_late = round_ > _ROUNDS_TO_IMPROVE and len(search.word) > _SHORTEST_SPARSE
        n_measured = self._n_measured * (_LATE_EFFORT if is_late else 1)
        kept = rows[list(islice(usable, n_measured))]
        return [strings[row] for row in kept], {name: quick[name][kept] for name in quick}

    def _forecast(self, search: Search, strings: list[str], any_lookalikes: bool) -> np.ndarray:
        """What the slow measures should cost at least, from the words that are one edit away."""
        if not strings:
            return np.empty(0)
        n, n_one_edit = self._lexicon.count_edits(list(self._pack_all(strings)))
        # At best, the rest of a string's 20 nearest words are two edits away.
        old20 = 2 - np.minimum(n_one_edit, NEAREST) / NEAREST
        if len(search.word) >= _SHORTEST_SPARSE:
            old20 = np.maximum(old20, search.targets["old20"])
        costs = distance({"n": n, "old20": old20}, search.targets)
        if "lookalike" in self._taken.screen.names and not any_lookalikes:
            costs += LOOKALIKE_COST * one_word_stands_out(len(search.word), 1, n_one_edit)
        return costs

    def _add(self, search: Search, strings: list[str], quick: Columns, slow: Columns) -> None:
        """Keep the measured strings that are within the limits."""
        values = quick | slow
        fits, miss = search.fits(slow, len(strings))
        costs = search.cost(values) + LOOKALIKE_COST * values["lookalike"]
        costs += _BACKOFF_COST * search.request.backoff**2
        nearest = [*search.nearest, *zip(costs + _MISS_WEIGHT * miss, strings, strict=True)]
        search.nearest = sorted(nearest)[:_N_NEAREST]
        search.strings += compress(strings, fits)
        search.costs = np.append(search.costs, costs[fits])
        for name, column in values.items():
            search.values[name] = np.append(search.values.get(name, column[:0]), column[fits])

    def _back_off_if_short(self, search: Search, n_new: int) -> None:
        """Go on to a chain of lower order, if this one gives too few good strings."""
        request = search.request
        few_are_good = (search.costs < LOOKALIKE_COST / 2).sum() < self._goal.per_word
        runs_dry = n_new < self._n_measured / 3 and len(search.strings) < 2 * self._n_measured
        wants_more = few_are_good or self._goal.spread
        if (few_are_good and request.backoff == 0) or (runs_dry and wants_more):
            request.backoff = min(request.backoff + 1, len(ORDERS) - 1)

    def _is_done(
        self, search: Search, n_found: int, worst_cost: float, round_: int, *, exhausted: bool
    ) -> bool:
        """Whether a word should stop. It is ``exhausted`` if the round gave it nothing new."""
        if n_found < self._goal.per_word:
            takes_twins = not self._taken.avoids_twins or round_ > _ROUNDS_TO_AVOID_TWINS
            finds_nothing = (exhausted and takes_twins) or not search.strings
            return (finds_nothing and round_ > len(ORDERS)) or round_ == _ROUNDS_TO_FILL
        if worst_cost >= TWIN_COST and self._taken.avoids_twins:
            return round_ >= _ROUNDS_TO_AVOID_TWINS
        if self._goal.spread:
            return round_ >= _ROUNDS_TO_SPREAD
        is_far_off = worst_cost >= _FAR_OFF and len(search.word) > _SHORTEST_SPARSE
        last_round = _ROUNDS_TO_IMPROVE + (_MORE_ROUNDS if is_far_off else 0)
        return round_ >= last_round or worst_cost <= _CLOSE_ENOUGH

    def _claim(self, search: Search, best: list[int]) -> None:
        """A word that stops takes its best, so that the others look for more."""
        for index in best:
            self._taken.add(search.strings[index], search.word)
        search.chosen = best
        search.request.seen.clear()

    def _best(self, search: Search, costs: np.ndarray, wanted: int) -> tuple[list[int], float]:
        """The cheapest free candidates, and what the last costs if there are enough."""
        taken = self._taken
        queue = sorted((cost, index, False) for index, cost in enumerate(costs.tolist()))
        best: list[int] = []
        cost = 0.0
        while queue and len(best) < wanted:
            cost, index, is_twin = heapq.heappop(queue)
            string = search.strings[index]
            if string in taken:
                continue
            if not is_twin and taken.refuses(string, search.word):
                heapq.heappush(queue, (cost + TWIN_COST, index, True))
            else:
                # It is held for the moment, so that its own twins are known as such.
                taken.add(string, search.word)
                best.append(index)
        for index in best:
            taken.remove(search.strings[index])
        return best, cost if len(best) == wanted else np.inf


def _is_hopeless(sample: Sequence[Search]) -> bool:
    """A word of a length that the pattern does not fit says nothing about the others."""
    n_fitting = sum(len(search.request.template.masks) > 0 for search in sample)
    return n_fitting >= len(sample) / 2 and not any(search.strings for search in sample)


def _tolerance(searches: Sequence[Search], name: str) -> float:
    """How far a condition's mean may miss."""
    targets = np.array([search.targets[name] for search in searches])
    return _CELL_TOLERANCE * step_within(name, targets)


def _mean_gap(searches: Sequence[Search], name: str) -> float:
    """How far the chosen pseudowords lie above their targets on a measure, on average."""
    gaps = [search.values[name][search.chosen].mean() - search.targets[name] for search in searches]
    return float(np.mean(gaps))
