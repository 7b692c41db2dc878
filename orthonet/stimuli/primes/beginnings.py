"""Pseudowords that begin real words, as *blist* begins *blister*.

With these as its nonwords, a study of word primes has primes that say nothing of the answer.
"""

from functools import cache

import numpy as np
import pandas as pd

from orthonet.measures.registry import MEASURES, Measurer
from orthonet.stimuli.match import resemblance
from orthonet.stimuli.primes.vocabulary import Profile, Vocabulary
from orthonet.stimuli.taken import Taken

_MATCHED = ("syllables", "ngram", "old20")
_MOST_LETTERS_AFTER = 6
# Only so many beginnings of a length, the most word-like, are measured in full.
_N_MEASURED = 1500
# What a candidate pays for a syllable more or less, for each squared step of the other measures,
# and for ending unlike the word.
_SYLLABLE_COST, _STEP_COST, _LAST_LETTER_COST = 6, 0.25, 12
# And for its prime's differences from the profile: a letter, a Zipf unit squared, another ending.
_LENGTH_COST, _ZIPF_COST, _ENDING_COST = 12, 4, 3
# The price of a pull for each unit of LD1NN's z, which is judged on so many of the latest pairs.
_PRICE_PER_Z, _FEWEST_TO_STEER, _MOST_TO_STEER = 25, 5, 300


class Beginnings:
    """No string of ``used`` is given, and each that is given joins them."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        measurer: Measurer,
        taken: Taken,
        used: set[str],
    ) -> None:
        self._vocabulary, self._measurer, self._used = vocabulary, measurer, used
        self._taken = taken
        self._pairs: list[tuple[str, str]] = []
        self._of_length = cache(self._candidates)

    def like(self, word: str, profile: Profile) -> tuple[str, str] | None:
        """A pseudoword like the word, and a real word like the profile that it begins."""
        table = self._of_length(self._vocabulary.length(word))
        if table.empty:
            return None
        own = self._measurer([word], _MATCHED)
        costs = _SYLLABLE_COST * np.abs(table["syllables"] - own["syllables"][0])
        for name in ("ngram", "old20"):
            costs += _STEP_COST * ((table[name] - own[name][0]) / MEASURES[name].step) ** 2
        costs += _LAST_LETTER_COST * (table["last"] != self._last(word))
        costs += _LENGTH_COST * np.abs(table["length"] - profile.length)
        if profile.zipf is not None:
            costs += _ZIPF_COST * (table["zipf"] - profile.zipf) ** 2
        costs += _ENDING_COST * ~table["prime"].str.endswith(profile.ending)
        costs += self._resemblance_costs(list(table["pseudoword"]))
        ranked = table.iloc[np.argsort(costs.to_numpy(), kind="stable")]
        for pseudoword, prime in zip(ranked["pseudoword"], ranked["prime"], strict=True):
            if self._used.isdisjoint([pseudoword, prime]) and not self._taken.refuses(
                pseudoword, ""
            ):
                self._taken.add(pseudoword, prime)
                self._pairs.append((word, pseudoword))
                self._used.update([pseudoword, prime])
                return pseudoword, prime
        return None

    def _resemblance_costs(self, strings: list[str]) -> np.ndarray:
        """Words' beginnings are much alike, so LD1NN would find a bias if nothing steered."""
        if len(self._pairs) < _FEWEST_TO_STEER:
            return np.zeros(len(strings))
        words, pseudowords = zip(*self._pairs[-_MOST_TO_STEER:], strict=True)
        z, _ = resemblance.expected_z(words, pseudowords)
        # A candidate takes no other's place, so it is compared as if with one more pair.
        places = np.full(len(strings), len(words))
        pulls = resemblance.pulls(strings, places, [*pseudowords, ""], [*words, ""])
        return _PRICE_PER_Z * z * pulls[:, 0]

    def _last(self, string: str) -> str:
        """Its last letter if that is a vowel. A word that is cut there seldom looks whole."""
        return string[-1] if string[-1] in self._vocabulary.corpus.alphabet.vowels else ""

    def _candidates(self, length: int) -> pd.DataFrame:
        """A row for each word whose first so many letters pass the screens."""
        vocabulary, screen = self._vocabulary, self._taken.screen
        rows = []
        for word in vocabulary.lemmas:
            letters = vocabulary.corpus.alphabet.split(word)
            if 0 < len(letters) - length <= _MOST_LETTERS_AFTER:
                rows.append(("".join(letters[:length]), word, len(letters), vocabulary.zipfs[word]))
        table = pd.DataFrame(rows, columns=["pseudoword", "prime", "length", "zipf"])
        strings = list(filter(screen.is_nonword, table["pseudoword"].unique()))
        word_like_first = np.argsort(-self._measurer(strings, ["ngram"])["ngram"], kind="stable")
        best = [strings[index] for index in word_like_first[:_N_MEASURED]]
        passing = list(filter(screen, best))
        measures = pd.DataFrame(self._measurer(passing, _MATCHED), pd.Index(passing, dtype=object))
        measures["last"] = list(map(self._last, passing))
        table = table.astype({"pseudoword": object})
        return table.join(measures, on="pseudoword", how="inner")
