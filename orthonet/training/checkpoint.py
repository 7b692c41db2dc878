"""A training under way, and its file."""

import os
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path

import torch
from torch import Tensor

from orthonet.core import PathLike
from orthonet.core.files import remove_partials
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


class CheckpointFile:
    """Where a run keeps its checkpoint, without cost to that of an earlier run.

    The earlier one stays in place until this run has work of its own to keep, so a start that
    fails changes nothing. It then gets a name that no other file has.
    """

    def __init__(self, path: Path, notes: list[str], *, resumed: bool) -> None:
        self.path, self._notes = path, notes
        header = storage.peek(path) or {}
        blank = header.get("step") == 0 and not header.get("networks")
        self._occupied = path.exists() and not (resumed or blank)

    def save(self, run: Checkpoint) -> None:
        if run.step or not self._occupied:
            self._vacate()
            run.save(self.path)

    def discard(self) -> None:
        self._vacate()
        self.path.unlink(missing_ok=True)
        remove_partials(self.path)

    def _vacate(self) -> None:
        if self._occupied:
            names = (f"{self.path}.old{number if number > 1 else ''}" for number in count(1))
            kept = self.path.rename(next(name for name in names if not os.path.lexists(name)))
            self._notes.append(f"Started afresh. An unfinished run's checkpoint is kept as {kept}.")
            self._occupied = False
