"""The option that chooses a model."""

from typing import TYPE_CHECKING, TypeAlias

from orthonet.core import PathLike
from orthonet.core.settings import Option, Settings, option

if TYPE_CHECKING:
    from orthonet.models.model import Model

MODEL_FILE = "orthonet-model.safetensors"

ModelSource: TypeAlias = "PathLike | Model | None"
MODEL_OPTION = Option(
    f"A model file. Default: {MODEL_FILE} if it is here, else the reference model.", "FILE"
)


class WithModel(Settings):
    model: ModelSource = option(None, MODEL_OPTION)
