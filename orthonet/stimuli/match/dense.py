"""The strings that have many neighbours. They are so few that a chain seldom draws one."""

from collections.abc import Callable
from functools import cache

import numpy as np

from orthonet.lexicon.alphabet import Alphabet
from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.stimuli.match.chains import Chain, spelt
from orthonet.stimuli.screens.lookalikes import MANY_WORDS

# Runs of two letters would let in too many that nobody can read.
_LEAST_ORDER = 3
# Frames of two words are many, and seldom give a string with enough neighbours.
_WORDS_IN_A_FRAME = 3


class DenseStrings:
    """Lists them by putting every letter where several words differ in that one alone.

    So *cancer*, *dancer* and *lancer* lead to *sancer*.
    ``chain_of`` gives the Markov chain of an order.
    """

    def __init__(
        self, lexicon: NeighbourIndex, alphabet: Alphabet, chain_of: Callable[[int], Chain]
    ) -> None:
        self._lexicon = lexicon
        self._letters = np.array(list(alphabet.pack_all(alphabet.letters)))
        self._numbers = {letter: number for number, letter in enumerate(self._letters.tolist())}
        self._chain_of = chain_of
        self._fillings = cache(self._fill_frames)
        self._found = cache(self._find)

    def nearest(
        self, masks: np.ndarray, n: float, order: int, random: np.random.Generator
    ) -> list[str]:
        """Those that fit one of a template's masks, packed, from the ones whose N is ``n``."""
        length = masks.shape[1]
        strings, rows, sizes = self._found(length, max(order, _LEAST_ORDER))
        fits = masks[:, np.arange(length), rows].all(axis=2).any(axis=0)
        # Chance breaks ties, so that words with one N do not all want the same strings.
        gaps = np.abs(sizes[fits] - n) + random.random(fits.sum()) / 2
        return strings[fits][np.argsort(gaps)].tolist()

    def _find(self, length: int, order: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The nonwords that a chain of that order could draw, their letter numbers and N."""
        rows = self._fillings(length)
        rows = rows[self._chain_of(order).allows(rows)]
        row_of = {
            string: row
            for row, string in enumerate(spelt(rows, self._letters))
            if string not in self._lexicon
        }
        strings, rows = np.array(list(row_of), dtype=object), rows[list(row_of.values())]
        if not row_of:
            return strings, rows, np.empty(0)
        sizes, n_one_edit = self._lexicon.count_edits(list(row_of))
        is_dense = n_one_edit >= MANY_WORDS
        return strings[is_dense], rows[is_dense], sizes[is_dense]

    def _fill_frames(self, length: int) -> np.ndarray:
        """A row of letter numbers for each frame with each letter in it."""
        frames, positions = [], []
        for head, tail in self._lexicon.shared_frames(length, _WORDS_IN_A_FRAME):
            # A user's lexicon may have letters that the corpus lacks.
            if set(head + tail) <= self._numbers.keys():
                frames.append([*map(self._numbers.get, head), 0, *map(self._numbers.get, tail)])
                positions.append(len(head))
        n_letters = len(self._letters)
        rows = np.array(frames, dtype=np.int16).reshape(-1, length).repeat(n_letters, axis=0)
        gaps = np.array(positions, dtype=int).repeat(n_letters)
        rows[np.arange(len(rows)), gaps] = np.tile(np.arange(n_letters), len(frames))
        return rows
