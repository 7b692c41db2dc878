"""A feed-forward autoencoder with a slot for each position, aligned left or right."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn
from torch.nn import functional as F

from orthonet.core import OrthonetError, say
from orthonet.lexicon.corpus import Corpus
from orthonet.models.banks import PAD, Banks
from orthonet.models.network import Network, Reading


class SlotAutoencoder(Network):
    """The sequence encoder's three hidden layers without their contexts.

    It has as many slots as the corpus's longest word has letters, and the end unit marks an empty
    slot. Aligning right is aligning the reversed string left.
    """

    def __init__(
        self,
        corpus: Corpus,
        *,
        hidden: int = 500,
        bridge: int = 500,
        classes: bool = True,
        right: bool = False,
    ) -> None:
        super().__init__()
        self.settings = {"hidden": hidden, "bridge": bridge, "classes": classes, "right": right}
        self.banks = Banks(corpus.alphabet, classes=classes)
        self.slots = max(len(corpus.alphabet.split(word)) for word in corpus.words)
        width = self.slots * self.banks.units
        self.encoder = nn.Sequential(
            nn.Linear(width, hidden), nn.Tanh(), nn.Linear(hidden, bridge), nn.Tanh()
        )
        self.decoder = nn.Sequential(nn.Linear(bridge, hidden), nn.Tanh(), nn.Linear(hidden, width))

    def fill(self, items: Sequence[str]) -> Tensor:
        """The symbol in each slot."""
        for item in items:
            if (length := len(self.banks.alphabet.split(item))) > self.slots:
                raise OrthonetError(
                    f"{item!r} has {length} letters, and this slot model has {self.slots} slots.",
                    say("Leave out longer strings, or train a model with {encoder:srn}."),
                )
        symbols = self.banks.symbols([self._aligned(item) for item in items])
        symbols = F.pad(symbols, (0, self.slots - symbols.shape[1]), value=PAD)
        return symbols.masked_fill(symbols == PAD, self.banks.end).to(self.device)

    def encode(self, slots: Tensor) -> Tensor:
        return self.encoder(self.banks.patterns[slots].flatten(1))

    def forward(self, slots: Tensor) -> Tensor:
        return self.decoder(self.encode(slots)).unflatten(1, (self.slots, -1))

    def read(self, items: Sequence[str]) -> Reading:
        slots = self.fill(items)
        reading = self.banks.reading(self(slots), slots)
        lengths = (slots != self.banks.end).sum(1).tolist()
        log_activation = np.zeros((len(items), max(lengths) + 1))
        for row, (steps, length) in enumerate(zip(reading.log_activation, lengths, strict=True)):
            letters = steps[:length][::-1] if self.settings["right"] else steps[:length]
            # All the empty slots together stand where the end of the sequence does.
            log_activation[row, : length + 1] = [*letters, steps[length:].sum()]
        outputs = [self._aligned(output) for output in reading.output]
        return Reading(outputs, reading.correct, log_activation)

    def vectors(self, items: Sequence[str]) -> np.ndarray:
        return self.encode(self.fill(items)).cpu().numpy()

    def _aligned(self, item: str) -> str:
        if not self.settings["right"]:
            return item
        alphabet = self.banks.alphabet
        return alphabet.separator.join(reversed(alphabet.split(item)))
