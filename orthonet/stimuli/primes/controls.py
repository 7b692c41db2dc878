"""Unrelated primes, which are like the related prime in all but its relation to the target."""

import operator
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from orthonet.lexicon.alphabet import without_accents
from orthonet.lexicon.morphology import SHORTEST_STEM
from orthonet.stimuli.primes.forms import Forms
from orthonet.stimuli.primes.vocabulary import Model, Vocabulary
from orthonet.stimuli.screens.reader import Reader
from orthonet.stimuli.screens.screen import Screen
from orthonet.stimuli.screens.settings import Screens

# What each letter costs that a control shares with the target. Its ending may have to share some.
_SHARED_LETTER_COST, _SHARED_LETTER_COST_WITH_ENDING = 8, 1
# A control makes up for the earlier ones' error in Zipf frequency by this much at most.
_LARGEST_CORRECTION = 0.15
# How many words, or random strings, are tried as the base of a nonword.
_BASES_TRIED = 60


class Controls:
    """No string of ``used`` is given, and each that is given joins them.

    A control has no letter in its place in the target, and does not begin with any target.
    """

    def __init__(
        self, vocabulary: Vocabulary, forms: Forms, targets: Iterable[str], used: set[str]
    ) -> None:
        self._vocabulary, self._forms = vocabulary, forms
        self._split = vocabulary.corpus.alphabet.split
        self._targets = set(targets)
        self._used = used
        self._zipf_error = 0.0

    def word(self, target: str, model: Model) -> str | None:
        if model.zipf is None:
            return self._first_unused(self._words(target, model))
        correction = np.clip(self._zipf_error, -_LARGEST_CORRECTION, _LARGEST_CORRECTION)
        aimed = model._replace(zipf=model.zipf - correction)
        word = self._first_unused(self._words(target, aimed))
        if word is not None:
            self._zipf_error += self._vocabulary.zipfs[word] - model.zipf
        return word

    def nonword(self, target: str, model: Model) -> str | None:
        """One letter from an unrelated word or, failing such a word, from a random string."""
        words = self._words(target, model._replace(zipf=None))
        bases = [word for word in words if self._vocabulary.length(word) == model.length]
        for attempt in range(2 * _BASES_TRIED):
            has_word = attempt < min(len(bases), _BASES_TRIED)
            base = bases[attempt] if has_word else self._forms.random_string(target, model.length)
            ending = model.ending if base.endswith(model.ending) else ""
            strings = [
                string
                for string in self._forms.word_like_neighbours(base)
                if string.endswith(ending)
                and _n_shared(string, target) <= _n_shared(base, target)
                and self._is_unrelated(string, target)
            ]
            # A random string is the last resort, and need not be one that can be said.
            screen = self._screen if has_word else self._screen.is_nonword
            if found := self._first_unused(filter(screen, strings)):
                return found
        return None

    def _words(self, target: str, model: Model) -> list[str]:
        """The unrelated words that are most like the model, the best first."""
        per_letter = _SHARED_LETTER_COST_WITH_ENDING if model.ending else _SHARED_LETTER_COST
        costs = {
            word: cost + per_letter * _n_shared(word, target)
            for cost, word in self._vocabulary.ranked(model)
            if self._is_unrelated(word, target)
        }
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

    @cached_property
    def _screen(self) -> Screen:
        corpus = self._vocabulary.corpus
        return Screen(corpus, Screens(), self._targets, Reader(corpus))


def _n_shared(one: str, other: str) -> int:
    """How many different letters both strings have."""
    return len(set(one) & set(other))
