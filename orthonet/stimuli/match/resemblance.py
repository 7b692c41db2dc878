"""Whether strings resemble their own kind or the other: LD1NN's bias, over every order of trials.

A string's *pull* is the chance that the nearest string before it is of its own kind, less a half.
Each function gives it twice: for one list of all the pairs, and for lists that part each pair.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

# The usual SD of LD1NN's chances, most of which are 0 or 1.
_SD_OF_CHANCES = 0.42
_BATCH = 2000


def expected_z(words: Sequence[str], pseudowords: Sequence[str]) -> np.ndarray:
    """The z that ``ld1nn`` would give on average. Pseudoword ``i`` belongs to word ``i``."""
    pairs = np.arange(len(words))
    of_words = pulls(words, pairs, words, pseudowords)
    of_pseudowords = pulls(pseudowords, pairs, pseudowords, words)
    mean_pull = np.vstack([of_words, of_pseudowords]).mean(axis=0)
    n_trials = np.array([2 * len(words), len(words)])
    return mean_pull / _SD_OF_CHANCES * np.sqrt(n_trials)


def pulls(
    strings: Sequence[str], pairs: np.ndarray, own_kind: Sequence[str], other_kind: Sequence[str]
) -> np.ndarray:
    """A row for each string, were it to take the place of ``own_kind[pair]``."""
    found = []
    for start in range(0, len(strings), _BATCH):
        batch, own_pairs = strings[start : start + _BATCH], pairs[start : start + _BATCH]
        to_own = cdist(batch, own_kind, scorer=Levenshtein.distance, dtype=np.uint8)
        to_other = cdist(batch, other_kind, scorer=Levenshtein.distance, dtype=np.uint8)
        n_distances = int(max(to_own.max(), to_other.max())) + 1
        own, other = _counts(to_own, n_distances), _counts(to_other, n_distances)
        rows = np.arange(len(batch))
        own[rows, to_own[rows, own_pairs]] -= 1
        together = _pull(own, other)
        other[rows, to_other[rows, own_pairs]] -= 1
        found.append(np.column_stack([together, _pull(own, other)]))
    return np.vstack(found)


def _counts(distances: np.ndarray, n_distances: int) -> np.ndarray:
    """How often each row has each distance."""
    places = distances + n_distances * np.arange(len(distances))[:, None]
    counts = np.bincount(places.ravel(), minlength=n_distances * len(distances))
    return counts.reshape(-1, n_distances)


def _pull(own: np.ndarray, other: np.ndarray) -> np.ndarray:
    """From the numbers of strings of each kind at each distance."""
    n_at = own + other
    n_within = n_at.cumsum(axis=1)
    # In a random order, a string comes before all of k others with the chance 1 / (k + 1).
    chance_of_distance = 1 / (n_within - n_at + 1) - 1 / (n_within + 1)
    return (chance_of_distance * (own / np.maximum(n_at, 1) - 0.5)).sum(axis=1)
