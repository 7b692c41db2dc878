"""The option that chooses a model."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, TypeAlias

from orthonet.core.files import PathLike
from orthonet.core.settings import Option, Settings

if TYPE_CHECKING:
    from orthonet.models.model import Model

MODEL_FILE = "orthonet-model.safetensors"

ModelSource: TypeAlias = "PathLike | Model | None"
MODEL_OPTION = Option(
    f"A model file. Default: {MODEL_FILE} if it is here, else the reference model.", "FILE"
)


@dataclass(frozen=True, kw_only=True)
class WithModel(Settings):
    model: Annotated[ModelSource, MODEL_OPTION] = None
