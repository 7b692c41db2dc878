"""Which words are drawn at each step. Nothing but its length decides a word's chance."""

from abc import ABC, abstractmethod

import numpy as np

from orthonet.lexicon.corpus import Corpus

# Short words are cheap and easy, so at the first step a word's chance falls as its length cubed.
FIRST_POWER = -3
# Longer words are so few that they count as this long, or they would fill the batches.
LONGEST = 15


class Curriculum(ABC):
    def __init__(self, corpus: Corpus) -> None:
        lengths = np.array([len(corpus.alphabet.split(word)) for word in corpus.words])
        self.rows_by_length = np.argsort(lengths, kind="stable")
        #: How many words have 0 letters, 1 letter, and so on.
        self.counts = np.bincount(lengths)
        self.lengths = np.arange(len(self.counts))

    @abstractmethod
    def word_weights(self, step: int) -> np.ndarray:
        """For each length, a number in proportion to the chance of one word of that length."""

    def draw(
        self, count: int, step: int, random: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rows of a batch, and the share of the corpus that each stands for."""
        word_weights = self.word_weights(step)
        length_weights = word_weights * self.counts
        lengths = random.choice(self.lengths, count, p=length_weights / length_weights.sum())
        last_places = np.cumsum(self.counts)[lengths] - 1
        from_the_last = (self.counts[lengths] * random.random(count)).astype(int)
        rows = self.rows_by_length[last_places - from_the_last]
        shares = 1 / word_weights[lengths]
        return rows, shares / shares.sum()


class WordCurriculum(Curriculum):
    """Short words come first, and then long words are favoured.

    Long words overfill the bridge, which makes the network lean on the language's structure.
    """

    # A word's weight is a power of its length over TURN: one power below that, another above.
    TURN = 7
    SHORT_POWER = -1.9
    LONG_POWER = 2.8
    # The steps over which the power for long words rises from FIRST_POWER.
    RAMP_STEPS = 30
    # So few words have one letter, or two, that each of those lengths is given this share.
    LEAST_SHARE = 0.02

    def word_weights(self, step: int) -> np.ndarray:
        ratio = np.clip(self.lengths, 1, LONGEST) / self.TURN
        long_power = np.interp(step, (0, self.RAMP_STEPS), (FIRST_POWER, self.LONG_POWER))
        weights = ratio ** np.where(ratio < 1, self.SHORT_POWER, long_power)
        shortest = slice(1, 3)
        least = self.LEAST_SHARE * (weights @ self.counts) / np.maximum(self.counts[shortest], 1)
        weights[shortest] = np.maximum(weights[shortest], least)
        return weights


class PairCurriculum(Curriculum):
    """Short inputs come first, and then all pairs are drawn alike."""

    # Inputs of up to this length are all equally likely from the start.
    SHORT = 6
    RAMP_STEPS = 75

    def word_weights(self, step: int) -> np.ndarray:
        power = np.interp(step, (0, self.RAMP_STEPS), (FIRST_POWER, 0))
        return np.clip(self.lengths, self.SHORT, LONGEST) ** power
