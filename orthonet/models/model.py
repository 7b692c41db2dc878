"""A trained model, and its file."""

import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from orthonet.core.files import PathLike
from orthonet.lexicon.corpus import Corpus
from orthonet.models import storage
from orthonet.models.network import Network
from orthonet.models.storage import prefixed


@dataclass(frozen=True)
class Member:
    """One network of a model. ``role`` is its part in the ensemble (see ``training.plan``)."""

    network: Network
    encoder: str
    role: str
    seed: int


@dataclass(frozen=True, eq=False)
class Model:
    """One or more networks with the corpus that they learned.

    ``info`` holds the settings of the training, its learning curve and the library versions.
    """

    name: str
    corpus: Corpus
    members: tuple[Member, ...] = field(repr=False)
    info: dict[str, Any] = field(repr=False)

    @property
    def note(self) -> str:
        """Which model this is, in a sentence."""
        size = f"{len(self.members)} members, " if len(self.members) > 1 else ""
        return f"Model: {self.name} ({size}corpus {self.corpus.name}, seed {self.info['seed']})."

    @cached_property
    def first(self) -> Network:
        """The first member in float64, so that no printed digit of P depends on the batch."""
        return copy.deepcopy(self.members[0].network).double()

    def save(self, path: PathLike) -> None:
        """Write the model file. What was at ``path`` survives a failure."""
        described, tensors = pack_members(self.members)
        storage.write(path, "model", self.info | {"networks": described}, self.corpus, tensors)


def pack_members(members: tuple[Member, ...]) -> tuple[list[dict[str, Any]], dict[str, Tensor]]:
    """The members' descriptions and weights, in half the space wherever that loses nothing."""
    described, tensors = [], dict[str, Tensor]()
    for number, member in enumerate(members):
        settings = member.network.settings
        described.append(
            {
                "encoder": member.encoder,
                "role": member.role,
                "seed": member.seed,
                "settings": settings,
            }
        )
        tensors |= prefixed(f"member{number}/", member.network.state_dict())
    return described, {name: _narrowed(tensor.cpu()) for name, tensor in tensors.items()}


def _narrowed(tensor: Tensor) -> Tensor:
    lossless = tensor.dtype == torch.float32 and torch.equal(tensor.half().float(), tensor)
    return tensor.half() if lossless else tensor
