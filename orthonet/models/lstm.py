"""The default probe: one LSTM layer that is given the vector at every step.

Beside the LSTM's state, the output sees features of that state multiplied by linear readings of
the vector. So each context can put its own question to the vector: "after *q*, is there a *u*?"
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from orthonet.models.packing import pack
from orthonet.models.speller import END, Speller, State

HIDDEN = 256
PRODUCTS = 512
SYMBOL_WIDTH = 48


class SymbolTable(nn.Module):
    """A row for each symbol. A capital shares most of its row with its small letter."""

    small: Tensor
    capital: Tensor

    def __init__(self, index: dict[str, int], width: int, initial_sd: float) -> None:
        super().__init__()
        small = torch.tensor([index.get(symbol.lower(), row) for symbol, row in index.items()])
        self.register_buffer("small", small, persistent=False)
        is_capital = small != torch.arange(len(index))
        self.register_buffer("capital", is_capital.long(), persistent=False)
        self.letter = nn.Parameter(torch.randn(len(index), width) * initial_sd)
        self.case = nn.Parameter(torch.randn(2, width) * initial_sd)
        self.own = nn.Parameter(torch.zeros(len(index), width))

    def forward(self) -> Tensor:
        shared = F.embedding(self.small, self.letter) + F.embedding(self.capital, self.case)
        return shared + 0.3 * self.own


class LstmSpeller(Speller):
    """In training a share of the previous symbols are ``blanks``, so it must use the vector."""

    def __init__(
        self, symbols: Iterable[str], inputs: int, *, dropout: float = 0.16, blanks: float = 0.1
    ) -> None:
        super().__init__(symbols)
        self.dropout, self.blanks = nn.Dropout(dropout), blanks
        self.vector = nn.Linear(inputs, 4 * HIDDEN + PRODUCTS)
        self.vector.weight.detach().mul_(0.3)
        self.symbol = SymbolTable(self.index, SYMBOL_WIDTH, 1.0)
        self.symbol_to_gates = nn.Linear(SYMBOL_WIDTH, 4 * HIDDEN, bias=False)
        self.context = nn.Linear(HIDDEN, 4 * HIDDEN, bias=False)
        self.features = nn.Linear(HIDDEN, PRODUCTS)
        self.output = SymbolTable(self.index, HIDDEN + PRODUCTS, 0.02)
        self.bias = nn.Parameter(torch.zeros(len(self.symbols)))

    def forward(self, vectors: Tensor, targets: Tensor) -> Tensor:
        packed = pack(targets, vectors.device)
        sizes = packed.sizes
        previous = F.pad(packed.symbols[packed.previous], (sizes[0], 0), value=END)
        gates, readings = (part.index_select(0, packed.strings) for part in self._read(vectors))
        hidden = cell = vectors.new_zeros(sizes[0], HIDDEN)
        states: list[Tensor] = []
        for step in self._with_symbols(gates, previous).split(sizes):
            if states:
                step = torch.addmm(step, hidden[: len(step)], self.context.weight.T)
            hidden, cell = _cell(step, cell[: len(step)])
            states.append(hidden)
        logits = self._logits(torch.cat(states), readings)
        return logits.index_select(0, packed.strings.argsort(stable=True))

    def start(self, vectors: Tensor) -> State:
        rest = vectors.new_zeros(len(vectors), HIDDEN)
        return [*self._read(vectors), rest, rest]

    def advance(self, state: State, previous: Tensor) -> tuple[Tensor, State]:
        gates, readings, hidden, cell = state
        hidden, cell = _cell(self._with_symbols(gates, previous) + self.context(hidden), cell)
        return self._logits(hidden, readings), [gates, readings, hidden, cell]

    def _read(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """All that a vector contributes, computed once for its whole string."""
        gates, readings = self.vector(self.dropout(vectors)).split([4 * HIDDEN, PRODUCTS], 1)
        return gates, self.dropout(readings)

    def _with_symbols(self, gates: Tensor, previous: Tensor) -> Tensor:
        symbols = F.embedding(previous, self.symbol())
        if self.training:
            symbols = symbols * (torch.rand_like(symbols[:, :1]) >= self.blanks)
        return torch.addmm(gates, symbols, self.symbol_to_gates.weight.T)

    def _logits(self, hidden: Tensor, readings: Tensor) -> Tensor:
        products = self.features(hidden).relu_() * readings
        return F.linear(torch.cat([hidden, products], 1), self.output(), self.bias)


def _cell(net_input: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    gates, candidate = net_input.split([3 * HIDDEN, HIDDEN], 1)
    input_gate, forget_gate, output_gate = gates.sigmoid().chunk(3, 1)
    cell = torch.addcmul(forget_gate * cell, input_gate, candidate.tanh())
    return output_gate * cell.tanh(), cell
