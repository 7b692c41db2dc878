"""The options of ``sweep``, and the axes that its grid may have."""

from collections.abc import Mapping
from typing import Any

from orthonet.bee.probe.settings import Condition, ProbeSettings
from orthonet.core import OrthonetError, PathLike, say
from orthonet.core.settings import Declared, Option, Tracked, option, options_of
from orthonet.exclusions.settings import OptionalRatings
from orthonet.lexicon.settings import CORPUS, CORPUS_OPTION
from orthonet.training.settings import EMBEDDINGS, OnDevice, Plan

_OF_PROBE = {declared.name: declared for declared in options_of(ProbeSettings)}

TRAINING_AXES = [Declared("corpus", str, CORPUS, CORPUS_OPTION), *options_of(Plan)]
PROBE_AXES = [
    _OF_PROBE["embeddings"]._replace(default=EMBEDDINGS),
    _OF_PROBE["filter"],
    *options_of(Condition),
    _OF_PROBE["seed"],
    Declared("split", int, 1, Option("Run this many splits of the probe, not trainings.", low=1)),
]
PLURALS = {"seed": "seeds", "split": "splits"}


class SweepSettings(OptionalRatings, OnDevice, Tracked):
    keep_models: bool = option(False, "Store each model in the folder.")
    workers: int | None = option(None, "Jobs at once. Default: one for each core.", low=1)
    scheduler: str | None = option(None, "Use a running Dask cluster.", "ADDRESS")
    slurm: Mapping[str, Any] | None = None
    out: PathLike = option(
        "sweep", "A folder for the jobs, the tables and the plot.", writes="folder"
    )

    def check(self) -> None:
        super().check()
        if self.scheduler is not None and self.slurm is not None:
            raise OrthonetError(say("Give {scheduler} or a [slurm] table, not both."))
        if self.scheduler is not None:
            self.refuse(["workers"], say("with {scheduler}, whose cluster has its own"))
