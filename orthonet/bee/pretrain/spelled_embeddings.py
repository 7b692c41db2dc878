"""The probe in reverse: embeddings that learn to hold their tokens' spellings."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from orthonet.core import Progress, silent
from orthonet.models import lstm
from orthonet.training import lstm_recipe
from orthonet.training.device import seeded
from orthonet.training.loop import learn

EPOCHS = 20
# A row meets its token once an epoch, so it must move far faster than the speller's weights.
GAIN = 10.0
# A spelling that must survive noise is written plainly enough for another probe to read.
NOISE = 0.5


class LearnedEmbeddings(nn.Module):
    """Rows that start at 0, so that they come to hold nothing but spelling."""

    def __init__(self, tokens: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(tokens, width))

    def forward(self, rows: Tensor) -> Tensor:
        vectors = GAIN * F.embedding(rows.to(self.weight.device), self.weight)
        # Capping the length keeps a row from outgrowing the noise.
        cap = math.sqrt(vectors.shape[1])
        vectors = vectors * cap / vectors.norm(dim=1, keepdim=True).clamp(min=cap)
        return vectors + NOISE * torch.randn_like(vectors) if self.training else vectors


def learn_spellings(
    tokens: Sequence[str],
    width: int,
    *,
    steps: int | None,
    seed: int,
    device: torch.device,
    progress: Progress = silent,
) -> Tensor:
    """A vector for each token, learned along with a speller. Their mean is 0 and their SD 1."""
    with seeded(seed, device):
        speller = lstm.LstmSpeller("".join(tokens), width).to(device)
    table = LearnedEmbeddings(len(tokens), width).to(device)
    steps = steps or lstm_recipe.usual_steps(len(tokens), EPOCHS)
    learner = lstm_recipe.learner(speller, table, tokens, steps=steps, seed=seed)
    for _ in learn(learner, stage="learning to spell", progress=progress):
        pass
    vectors = table.eval()(torch.arange(len(tokens))).detach().cpu()
    vectors -= vectors.mean(0)
    return vectors / vectors.std()
