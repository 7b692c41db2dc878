"""The real words that can be primes, and how like a given prime each of them is."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import KNOWN, RAREST, familiar_words
from orthonet.lexicon.real_words import screen_language
from orthonet.lexicon.structure import structures
from orthonet.stimuli.everyday import common_words
from orthonet.stimuli.screens.obscenities import decent

# A difference in Zipf frequency of this size costs 1, and twice that costs 4.
_ZIPF_STEP = 0.15
# What a word pays for each letter more or less, for another suffix, for other last letters, and
# for being inflected or rare where that was not asked for.
_LENGTH_COST, _SUFFIX_COST, _LAST_LETTERS_COST, _UNFIT_COST = 24, 20, 3, 100
_N_LAST_LETTERS = 2


class Profile(NamedTuple):
    """What a word should be like. A ``zipf`` of None is any that readers know.

    ``ending`` is a suffix if ``is_suffixed``, and else the last letters. With no ending, the
    length must be exact. ``prime`` is the word that it is modelled on, and ``overlap`` the share
    of its target's letters that it should have.
    """

    length: int
    zipf: float | None = None
    ending: str = ""
    is_suffixed: bool = False
    prime: str = ""
    overlap: float = 0


class _Words(NamedTuple):
    strings: np.ndarray
    zipfs: np.ndarray
    suffixes: np.ndarray
    is_inflected: np.ndarray


class Vocabulary:
    """``lemmas`` are the common words, the most frequent first. Their inflections serve only as
    the controls of inflected primes."""

    def __init__(self, corpus: Corpus, random: Random) -> None:
        self.corpus, self.zipfs = corpus, familiar_words(corpus)
        self.lemmas = dict.fromkeys(common_words(corpus))
        self._structures = structures(corpus)
        self._random = np.random.default_rng(random.getrandbits(32))
        self._lemma_of = dictionaries.word_forms(screen_language(corpus) or "")
        forms = [
            word
            for word, zipf in self.zipfs.items()
            if zipf and self._lemma_of.get(word) in self.lemmas
        ]
        self._by_length = defaultdict(list)
        for word in dict.fromkeys([*self.lemmas, *decent(forms, corpus)]):
            self._by_length[self.length(word)].append(word)
        self._of_length = cache(self._describe)

    def length(self, string: str) -> int:
        return len(self.corpus.alphabet.split(string))

    def suffix(self, word: str, stem: str = "") -> str:
        """The suffix that it has on that stem, or else on any word. Nothing if it has none."""
        parses = self._structures.suffixed(word)
        best = max(
            parses, key=lambda parse: (parse.stem == stem, self.zipfs[parse.stem]), default=None
        )
        return best.affix.removeprefix("-") if best else ""

    def profile_of(self, prime: str, target: str) -> Profile:
        """A prime's length, frequency and ending."""
        is_word = prime in self.zipfs or prime in self._lemma_of
        zipf = max(self.zipfs.get(prime, 0), RAREST) if is_word else None
        suffix = self.suffix(prime, target)
        return Profile(
            length=self.length(prime),
            zipf=zipf,
            ending=suffix or prime[-_N_LAST_LETTERS:],
            is_suffixed=bool(suffix),
            prime=prime,
        )

    def ranked(self, profile: Profile) -> Iterator[tuple[float, str]]:
        """The words of about its length, with their costs, the best first."""
        gaps = (0, -1, 1) if profile.ending else (0,)
        strings, costs = [], []
        for gap in gaps:
            words = self._of_length(profile.length + gap)
            strings.append(words.strings)
            costs.append(_LENGTH_COST * abs(gap) + _costs(words, profile))
        every, total = np.concatenate(strings), np.concatenate(costs)
        total += self._random.random(len(total))
        order = np.argsort(total)
        return zip(total[order].tolist(), every[order].tolist(), strict=True)

    def _describe(self, length: int) -> _Words:
        words = self._by_length[length]
        return _Words(
            np.array(words, dtype=str),
            np.array([self.zipfs[word] for word in words]),
            np.array(list(map(self.suffix, words)), dtype=str),
            np.array([word not in self.lemmas for word in words], dtype=bool),
        )


def _costs(words: _Words, profile: Profile) -> np.ndarray:
    if profile.zipf is None:
        costs = _UNFIT_COST * (words.zipfs < KNOWN).astype(float)
    else:
        costs = ((words.zipfs - profile.zipf) / _ZIPF_STEP) ** 2
    has_the_suffix = words.suffixes == (profile.ending if profile.is_suffixed else "")
    is_needed_for_its_suffix = has_the_suffix & profile.is_suffixed
    costs += _UNFIT_COST * (words.is_inflected & ~is_needed_for_its_suffix)
    if profile.ending:
        costs += _SUFFIX_COST * ~has_the_suffix
        costs += _LAST_LETTERS_COST * ~np.char.endswith(words.strings, profile.ending)
    return costs
