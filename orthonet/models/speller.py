"""What every probe is: a language model over symbols, which is given one vector."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from orthonet.models.banks import PAD

END = 0
"""Closes a spelling, and stands as the symbol before the first."""
MAX_STEPS = 129
"""Enough for the longest token of RoBERTa and GPT-2, and its end."""

State = list[Tensor]
"""What a speller keeps from step to step, with a row for each string in every tensor."""


class Speller(nn.Module, ABC):
    """Spells in the given symbols. A string is any sequence of them."""

    def __init__(self, symbols: Iterable[str]) -> None:
        super().__init__()
        self.symbols = ("", *sorted(set(symbols)))
        self.index = {symbol: number for number, symbol in enumerate(self.symbols)}

    @abstractmethod
    def forward(self, vectors: Tensor, targets: Tensor) -> Tensor:
        """Teacher forcing: the logits at each of ``targets[targets != PAD]``."""

    @abstractmethod
    def start(self, vectors: Tensor) -> State:
        """The state before the first symbol."""

    @abstractmethod
    def advance(self, state: State, previous: Tensor) -> tuple[Tensor, State]:
        """The logits of the symbol that follows ``previous``, and the new state."""

    def targets(self, strings: Sequence[Sequence[str]]) -> Tensor:
        """A row for each string, on the CPU: its symbols' numbers, ``END``, then ``PAD``."""
        rows = [[*map(self.index.__getitem__, string), END][:MAX_STEPS] for string in strings]
        table = np.full((len(rows), max(map(len, rows))), PAD)
        for number, row in enumerate(rows):
            table[number, : len(row)] = row
        return torch.from_numpy(table)

    def loss(self, vectors: Tensor, strings: Sequence[Sequence[str]]) -> Tensor:
        """The mean cross-entropy of a symbol."""
        targets = self.targets(strings)
        return F.cross_entropy(self(vectors, targets), targets[targets != PAD].to(vectors.device))

    @torch.no_grad()
    def spell(self, vectors: Tensor, steps: int) -> list[list[str]]:
        """Greedy decoding, for at most ``steps`` symbols."""
        spelled: list[list[str]] = [[] for _ in vectors]
        for rows in torch.arange(len(vectors), device=vectors.device).split(256):
            state, symbols = self.start(vectors[rows]), torch.full_like(rows, END)
            for _ in range(min(steps, MAX_STEPS)):
                logits, state = self.advance(state, symbols)
                symbols = logits.argmax(1)
                going = symbols != END
                if not going.any():
                    break
                rows, symbols = rows[going], symbols[going]
                state = [tensor[going] for tensor in state]
                for row, symbol in zip(rows.tolist(), symbols.tolist(), strict=True):
                    spelled[row].append(self.symbols[symbol])
        return spelled
