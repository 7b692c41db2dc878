"""The authors' probe: a decoder-only transformer whose first input is the token's vector."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from orthonet.models.banks import PAD
from orthonet.models.speller import MAX_STEPS, Speller, State
from orthonet.training.loop import GradientLearner, batch_rows

HEADS = 8
DROPOUT = 0.1
BATCH_SYMBOLS = 1024
WARM_UP = 100


class TransformerLayer(nn.Module):
    """A pre-norm layer. Unlike torch's own, it can keep its keys and values while decoding."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.queries_keys_values = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.mix = nn.Sequential(nn.Linear(width, width), nn.Dropout(DROPOUT))
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, 4 * width),
            nn.ReLU(),
            nn.Linear(4 * width, width),
            nn.Dropout(DROPOUT),
        )

    def forward(self, x: Tensor, past: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """``x`` is whole sequences, or the one step that follows ``past``."""
        heads = self.queries_keys_values(x).unflatten(2, (3, HEADS, -1)).permute(0, 2, 3, 1, 4)
        seen = heads[:, 1:] if past is None else torch.cat([past, heads[:, 1:]], 3)
        attended = F.scaled_dot_product_attention(
            heads[:, 0], seen[:, 0], seen[:, 1], is_causal=past is None
        )
        x = x + self.mix(attended.transpose(1, 2).flatten(2))
        return x + self.feed_forward(x), seen


class TransformerSpeller(Speller):
    def __init__(
        self, symbols: Iterable[str], inputs: int, *, width: int = 512, layers: int = 6
    ) -> None:
        super().__init__(symbols)
        self.width = width
        self.vector = nn.Linear(inputs, width, bias=False)
        self.symbol = nn.Embedding(len(self.symbols), width)
        self.position = nn.Parameter(torch.randn(MAX_STEPS, width) / math.sqrt(width))
        self.dropout = nn.Dropout(DROPOUT)
        self.layers = nn.ModuleList(TransformerLayer(width) for _ in range(layers))
        self.output = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, len(self.symbols)))

    def forward(self, vectors: Tensor, targets: Tensor) -> Tensor:
        targets = targets.to(vectors.device)
        x = torch.cat([self._first(vectors)[:, None], self.symbol(targets[:, :-1].clamp(min=0))], 1)
        x = self.dropout(x + self.position[: x.shape[1]])
        for layer in self.layers:
            x, _ = layer(x)
        return self.output(x[targets != PAD])

    def start(self, vectors: Tensor) -> State:
        nothing = vectors.new_empty(len(vectors), 2, HEADS, 0, self.width // HEADS)
        return [self._first(vectors), *[nothing] * len(self.layers)]

    def advance(self, state: State, previous: Tensor) -> tuple[Tensor, State]:
        first, *pasts = state
        step = pasts[0].shape[3]
        x = ((self.symbol(previous) if step else first) + self.position[step])[:, None]
        for number, layer in enumerate(self.layers):
            x, pasts[number] = layer(x, pasts[number])
        return self.output(x[:, 0]), [first, *pasts]

    def _first(self, vectors: Tensor) -> Tensor:
        # fairseq scales every input by the root of the width.
        return self.vector(vectors) * math.sqrt(self.width)


def learner(
    speller: Speller, vectors: Tensor, tokens: Sequence[str], *, steps: int, batches: int, seed: int
) -> GradientLearner:
    """The authors' training, with the gradients of ``batches`` batches in each update."""
    groups = length_batches(tokens)
    sizes = [sum(_steps(tokens[row]) for row in rows) for rows in groups]

    def loss(index: int) -> Tensor:
        turns = range(index * batches, (index + 1) * batches)
        chosen = [batch_rows(len(groups), 1, seed, turn)[0] for turn in turns]
        symbols = sum(sizes[number] for number in chosen)
        total = vectors.new_zeros(())
        for number in chosen:
            # Each batch but the last goes back at once, so that only one is held in memory.
            if total.requires_grad:
                total.backward()
            rows = groups[number]
            mean = speller.loss(vectors[rows], [tokens[row] for row in rows])
            total = total.detach() + mean * sizes[number] / symbols
        return total

    optimiser = torch.optim.AdamW(
        speller.parameters(), 5e-4, betas=(0.9, 0.98), weight_decay=0.01, fused=True
    )
    return GradientLearner(
        speller, optimiser, loss, steps=steps, schedule=inverse_root, seed=seed, clip=math.inf
    )


def inverse_root(index: int) -> float:
    return min((index + 1) / WARM_UP, math.sqrt(WARM_UP / (index + 1)))


def length_batches(tokens: Sequence[str]) -> list[list[int]]:
    """Rows of like length, with at most ``BATCH_SYMBOLS`` in a batch, padding included."""
    groups: list[list[int]] = [[]]
    for row in np.argsort([len(token) for token in tokens], kind="stable").tolist():
        if (len(groups[-1]) + 1) * _steps(tokens[row]) > BATCH_SYMBOLS:
            groups.append([])
        groups[-1].append(row)
    return groups


def _steps(token: str) -> int:
    return min(len(token) + 1, MAX_STEPS)
