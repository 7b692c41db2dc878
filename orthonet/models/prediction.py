"""Elman's simple recurrent network, which learns to predict each next letter."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from orthonet.lexicon.corpus import Corpus
from orthonet.models import packing
from orthonet.models.banks import Banks
from orthonet.models.network import Network, Reading


class PredictionSRN(Network):
    """Its ``output`` is its guess at each letter, given the true letters before it."""

    def __init__(self, corpus: Corpus, *, hidden: int = 500, classes: bool = True) -> None:
        super().__init__()
        self.settings = {"hidden": hidden, "classes": classes}
        self.banks = Banks(corpus.alphabet, classes=classes)
        self.input = nn.Linear(self.banks.units, hidden)
        self.context = nn.Linear(hidden, hidden, bias=False)
        self.output = nn.Linear(hidden, self.banks.units)

    def forward(self, symbols: Tensor, dtype: torch.dtype | None = None) -> Tensor:
        """The output layer's net input at each step of each string, and 0 past its end."""
        packed = packing.pack(symbols, self.device)
        # The end unit also marks the start of a string.
        start = packed.symbols.new_full((packed.sizes[0],), self.banks.end)
        patterns = self.banks.patterns[torch.cat([start, packed.symbols[packed.previous]])]
        dtype = dtype or patterns.dtype
        net_input, context = self.input(patterns).to(dtype), self.context.weight.to(dtype)
        hidden = _Recurrence.apply(net_input, context, packed)
        outputs = self.output(hidden.to(patterns.dtype))
        steps = torch.arange(len(packed.sizes)).repeat_interleave(torch.tensor(packed.sizes))
        padded = outputs.new_zeros(*symbols.shape, self.banks.units)
        return padded.index_put((packed.strings, steps.to(self.device)), outputs)

    def read(self, items: Sequence[str]) -> Reading:
        symbols = self.banks.symbols(items)
        return self.banks.reading(self(symbols), symbols)


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, net_input: Tensor, context: Tensor, packed: packing.Packed) -> Tensor:
        hidden = packing.run_forward_(net_input.clone(), context, packed.sizes)
        ctx.save_for_backward(hidden, context)
        ctx.packed = packed
        return hidden

    @staticmethod
    def backward(ctx: Any, *errors: Tensor) -> tuple[Tensor, Tensor, None]:
        (hidden, context), packed = ctx.saved_tensors, ctx.packed
        error = packing.run_backward_(errors[0].clone(), hidden, context, packed.sizes)
        return error, error[packed.sizes[0] :].T @ hidden[packed.previous], None
