"""The options of ``replicate``."""

from orthonet.core import PathLike, say
from orthonet.core.settings import Seeded, Tracked, option
from orthonet.exclusions.settings import OptionalRatings
from orthonet.models.settings import ModelSource
from orthonet.training.settings import RECIPE_OPTION, OnDevice, Plan


class ReplicateSettings(OptionalRatings, Seeded, OnDevice, Tracked):
    model: ModelSource = option(None, "Use this model, and train none.", "FILE")
    recipe: str = option(Plan.recipe, RECIPE_OPTION)
    out: PathLike = option(
        "replication", "A folder for the model and report.html.", writes="folder"
    )

    def check(self) -> None:
        super().check()
        if self.model is not None:
            self.refuse(["device", "recipe"], say("with {model}, since nothing is trained"))
