"""Which words the fast recipe sees, and when.

Short words are cheap, so they come first. Then long words are favoured: they overfill the bridge,
which makes the network lean on the language's structure. Short words fit whatever their spelling,
so among them the typical are favoured over acronyms and the like, which teach it to copy anything.
"""

import numpy as np

from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.ngrams import NgramModel
from orthonet.lexicon.pairs import translates

# A word is drawn in proportion to a power of its length, which moves from one value to the other.
POWERS, STEPS = (-3, 2.2), 75
SHORT, LONG = 6, 15
# Short words' extra share, and the log odds for each standard deviation of their 4-gram score.
SHORT_FAVOUR, TYPICAL_FAVOUR = 1.8, 1.5


class Curriculum:
    def __init__(self, corpus: Corpus) -> None:
        lengths = np.array([len(corpus.alphabet.split(word)) for word in corpus.words])
        self.order, self.sizes = np.argsort(lengths, kind="stable"), np.bincount(lengths)
        self.copies = not translates(corpus)
        short = np.flatnonzero(lengths <= SHORT)
        favour = np.ones(len(lengths))
        if self.copies and len(short):
            scores = NgramModel(corpus).per_letter([corpus.words[row] for row in short])
            scores -= _means(scores, lengths[short])
            favour[short] = np.exp(TYPICAL_FAVOUR * np.clip(scores / (scores.std() or 1), -2, 1))
        # Within each length the mean is 1, so a length's words span its size on the running total.
        self.favour = favour / _means(favour, lengths)
        self.running_total = np.cumsum(self.favour[self.order])

    def draw(
        self, count: int, index: int, random: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rows of batch ``index``, and the share of the corpus that each stands for."""
        every = np.arange(len(self.sizes))
        power = np.interp(index, (0, STEPS), (POWERS[0], POWERS[1] if self.copies else 0))
        by_length = np.clip(every, SHORT, LONG) ** power
        by_length[: SHORT + 1] *= SHORT_FAVOUR if self.copies else 1
        chance = by_length * self.sizes
        lengths = random.choice(every, count, p=chance / chance.sum())
        places = np.cumsum(self.sizes)[lengths] - self.sizes[lengths] * random.random(count)
        rows = self.order[np.searchsorted(self.running_total[:-1], places)]
        share = 1 / (by_length[lengths] * self.favour[rows])
        return rows, share / share.sum()


def _means(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.bincount(lengths, values)[lengths] / np.bincount(lengths)[lengths]
