"""Strings in which a reader sees one particular word, as *vealm* shows *realm*.

Among many words that are equally near, none comes to mind. So it is a few near words that are a
fault, and neither many nor none.
"""

import numpy as np

from orthonet.measures.catalogue.neighbours import search
from orthonet.measures.measure import Sample

# A word shows through only in a string of this length, with this many letters for each edit.
_SHORTEST, _LETTERS_PER_EDIT = 5, 4
# From this many equally near words, none stands out.
MANY_WORDS = 5


def one_word_stands_out(
    length: np.ndarray | int, edits: np.ndarray | int, n_nearest: np.ndarray
) -> np.ndarray:
    """For strings whose ``n_nearest`` nearest words are all so many ``edits`` away."""
    is_near = length >= np.maximum(_SHORTEST, _LETTERS_PER_EDIT * edits)
    return is_near & (n_nearest > 0) & (n_nearest < MANY_WORDS)


def are_lookalikes(sample: Sample) -> np.ndarray:
    """Which strings are lookalikes, by the search that also gives their OLD20."""
    distances, _ = sample.once(search)
    lengths = np.array([len(string) for string in sample.strings])
    n_nearest = (distances == distances[:, :1]).sum(axis=1)
    return one_word_stands_out(lengths, distances[:, 0], n_nearest)
