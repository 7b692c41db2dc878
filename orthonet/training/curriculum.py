"""Which words a quick recipe sees, and when.

Short words are cheap, so they come first. Then long words are favoured: they overfill the bridge,
which makes the network lean on the language's structure.
"""

import numpy as np

from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.ngrams import NgramModel
from orthonet.lexicon.pairs import translates

FIRST_POWER, LONG = -3, 15


class ByLength:
    """The standard recipe's curriculum, which knows nothing of a word but its length."""

    # A word's chance is a power of its length over TURN: one power below that, another above.
    TURN, BELOW, ABOVE, STEPS = 7, -1.9, 2.8, 30
    # So few words have one letter, or two, that each of those lengths is given this share.
    LEAST_SHARE = 0.02

    def __init__(self, corpus: Corpus) -> None:
        self.lengths = np.array([len(corpus.alphabet.split(word)) for word in corpus.words])
        self.order, self.sizes = np.argsort(self.lengths, kind="stable"), np.bincount(self.lengths)
        # Within each length the mean is 1, so a length's words span its size on the running total.
        self.favour = self.within_length(corpus)
        self.running_total = np.cumsum(self.favour[self.order])

    def within_length(self, corpus: Corpus) -> np.ndarray:
        return np.ones(len(corpus.words))

    def by_length(self, index: int) -> np.ndarray:
        """In proportion to the chance of one word of each length, at step ``index``."""
        ratio = np.clip(np.arange(len(self.sizes)), 1, LONG) / self.TURN
        above = np.interp(index, (0, self.STEPS), (FIRST_POWER, self.ABOVE))
        chance = ratio ** np.where(ratio < 1, self.BELOW, above)
        least = self.LEAST_SHARE * (chance @ self.sizes) / np.maximum(self.sizes[1:3], 1)
        chance[1:3] = np.maximum(chance[1:3], least)
        return chance

    def draw(
        self, count: int, index: int, random: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rows of batch ``index``, and the share of the corpus that each stands for."""
        by_length = self.by_length(index)
        chance = by_length * self.sizes
        lengths = random.choice(np.arange(len(self.sizes)), count, p=chance / chance.sum())
        places = np.cumsum(self.sizes)[lengths] - self.sizes[lengths] * random.random(count)
        rows = self.order[np.searchsorted(self.running_total[:-1], places)]
        share = 1 / (by_length[lengths] * self.favour[rows])
        return rows, share / share.sum()


class ByFourGram(ByLength):
    """The curriculum of the recipe ``fast``. Among short words, a 4-gram favours the typical over
    acronyms and the like. Pairs of different strings are drawn by length alone.
    """

    TURN, ABOVE, STEPS = 6, 2.2, 75
    # Short words' extra share, and the log odds for each standard deviation of their 4-gram score.
    SHORT_FAVOUR, TYPICAL_FAVOUR = 1.8, 1.5

    def __init__(self, corpus: Corpus) -> None:
        self.copies = not translates(corpus)
        super().__init__(corpus)

    def within_length(self, corpus: Corpus) -> np.ndarray:
        short, favour = np.flatnonzero(self.lengths <= self.TURN), np.ones(len(self.lengths))
        if self.copies and len(short):
            scores = NgramModel(corpus).per_letter([corpus.words[row] for row in short])
            scores -= _means(scores, self.lengths[short])
            typical = np.clip(scores / (scores.std() or 1), -2, 1)
            favour[short] = np.exp(self.TYPICAL_FAVOUR * typical)
        return favour / _means(favour, self.lengths)

    def by_length(self, index: int) -> np.ndarray:
        power = np.interp(index, (0, self.STEPS), (FIRST_POWER, self.ABOVE if self.copies else 0))
        chance = np.clip(np.arange(len(self.sizes)), self.TURN, LONG) ** power
        chance[: self.TURN + 1] *= self.SHORT_FAVOUR if self.copies else 1
        return chance


def _means(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.bincount(lengths, values)[lengths] / np.bincount(lengths)[lengths]
