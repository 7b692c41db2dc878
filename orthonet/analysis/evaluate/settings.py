"""The options of ``evaluate``."""

from orthonet.core.settings import Seeded, Tracked, argument, option
from orthonet.models.settings import MODEL_OPTION, ModelSource


class EvaluateSettings(Seeded, Tracked):
    model: ModelSource = argument(MODEL_OPTION, default=None, kw_only=False)
    count: int = option(5000, "How many nonwords of each kind to test.", low=1)
