"""The paper's legal nonwords: one letter replaced by another that the corpus has in its place."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.ngrams import EDGE, to_codes
from orthonet.stimuli.nonwords.settings import FLANK

# Windows are compared by a 64-bit polynomial hash, which lets a whole batch be looked up at once.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Substitution:
    """Replaces a vowel by a vowel, or a consonant by a consonant, where the corpus allows it.

    The new letter with ``flank`` letters on either side, or as many as the string has, must
    occur in a corpus word. If ``anchored``, a window that reaches an edge of the string must
    reach the same edge of that word.
    """

    def __init__(self, corpus: Corpus, *, flank: int = FLANK, anchored: bool = False) -> None:
        self.alphabet = corpus.alphabet
        self.flank = flank
        self.anchored = anchored
        letters = self.alphabet.letters
        self._letters = ["", *map(self.alphabet.pack, letters)]
        self._banks = np.array([-1, *(letter in self.alphabet.vowels for letter in letters), -1])
        codes = to_codes(corpus.words, self.alphabet).astype(np.uint64) + np.uint64(1)
        hashes = np.zeros(len(codes), dtype=np.uint64)
        windows = []
        for offset in range(min(2 * flank + (3 if anchored else 1), len(codes))):
            hashes = hashes[: len(codes) - offset] * _MULTIPLIER + codes[offset:]
            ordered = np.sort(hashes)
            windows.append(ordered[np.append(True, ordered[1:] != ordered[:-1])])
        self._windows = np.sort(np.concatenate(windows))

    def options(self, words: Sequence[str]) -> list[dict[int, list[str]]]:
        """For each normalised word, the legal new letters (packed) at each position."""
        codes = to_codes(words, self.alphabet)
        edges = np.flatnonzero(codes == EDGE)
        places = np.flatnonzero(codes != EDGE)
        owner = np.searchsorted(edges, places) - 1
        start, end = edges[owner] + 1, edges[owner + 1] - 1
        first = np.maximum(places - self.flank, start)
        last = np.minimum(places + self.flank, end)
        if self.anchored:
            first, last = first - (first == start), last + (last == end)
        hashes = np.zeros(len(places), dtype=np.uint64)
        weights = np.ones(len(places), dtype=np.uint64)
        for offset in range(-self.flank - 1, self.flank + 2):
            inside = (first <= places + offset) & (places + offset <= last)
            digits = (codes[places[inside] + offset] + 1) * (offset != 0)
            hashes[inside] = hashes[inside] * _MULTIPLIER + digits.astype(np.uint64)
            if offset > 0:
                weights[inside] *= _MULTIPLIER
        old = codes[places, None]
        new = np.arange(len(self._letters))
        rows, letters = np.nonzero((self._banks[old] == self._banks[new]) & (old != new))
        wanted = hashes[rows] + weights[rows] * (letters + 1).astype(np.uint64)
        order = np.argsort(wanted)  # Sorted look-ups stay in the cache.
        index = np.empty(len(wanted), dtype=np.intp)
        index[order] = np.searchsorted(self._windows, wanted[order])
        legal = (self._windows[index % len(self._windows)] == wanted) & (letters != EDGE)
        rows = rows[legal]
        found: list[dict[int, list[str]]] = [{} for _ in words]
        for word, position, letter in zip(
            owner[rows].tolist(), (places - start)[rows].tolist(), letters[legal], strict=True
        ):
            found[word].setdefault(position, []).append(self._letters[letter])
        return found

    def apply(
        self, words: Sequence[str], *, rounds: int, allowed: Callable[[str], bool], random: Random
    ) -> list[str | None]:
        """A nonword from each word, or None where there is none.

        Every round gives an ``allowed`` string other than the source. A string that no round
        can take further stays as it is, so up to ``rounds`` letters are replaced.
        """
        reached = list(words)
        moving = list(range(len(words)))
        for _ in range(rounds):
            options = self.options([reached[index] for index in moving])
            moved = []
            for index, choices in zip(moving, options, strict=True):
                new = self._draw(reached[index], words[index], choices, allowed, random)
                if new is not None:
                    reached[index] = new
                    moved.append(index)
            moving = moved
        return [None if new == word else new for new, word in zip(reached, words, strict=True)]

    def _draw(
        self,
        word: str,
        source: str,
        choices: dict[int, list[str]],
        allowed: Callable[[str], bool],
        random: Random,
    ) -> str | None:
        packed = self.alphabet.pack(word)
        for position in random.sample(list(choices), len(choices)):
            for letter in random.sample(choices[position], len(choices[position])):
                new = self.alphabet.unpack(packed[:position] + letter + packed[position + 1 :])
                if new not in (word, source) and allowed(new):
                    return new
        return None
