"""How Elman's SRN learns."""

import re

import numpy as np
import torch
from torch import Tensor

from orthonet.lexicon.corpus import Corpus
from orthonet.models.banks import PAD
from orthonet.models.prediction import PredictionSRN
from orthonet.training.device import fastest_dtype
from orthonet.training.loop import GradientLearner, warm_then_decay

BATCH, RATE, WEIGHT_DECAY, PASSES, FEWEST_STEPS = 128, 4e-3, 0.1, 5, 100
# Where the corpus is in order of frequency, a word is drawn in proportion to (rank + 5000)^-0.8.
RANK_OFFSET, RANK_POWER = 5000, -0.8


def is_ranked(corpus: Corpus) -> bool:
    """Whether it is a built-in corpus. The order of a user's list may mean anything."""
    return bool(re.fullmatch(r"cmu|cmu_phonemes|cmu_wsj( \(.*\))?|wordfreq:\w+", corpus.name))


def learner(
    network: PredictionSRN, corpus: Corpus, *, seed: int, steps: int | None, rate: float | None
) -> GradientLearner:
    words, dtype = corpus.words, fastest_dtype(network.device)
    steps = steps or max(FEWEST_STEPS, PASSES * min(len(words), 100_000) // BATCH)

    total = np.cumsum((np.arange(len(words)) + RANK_OFFSET) ** (RANK_POWER * is_ranked(corpus)))

    def loss(index: int) -> Tensor:
        rows = np.searchsorted(
            total, np.random.default_rng([seed, index]).random(BATCH) * total[-1]
        )
        symbols = network.banks.symbols([words[row] for row in rows])
        error = network.banks.cross_entropy(network(symbols, dtype), symbols.to(network.device))
        return error / int((symbols != PAD).sum())

    optimiser = torch.optim.AdamW(
        network.parameters(), RATE if rate is None else rate, weight_decay=WEIGHT_DECAY, fused=True
    )
    schedule = warm_then_decay(steps, 30)
    return GradientLearner(network, optimiser, loss, steps=steps, schedule=schedule, seed=seed)
