"""The words of a list that a string could be taken for. A word is never its own lookalike."""

from bisect import bisect_left
from collections.abc import Iterable

from rapidfuzz.distance import Prefix

from orthonet.lexicon.one_edit import shared_index


class Beginnings:
    """For words that have one character a letter. Reversed words give the endings."""

    def __init__(self, words: Iterable[str]) -> None:
        self._sorted = sorted(words)

    def shared(self, string: str) -> int:
        """The most first letters that the string shares with any word."""
        place = bisect_left(self._sorted, string)
        beside = self._sorted[max(0, place - 1) : place + 2]
        others = (word for word in beside if word != string)
        return max((Prefix.similarity(string, word) for word in others), default=0)


class NearMisses:
    """The neighbours that differ where readers are least apt to notice."""

    def __init__(self, words: Iterable[str], vowels: Iterable[str]) -> None:
        self._index = shared_index(frozenset(words))
        self._vowels = frozenset(vowels)

    def inside(self, string: str) -> bool:
        """Whether a word with the same first and last letters is one edit away."""
        neighbours = self._index.neighbours(string)
        return any(word[0] == string[0] and word[-1] == string[-1] for word in neighbours)

    def by_vowel(self, string: str) -> bool:
        """Whether another vowel, anywhere but first, makes it a word."""
        for word in self._index.neighbours(string):
            position = Prefix.similarity(string, word)
            is_changed = len(word) == len(string) and position > 0
            if is_changed and {string[position], word[position]} <= self._vowels:
                return True
        return False
