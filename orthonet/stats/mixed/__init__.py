"""Mixed models: one function fits them all, and one type holds the result.

``fitting`` hands a family's deviance (``linear`` or ``logit``) to ``search``. Both families
solve the same ``equations``, whose random effects ``structure`` lays out.
"""

from orthonet.stats.mixed.fitting import fit_mixed_model
from orthonet.stats.mixed.model import Effect, Family, MixedModel, RandomCovariance, Test
from orthonet.stats.mixed.separation import Separated
from orthonet.stats.mixed.structure import RandomEffects

__all__ = [
    "Effect", "Family", "MixedModel", "RandomCovariance", "RandomEffects", "Separated",
    "Test", "fit_mixed_model",
]  # fmt: skip
