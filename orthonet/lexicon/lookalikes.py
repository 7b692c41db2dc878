"""The words of a list that a string could be taken for. A word is never its own lookalike."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable

from rapidfuzz.distance import Levenshtein, Prefix
from rapidfuzz.process import extract


class Beginnings:
    """For words that have one character a letter. Reversed words give the endings."""

    def __init__(self, words: Iterable[str]) -> None:
        self._sorted = sorted(words)

    def shared(self, string: str) -> int:
        """The most first letters that the string shares with any word."""
        at = bisect_left(self._sorted, string)
        beside = (word for word in self._sorted[max(0, at - 1) : at + 2] if word != string)
        return max((Prefix.similarity(string, word) for word in beside), default=0)


class NearMisses:
    """The neighbours that differ where readers are least apt to notice."""

    def __init__(self, words: Collection[str], vowels: Iterable[str]) -> None:
        self._words, self._vowels = frozenset(words), frozenset(vowels)
        self._by_outline = defaultdict(list)
        for word in words:
            self._by_outline[word[0], word[-1], len(word)].append(word)

    def inside(self, string: str) -> bool:
        """Whether a word with the same first and last letters is one edit away."""
        for length in range(len(string) - 1, len(string) + 2):
            words = self._by_outline.get((string[0], string[-1], length), [])
            near = extract(string, words, scorer=Levenshtein.distance, score_cutoff=1, limit=2)
            if any(distance == 1 for _, distance, _ in near):
                return True
        return False

    def by_vowel(self, string: str) -> bool:
        """Whether another vowel, anywhere but first, makes it a word."""
        return any(
            string[:at] + vowel + string[at + 1 :] in self._words
            for at, letter in enumerate(string)
            if at and letter in self._vowels
            for vowel in self._vowels
            if vowel != letter
        )
