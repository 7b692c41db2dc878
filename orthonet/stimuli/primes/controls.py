"""Unrelated primes, which are like the related prime in all but its relation to the target."""

import operator
from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np
from rapidfuzz.distance import Levenshtein

from orthonet.lexicon.alphabet import without_accents
from orthonet.lexicon.morphology import SHORTEST_STEM
from orthonet.stimuli.primes.forms import Forms
from orthonet.stimuli.primes.kinds import overlap
from orthonet.stimuli.primes.vocabulary import Profile, Vocabulary
from orthonet.stimuli.screens.screen import Screen

# What each letter costs that a control shares with the target. Its ending may have to share some.
_SHARED_LETTER_COST, _SHARED_LETTER_COST_WITH_ENDING = 8, 1
# An overlap that is asked for counts this many times as much.
_OVERLAP_WEIGHT = 4
# A control makes up for the earlier ones' error in Zipf frequency by this much at most.
_LARGEST_CORRECTION = 0.15
# How many words are compared for a control, and how many random strings are tried after those.
_WORDS_COMPARED, _BASES_TRIED = 150, 60


class Controls:
    """No string of ``used`` is given, and each that is given joins them.

    A control has no letter in its place in the target, and does not begin with any target.
    It is more than one edit from the related prime.
    ``screen`` gives the screen for nonwords, which is slow to build.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        forms: Forms,
        screen: Callable[[], Screen],
        targets: Iterable[str],
        used: set[str],
    ) -> None:
        self._vocabulary, self._forms = vocabulary, forms
        self._split = vocabulary.corpus.alphabet.split
        self._targets = set(targets)
        self._screen, self._used = screen, used
        self._zipf_error = 0.0

    def word(self, target: str, profile: Profile) -> str | None:
        if profile.zipf is None:
            return self._first_unused(self._words(target, profile))
        correction = np.clip(self._zipf_error, -_LARGEST_CORRECTION, _LARGEST_CORRECTION)
        aimed = profile._replace(zipf=profile.zipf - correction)
        word = self._first_unused(self._words(target, aimed))
        if word is not None:
            self._zipf_error += self._vocabulary.zipfs[word] - profile.zipf
        return word

    def nonword(self, target: str, profile: Profile) -> str | None:
        """One letter from an unrelated word or, failing such a word, from a random string."""
        screen = self._screen()
        for word in self._words(target, profile._replace(zipf=None), may_be_used=True):
            if self._vocabulary.length(word) != profile.length:
                continue
            if found := self._first_unused(filter(screen, self._neighbours(word, target, profile))):
                return found
        for _ in range(_BASES_TRIED):
            base = self._forms.random_string(target, profile.length)
            strings = filter(screen.is_nonword, self._neighbours(base, target, profile))
            if found := self._first_unused(strings):
                return found
        return None

    def _neighbours(self, base: str, target: str, profile: Profile) -> list[str]:
        """The strings one letter from the base that keep its ending, and are no more related."""
        ending = profile.ending if base.endswith(profile.ending) else ""
        return [
            string
            for string in self._forms.word_like_neighbours(base)
            if string.endswith(ending)
            and _n_shared(string, target) <= _n_shared(base, target)
            and self._is_unrelated(string, target)
        ]

    def _words(self, target: str, profile: Profile, *, may_be_used: bool = False) -> list[str]:
        """The unrelated words that are most like the profile, the best first."""
        per_letter = _SHARED_LETTER_COST_WITH_ENDING if profile.ending else _SHARED_LETTER_COST
        unrelated = (
            (word, cost + per_letter * _overlap_gap(word, target, profile))
            for cost, word in self._vocabulary.ranked(profile)
            if (may_be_used or word not in self._used) and self._is_unrelated(word, target)
            if Levenshtein.distance(word, profile.prime) > 1
        )
        costs = dict(islice(unrelated, _WORDS_COMPARED))
        return sorted(costs, key=costs.__getitem__)

    def _is_unrelated(self, string: str, target: str) -> bool:
        own, its = (map(without_accents, self._split(each)) for each in (string, target))
        if any(map(operator.eq, own, its)) or string in self._targets:
            return False
        beginnings = (string[:end] for end in range(SHORTEST_STEM, len(string)))
        return self._targets.isdisjoint(beginnings)

    def _first_unused(self, strings: Iterable[str]) -> str | None:
        for string in strings:
            if string not in self._used:
                self._used.add(string)
                return string
        return None


def _overlap_gap(word: str, target: str, profile: Profile) -> float:
    """By how many letters a word's overlap with the target misses the profile's."""
    if not profile.overlap:
        return _n_shared(word, target)
    return abs(overlap(word, target) - profile.overlap) * len(target) * _OVERLAP_WEIGHT


def _n_shared(one: str, other: str) -> int:
    """How many different letters both strings have."""
    return len(set(one) & set(other))
