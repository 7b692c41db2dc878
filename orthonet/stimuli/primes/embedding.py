"""Words that begin with a target: *farmer* and *corner* with a suffix, and *brothel* with none."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from orthonet.lexicon.familiar import KNOWN
from orthonet.lexicon.structure import structures
from orthonet.stimuli.primes.vocabulary import Profile, Vocabulary

# A word that only embeds a target has so many letters after it.
_LETTERS_AFTER = range(2, 6)
# In a search for a word that begins as a string does, each letter of the string that the word
# lacks costs this many letters of length, as do another ending and a unit of Zipf frequency.
_OVERLAP_COST, _ENDING_COST, _ZIPF_COST = 3, 0.5, 0.5


class Embedding(NamedTuple):
    """``relation`` is suffixed or embedded. ``ending`` is the suffix, or else the added letters."""

    prime: str
    relation: str
    ending: str


class Embeddings:
    """Finds them among the vocabulary's lemmas, by spelling alone."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._structures = structures(vocabulary.corpus)
        self._sorted = sorted(vocabulary.lemmas)
        self._suffixed: dict[str, dict[str, str]] = defaultdict(dict)
        for word in vocabulary.lemmas:
            for stem, suffix, _ in self._structures.suffixed(word):
                if word.startswith(stem):
                    self._suffixed[stem][word] = suffix.removeprefix("-")

    def of(self, target: str) -> list[Embedding]:
        """All of a target's, the most frequent first."""
        suffixed = self._suffixed.get(target, {})
        found = [Embedding(word, "suffixed", suffix) for word, suffix in suffixed.items()]
        for word in self._beginning_with(target):
            rest = word.removeprefix(target)
            if len(rest) in _LETTERS_AFTER and self._is_simple(word, rest):
                found.append(Embedding(word, "embedded", rest))
        return sorted(found, key=lambda each: -self._vocabulary.zipfs[each.prime])

    def nearest(self, string: str, profile: Profile, used: Container[str]) -> str | None:
        """The word that has most of a string's beginning, and is otherwise like the profile."""
        zipfs = self._vocabulary.zipfs

        def cost(word: str) -> float:
            n_lacking = len(string) - Prefix.similarity(word, string)
            return (
                _OVERLAP_COST * n_lacking
                + abs(self._vocabulary.length(word) - profile.length)
                + _ENDING_COST * (not word.endswith(profile.ending))
                + _ZIPF_COST * abs(zipfs[word] - (profile.zipf or KNOWN))
            )

        words = self._beginning_with(string[:1])
        return min((word for word in words if word not in used), key=cost, default=None)

    def n_letters_lacking(self, string: str) -> int:
        """How many of its last letters must go for a string to begin a longer word."""
        lengths = range(len(string), 0, -1)
        begun = (length for length in lengths if any(self._beginning_with(string[:length])))
        return len(string) - next(begun, 0)

    def _beginning_with(self, start: str) -> Iterator[str]:
        first = bisect_left(self._sorted, start)
        end = bisect_right(self._sorted, start, key=lambda word: word[: len(start)])
        return (word for word in self._sorted[first:end] if word != start)

    def _is_simple(self, word: str, rest: str) -> bool:
        """Whether a word has no affix, and is no compound of its target or of other words."""
        return not self._structures.could_be_added(rest) and self._structures(word).stem == word
