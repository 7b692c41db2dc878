"""The options of ``sweep``, and the axes that its grid may have."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from orthonet.bee.probe.settings import Condition, ProbeSettings
from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike
from orthonet.core.notes import say
from orthonet.core.settings import Declared, Option, Tracked, options_of
from orthonet.lexicon.settings import CORPUS, CORPUS_OPTION
from orthonet.responses.settings import OptionalRatings
from orthonet.training.settings import EMBEDDINGS, OnDevice, Plan

_OF_PROBE = {declared.name: declared for declared in options_of(ProbeSettings)}

TRAINING_AXES = [Declared("corpus", str, CORPUS, CORPUS_OPTION), *options_of(Plan)]
PROBE_AXES = [
    _OF_PROBE["embeddings"]._replace(default=EMBEDDINGS),
    _OF_PROBE["filter"],
    *options_of(Condition),
    _OF_PROBE["seed"],
    Declared("split", int, 1, Option("Run this many splits of the probe, not trainings.")),
]
PLURALS = {"seed": "seeds", "split": "splits"}


@dataclass(frozen=True, kw_only=True)
class SweepSettings(OptionalRatings, OnDevice, Tracked):
    keep_models: Annotated[bool, Option("Store each model in the folder.")] = False
    workers: Annotated[int | None, Option("Jobs at once. Default: one for each core.", low=1)] = (
        None
    )
    scheduler: Annotated[str | None, Option("Use a running Dask cluster.", "ADDRESS")] = None
    slurm: Mapping[str, Any] | None = None
    out: Annotated[
        PathLike, Option("A folder for the jobs, the tables and the plot.", writes="folder")
    ] = "sweep"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.scheduler is not None and self.slurm is not None:
            raise OrthonetError(say("Give {scheduler} or a [slurm] table, not both."))
