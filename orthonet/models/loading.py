"""Opening a model: the one named, the one in the working directory, or the reference."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from orthonet.core import defaults
from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike
from orthonet.lexicon.corpus import Corpus
from orthonet.models import prediction, slots, storage
from orthonet.models.model import Member, Model
from orthonet.models.network import Network
from orthonet.models.sequence_encoder import SequenceEncoder
from orthonet.models.storage import under

REFERENCE = Path(__file__).with_name("reference.safetensors")

ModelSource = PathLike | Model | None


def load_model(source: ModelSource = None) -> Model:
    """Open a model file, or the model that ships in the package if ``source`` is "reference".

    With no ``source`` it is ``orthonet-model.safetensors`` in the working directory if there is
    one, else the reference model.
    """
    if isinstance(source, Model):
        return source
    if source is None:
        source = defaults.MODEL_FILE if Path(defaults.MODEL_FILE).exists() else "reference"
    shipped = source == "reference"
    header, corpus, tensors = storage.read(REFERENCE if shipped else source, "model")
    members = unpack_members(header.pop("networks", None), corpus, tensors)
    return Model("the reference model" if shipped else str(source), corpus, members, header)


def unpack_members(
    described: list[dict[str, Any]], corpus: Corpus, tensors: dict[str, Tensor]
) -> tuple[Member, ...]:
    members = []
    try:
        for number, entry in enumerate(described):
            with torch.random.fork_rng(devices=[]):
                network = network_class(entry["encoder"])(corpus, **entry["settings"])
            network.load_state_dict(under(f"member{number}/", tensors))
            network.eval().requires_grad_(False)
            members.append(Member(network, entry["encoder"], entry["role"], entry["seed"]))
    except (KeyError, TypeError, RuntimeError) as error:
        raise OrthonetError(
            f"The file's weights do not fit its description. {storage.REMEDY}"
        ) from error
    return tuple(members)


def network_class(encoder: str) -> Callable[..., Network]:
    if encoder == "bee":
        from orthonet.models.bee_encoder import BeeEncoder

        return BeeEncoder
    classes: dict[str, Callable[..., Network]] = {
        "srn": SequenceEncoder,
        "elman": prediction.PredictionSRN,
        "slots-left": slots.SlotAutoencoder,
        "slots-right": slots.SlotAutoencoder,
    }
    return classes[encoder]
