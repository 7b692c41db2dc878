"""The options of ``evaluate``."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from orthonet.core.settings import Option, Seeded, Tracked
from orthonet.models.settings import MODEL_OPTION, ModelSource


@dataclass(frozen=True)
class EvaluateSettings(Seeded, Tracked):
    model: Annotated[ModelSource, MODEL_OPTION] = None
    _: KW_ONLY
    count: Annotated[int, Option("How many nonwords of each kind to test.", low=1)] = 5000
