"""A trained model, and its file. torch is imported only when a network is first used."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from orthonet.core import OrthonetError, PathLike
from orthonet.core.files import reading
from orthonet.core.suffixes import MODELS, format_of
from orthonet.lexicon.corpus import Corpus
from orthonet.models import storage
from orthonet.models.storage import Arrays, prefixed, under

if TYPE_CHECKING:
    from orthonet.models.network import Network


@dataclass(frozen=True)
class _Stored:
    corpus: Corpus
    settings: dict[str, Any]
    weights: Arrays


@dataclass(frozen=True, eq=False)
class Member:
    """One network of a model. ``role`` is its part in the ensemble (see ``training.ensemble``)."""

    source: "Network | _Stored" = field(repr=False)
    encoder: str
    role: str
    seed: int

    @cached_property
    def network(self) -> "Network":
        if not isinstance(self.source, _Stored):
            return self.source
        from orthonet.models.building import build

        with _as_described():
            return build(self.encoder, **vars(self.source))

    @property
    def weights(self) -> Arrays:
        """As they are stored: in half the space wherever that loses nothing."""
        if isinstance(self.source, _Stored):
            return self.source.weights
        state = self.source.state_dict()
        return {name: _narrowed(tensor.numpy(force=True)) for name, tensor in state.items()}


@dataclass(frozen=True, eq=False)
class Model:
    """One or more networks with the corpus that they learned.

    Attributes
    ----------
    name : str
        What notes call it, which is usually its file.
    corpus : Corpus
        The words that it was trained on.
    members : tuple of Member
        Its networks. There are several in an ensemble.
    info : dict
        The settings of the training, its learning ``curve`` and the libraries' ``versions``.
    norms : dict of numpy.ndarray
        What measures derive from the model alone, such as the scale of ``wordlikeness``. They are
        saved with it.
    """

    name: str
    corpus: Corpus
    members: tuple[Member, ...] = field(repr=False)
    info: dict[str, Any] = field(repr=False)
    norms: Arrays = field(default_factory=dict, init=False, repr=False)

    @property
    def note(self) -> str:
        """Which model this is, in a sentence."""
        size = f"{len(self.members)} members, " if len(self.members) > 1 else ""
        about = f"corpus {self.corpus.name}, seed {self.info['seed']}, hash {self.hash}"
        return f"Model: {self.name} ({size}{about})."

    @cached_property
    def hash(self) -> str:
        """The start of the SHA-256 of the weights, whatever the file is called or else holds."""
        return storage.digest(_all_weights(self.members))[:12]

    @cached_property
    def first(self) -> "Network":
        """The first member in float64, so that no printed digit of P depends on the batch."""
        return copy.deepcopy(self.members[0].network).double()

    def save(self, path: PathLike) -> None:
        """Write the model file. What was at ``path`` survives a failure."""
        format_of(path, MODELS)
        described, arrays = pack_members(self.members)
        arrays |= prefixed("norms/", self.norms)
        storage.write(path, "model", self.info | {"networks": described}, self.corpus, arrays)

    @classmethod
    def open(cls, path: PathLike, name: str) -> "Model":
        """Read a model file. ``load_model`` also checks its networks."""
        reading(path)
        header, corpus, arrays = storage.read(path, "model")
        members = unpack_members(header.pop("networks", None), corpus, arrays)
        model = cls(name, corpus, members, header)
        model.norms.update(under("norms/", arrays))
        return model


def pack_members(members: tuple[Member, ...]) -> tuple[list[dict[str, Any]], Arrays]:
    """The members' descriptions and weights."""
    described = []
    for member in members:
        about = {name: getattr(member, name) for name in ("encoder", "role", "seed")}
        described.append(about | {"settings": member.network.settings})
    return described, _all_weights(members)


def _all_weights(members: tuple[Member, ...]) -> Arrays:
    arrays: Arrays = {}
    for number, member in enumerate(members):
        arrays |= prefixed(f"member{number}/", member.weights)
    return arrays


def unpack_members(
    described: list[dict[str, Any]], corpus: Corpus, arrays: Arrays
) -> tuple[Member, ...]:
    members = []
    with _as_described():
        for number, entry in enumerate(described):
            stored = _Stored(corpus, entry["settings"], under(f"member{number}/", arrays))
            members.append(Member(stored, entry["encoder"], entry["role"], entry["seed"]))
    return tuple(members)


@contextmanager
def _as_described() -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, RuntimeError) as error:
        cause = "The file's weights do not fit its description."
        raise OrthonetError(cause, storage.REMEDY) from error


def _narrowed(array: np.ndarray) -> np.ndarray:
    if array.dtype != np.float32:
        return array
    with np.errstate(over="ignore", under="ignore"):
        half = array.astype(np.float16)
    return half if np.array_equal(half, array) else array
