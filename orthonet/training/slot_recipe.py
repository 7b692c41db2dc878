"""How the slot models learn."""

import torch
from torch import Tensor

from orthonet.lexicon.corpus import Corpus
from orthonet.models.slots import SlotAutoencoder
from orthonet.training.loop import GradientLearner, batch_rows
from orthonet.training.stopping import PAPER_ACCURACY

BATCH = 128
RATE = 1e-3
MOST_STEPS = 10_000
# Accuracy is checked every so many steps, on a fixed sample of words.
CHECK_EVERY, SAMPLE = 5, 2000


class SlotLearner(GradientLearner):
    """Adam until the paper's share of words is exact, so that selectivity can be compared."""

    def __init__(
        self,
        network: SlotAutoencoder,
        corpus: Corpus,
        *,
        seed: int,
        steps: int | None,
        rate: float | None,
    ) -> None:
        def slots(size: int, index: int) -> Tensor:
            rows = batch_rows(len(corpus.words), size, seed, index)
            return network.fill([corpus.words[row] for row in rows])

        def loss(index: int) -> Tensor:
            batch = slots(BATCH, index)
            return network.banks.cross_entropy(network(batch), batch) / batch.numel()

        optimiser = torch.optim.Adam(
            network.parameters(), RATE if rate is None else rate, fused=True
        )
        super().__init__(
            network, optimiser, loss, steps=steps or MOST_STEPS, schedule=lambda _: 1, seed=seed
        )
        self.network = network
        self.sample = None if steps else slots(SAMPLE, 0)

    def step(self, index: int) -> float:
        loss = super().step(index)
        if self.sample is not None and (index + 1) % CHECK_EVERY == 0:
            with torch.no_grad():
                right = self.network.banks.judge(self.network(self.sample), self.sample)[1]
            if right.all(1).float().mean() >= PAPER_ACCURACY:
                self.steps = index + 1
        return loss
