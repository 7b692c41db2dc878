"""The words that are one edit from a string. Every letter must be one character."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np

_Gaps = list[dict[str, str]]
"""For each position in words of one length: the rest of a word, with the letters that fill it."""


class NeighbourIndex:
    """A set of words, in which a string's neighbours are looked up without a search.

    Each word is filed once for each of its letters, under what is left without that letter. So
    *cat* and *cot* are both under *ct* for the second position. A word is never its own neighbour.

    Parameters
    ----------
    words : iterable of str
        The words to start with. ``Alphabet.pack`` gives them one character a letter.

    Examples
    --------
    >>> index = NeighbourIndex(["cat", "cot", "act", "at", "cart", "dog"])
    >>> sorted(index.neighbours("cat"))
    ['at', 'cart', 'cot']
    >>> sorted(index.neighbours("cat", transpositions=True))
    ['act', 'at', 'cart', 'cot']
    """

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._words = dict.fromkeys(words)
        self._unfiled: dict[int, list[str]] = defaultdict(list)
        for word in self._words:
            self._unfiled[len(word)].append(word)
        self._gaps_by_length: dict[int, _Gaps] = {}

    def __contains__(self, string: str) -> bool:
        return string in self._words

    def add(self, word: str) -> None:
        """Add a word that is not in the set."""
        self._words[word] = None
        for position, fillers in enumerate(self._gaps(len(word))):
            rest = word[:position] + word[position + 1 :]
            fillers[rest] = fillers.get(rest, "") + word[position]

    def remove(self, word: str) -> None:
        """Remove a word that is in the set."""
        del self._words[word]
        for position, fillers in enumerate(self._gaps(len(word))):
            rest = word[:position] + word[position + 1 :]
            fillers[rest] = fillers[rest].replace(word[position], "")

    def neighbours(self, string: str, *, transpositions: bool = False) -> set[str]:
        """The words with one letter changed, added or dropped: a Levenshtein distance of 1.

        With ``transpositions``, also those in which two adjacent letters are swapped.
        """
        found = self.additions(string)
        gaps = self._gaps(len(string))
        for position, own_letter in enumerate(string):
            head, tail = string[:position], string[position + 1 :]
            rest = head + tail
            if rest in self._words:
                found.add(rest)
            for letter in gaps[position].get(rest, ""):
                found.add(head + letter + tail)
            if transpositions and head and own_letter in gaps[position - 1].get(rest, ""):
                found.add(head[:-1] + own_letter + head[-1] + tail)
        found.discard(string)
        return found

    def additions(self, string: str) -> set[str]:
        """The words that have one letter more."""
        found = set()
        for position, fillers in enumerate(self._gaps(len(string) + 1)):
            for letter in fillers.get(string, ""):
                found.add(string[:position] + letter + string[position:])
        return found

    def shared_frames(self, length: int, n_words: int) -> Iterator[tuple[str, str]]:
        """What stands before and after the one letter in which at least so many words differ."""
        for position, fillers in enumerate(self._gaps(length)):
            # Sorted, since the words may have come in a set's order, which differs from run to run.
            for rest in sorted(rest for rest in fillers if len(fillers[rest]) >= n_words):
                yield rest[:position], rest[position:]

    def count_edits(self, strings: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """For many strings of one length, how many single edits turn each into a word.

        Returns
        -------
        substitutions : ndarray
            Coltheart's N, for a string that is no word. A word's own letters count as well.
        edits : ndarray
            The same, plus the ways to add or drop a letter. So *leter* has two ways to *letter*.
        """
        length = len(strings[0])
        substitutions = np.zeros(len(strings), dtype=int)
        others = np.zeros(len(strings), dtype=int)
        for position, fillers in enumerate(self._gaps(length)):
            rests = [string[:position] + string[position + 1 :] for string in strings]
            substitutions += _n_fillers(fillers, rests)
            others += np.fromiter(map(self._words.__contains__, rests), bool)
        for fillers in self._gaps(length + 1):
            others += _n_fillers(fillers, strings)
        return substitutions, substitutions + others

    def _gaps(self, length: int) -> _Gaps:
        """Words of a length are filed when first needed, since most jobs need few lengths."""
        if length not in self._gaps_by_length:
            words = self._unfiled.pop(length, [])
            self._gaps_by_length[length] = [_fillers(words, place) for place in range(length)]
        return self._gaps_by_length[length]


@lru_cache(maxsize=2)
def shared_index(words: frozenset[str]) -> NeighbourIndex:
    """The index of a large lexicon, built once for all who ask. They must not change it."""
    return NeighbourIndex(words)


def _fillers(words: Iterable[str], position: int) -> dict[str, str]:
    fillers: dict[str, str] = {}
    for word in words:
        rest = word[:position] + word[position + 1 :]
        fillers[rest] = fillers.get(rest, "") + word[position]
    return fillers


def _n_fillers(fillers: dict[str, str], rests: Iterable[str]) -> np.ndarray:
    letters = map(fillers.get, rests, repeat(""))
    return np.fromiter(map(len, letters), int)


def single_edits(string: str, letters: Sequence[str]) -> Iterator[str]:
    """The string with a letter dropped, changed or added, whether or not that gives a word."""
    for position in range(len(string) + 1):
        head, tail = string[:position], string[position:]
        yield head + tail[1:]
        for letter in letters:
            yield head + letter + tail[1:]
            yield head + letter + tail
