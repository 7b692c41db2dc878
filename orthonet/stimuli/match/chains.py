"""New strings from a corpus's own letter sequences."""

from collections.abc import Sequence

import numpy as np

from orthonet.lexicon.alphabet import Alphabet
from orthonet.lexicon.ngrams import EDGE, to_grams


class Chain:
    """A Markov chain in which every run of ``order`` letters occurs ``least`` times in the words.

    The edges of a word count as letters, so a string also starts and ends as some words do.
    """

    def __init__(self, words: Sequence[str], alphabet: Alphabet, order: int, least: int) -> None:
        base = len(alphabet.letters) + 2
        grams, counts = np.unique(to_grams(words, alphabet, order), return_counts=True)
        histories, source = np.unique(grams // base, return_inverse=True)
        chances = counts / np.bincount(source, counts)[source]
        ends = (grams % base == EDGE) & (counts >= least)
        moves = (grams % base != EDGE) & (counts >= least)
        self._ending = np.bincount(source[ends], chances[ends], len(histories))
        self._source = source[moves]
        self._letter = grams[moves] % base - 1
        self._target = np.searchsorted(histories, grams[moves] % base ** (order - 1))
        self._chance = chances[moves]
        self._base, self._order, self._known_grams = base, order, grams[counts >= least]

    def allows(self, rows: np.ndarray) -> np.ndarray:
        """The positions of those rows of letter numbers that ``sample`` could give."""
        codes = np.pad(rows + 1, ((0, 0), (self._order - 1, 1)), constant_values=EDGE)
        digits = self._base ** np.arange(self._order)[::-1]
        allowed = np.arange(len(rows))
        for start in range(rows.shape[1] + 1):
            grams = codes[allowed, start : start + self._order] @ digits
            allowed = allowed[np.isin(grams, self._known_grams)]
        return allowed

    def sample(self, weights: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
        """Rows of letter numbers, or no rows if ``weights[position, letter]`` rule all out.

        A string's chance is the chain's times the weight of each letter in its place. Working
        backwards first tells each move how much lies beyond it, so no walk meets a dead end.
        """
        beyond = self._ending
        steps = []
        for row in weights[::-1]:
            flow = self._chance * row[self._letter] * beyond[self._target]
            beyond = np.bincount(self._source, flow, len(beyond))
            steps.append((flow, beyond))
            beyond = beyond / (beyond.max() or 1)
        strings = np.empty((count if beyond[0] else 0, len(weights)), dtype=int)
        state = np.zeros(len(strings), dtype=int)
        for position, (flow, totals) in enumerate(reversed(steps)):
            # Only the moves out of states that some walk is in, each state's summing to one.
            here = np.zeros(len(totals), dtype=bool)
            here[state] = True
            moves = np.flatnonzero(here[self._source] & (flow > 0))
            ladder = np.cumsum(flow[moves] / totals[self._source[moves]])
            heights = np.cumsum(here)[state] - random.uniform(1e-7, 1 - 1e-7, len(state))
            taken = moves[np.searchsorted(ladder, heights)]
            strings[:, position], state = self._letter[taken], self._target[taken]
        return strings


def spelt(rows: np.ndarray, letters: np.ndarray) -> list[str]:
    """The strings that rows of letter numbers stand for. Each of ``letters`` is one character."""
    return letters[rows].view(f"<U{rows.shape[1]}").ravel().tolist()
