"""The sample of a corpus's words against which other strings are measured."""

import math

import numpy as np

from orthonet.lexicon.alphabet import MAX_LETTERS
from orthonet.lexicon.corpus import Corpus
from orthonet.measures.readings import count_letters

MOST_WORDS = 2000
# A length with fewer words than this borrows from the lengths beside it.
FEWEST_PEERS = 30


class Typical:
    """Words from evenly spaced places in the corpus."""

    def __init__(self, corpus: Corpus) -> None:
        step = math.ceil(len(corpus.words) / MOST_WORDS)
        self.words = list(corpus.words[::step])
        self.lengths = count_letters(self.words, corpus.alphabet)

    def means_by_length(self, values: np.ndarray) -> np.ndarray:
        """From a value or a vector for each word, the mean at every possible length."""
        gaps = abs(np.arange(MAX_LETTERS + 1)[:, None] - self.lengths)
        peers = gaps <= np.sort(gaps)[:, min(FEWEST_PEERS, len(self.words)) - 1, None]
        return (peers / peers.sum(1, keepdims=True)).astype(values.dtype) @ values
