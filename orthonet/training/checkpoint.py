"""A training under way, and its file."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from torch import Tensor

from orthonet.core import PathLike
from orthonet.lexicon.corpus import Corpus
from orthonet.models import storage
from orthonet.models.model import Member, pack_members, unpack_members
from orthonet.models.storage import under
from orthonet.training.settings import Plan


@dataclass
class Checkpoint:
    """The finished ``members``, and how far the learner of the next ones has come."""

    plan: Plan
    corpus: Corpus
    together: bool
    members: tuple[Member, ...] = ()
    step: int = 0
    steps: int = 0
    seconds: float = 0.0
    losses: list[float] = field(default_factory=list)
    learner: dict[str, Tensor] = field(default_factory=dict)

    def save(self, path: PathLike) -> None:
        described, tensors = pack_members(self.members)
        header = {"plan": asdict(self.plan), "networks": described}
        header |= {name: getattr(self, name) for name in _PLAIN}
        tensors |= {f"learner/{name}": it.numpy(force=True) for name, it in self.learner.items()}
        storage.write(path, "checkpoint", header, self.corpus, tensors)

    @classmethod
    def open(cls, path: PathLike) -> "Checkpoint":
        header, corpus, tensors = storage.read(path, "checkpoint")
        return cls(
            Plan(**header["plan"]),
            corpus,
            members=unpack_members(header["networks"], corpus, tensors),
            learner={name: torch.from_numpy(it) for name, it in under("learner/", tensors).items()},
            **{name: header[name] for name in _PLAIN},
        )


_PLAIN = ("together", "step", "steps", "seconds", "losses")


def checkpoint_path(out: PathLike) -> Path:
    return Path(f"{out}.checkpoint")
