"""The options of ``replicate``."""

from dataclasses import dataclass
from typing import Annotated

from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike
from orthonet.core.notes import say
from orthonet.core.settings import Option, Seeded, Tracked
from orthonet.models.settings import ModelSource
from orthonet.responses.settings import OptionalRatings
from orthonet.training.settings import RECIPE_OPTION, OnDevice, Plan


@dataclass(frozen=True, kw_only=True)
class ReplicateSettings(OptionalRatings, Seeded, OnDevice, Tracked):
    model: Annotated[ModelSource, Option("Use this model, and train none.", "FILE")] = None
    recipe: Annotated[str, RECIPE_OPTION] = Plan.recipe
    out: Annotated[PathLike, Option("A folder for the model and report.html.", writes="folder")] = (
        "replication"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model is not None and self.recipe != Plan.recipe:
            cause = say("{model} is used in place of training.")
            raise OrthonetError(cause, say("Leave out {recipe}."))
