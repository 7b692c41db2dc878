"""One run of the probe: learn a split's training tokens, then spell its test tokens."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from orthonet.bee.probe import transformer
from orthonet.bee.probe.emphasis import emphasis
from orthonet.bee.probe.metrics import score_spellings
from orthonet.bee.probe.settings import SCHEDULES
from orthonet.bee.probe.splits import Split
from orthonet.core import Progress, silent
from orthonet.embeddings.vectors import Embeddings
from orthonet.models import lstm
from orthonet.models.speller import Speller
from orthonet.models.whitening import Whitening
from orthonet.training import lstm_recipe
from orthonet.training.device import find_device, seeded
from orthonet.training.loop import learn


@dataclass(frozen=True)
class Probe:
    """Which probe, and how it is trained. None leaves ``steps`` to the probe or its schedule."""

    kind: str
    schedule: str
    steps: int | None
    device: str

    def run(
        self,
        embeddings: Embeddings,
        split: Split,
        *,
        seed: int,
        stage: str = "probing",
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """A row for each test token, with its ``rank``, the probe's ``output`` and the metrics."""
        device = find_device(self.device)
        tokens = [embeddings.tokens[row] for row in split.train]
        train = torch.from_numpy(embeddings.vectors[split.train])
        test = torch.from_numpy(embeddings.vectors[split.test])
        symbols = "".join(tokens)
        width = train.shape[1]
        steps = self.steps or default_steps(self.kind, self.schedule, len(tokens))
        speller: Speller
        with seeded(seed, device):
            if self.kind == "lstm":
                whiten = Whitening(width).fit(train)
                train, test = whiten(train), whiten(test)
                stretch = emphasis(train, tokens, embeddings.marker)
                train, test = (train @ stretch).to(device), test @ stretch
                speller = lstm.LstmSpeller(symbols, width).to(device)
                learner = lstm_recipe.learner(
                    speller, train.__getitem__, tokens, steps=steps, seed=seed
                )
            else:
                speller = transformer.TransformerSpeller(symbols, width).to(device)
                _, batches = SCHEDULES[self.schedule]
                learner = transformer.learner(
                    speller, train.to(device), tokens, steps=steps, batches=batches, seed=seed
                )
        for _ in learn(learner, stage=stage, progress=progress):
            pass
        # Room for a test token that is longer than any other, without a look at the test tokens.
        spelled = speller.spell(test.to(device), 2 * max(map(len, tokens)))
        scores = score_spellings(
            [embeddings.tokens[row] for row in split.test], list(map("".join, spelled))
        )
        scores.insert(0, "rank", split.test + 1)
        return scores


def default_steps(kind: str, schedule: str, tokens: int) -> int:
    """The updates of a probe that learns this many tokens."""
    return lstm_recipe.usual_steps(tokens) if kind == "lstm" else SCHEDULES[schedule][0]


def random_vectors(embeddings: Embeddings, seed: int) -> Embeddings:
    """The control: the same tokens, with vectors drawn as an untrained RoBERTa's are."""
    vectors = np.random.default_rng(seed).standard_normal(embeddings.vectors.shape, np.float32)
    vectors *= 0.02
    return Embeddings(embeddings.name, embeddings.tokens, vectors, embeddings.marker)
