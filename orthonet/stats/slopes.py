"""Which random slopes a design calls for (Barr, Levy, Scheepers & Tily, 2013)."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

UNITS = ("participant", "item")
MAX_CORRELATED = 12
# What varies within fewer units than this is a slip in the data, such as an age typed two ways.
_SHARE_OF_UNITS = 0.1
# With one trial for each random effect, the last cannot be told from the residual. Most units
# must have more.
_SPARE_TRIALS = 0.5


def varies_within(variable: pd.Series, units: np.ndarray) -> bool:
    """Whether participants or items, which ``units`` names for each trial, meet several values."""
    return bool((variable.groupby(units).nunique() > 1).mean() > _SHARE_OF_UNITS)


def has_slope(term: Sequence[pd.Series], columns: np.ndarray, units: np.ndarray) -> bool:
    """Whether a term needs a slope over these units, and they have the trials for one.

    ``term`` has its variables: numbers for a covariate, and anything else for a factor. ``columns``
    code it. Those of an interaction may be constant though both its factors vary.
    """
    if not all(varies_within(variable, units) for variable in term):
        return False
    if not any(varies_within(pd.Series(column), units) for column in columns.T):
        return False
    factors = [variable for variable in term if not is_numeric_dtype(variable)]
    effects_a_cell = 2 ** (len(term) - len(factors))
    trials_a_cell = term[0].groupby([units, *factors], observed=True).size().mean()
    return bool(trials_a_cell > effects_a_cell + _SPARE_TRIALS)


def need_correlations(level_counts: Iterable[int]) -> bool:
    """With three levels, which contrasts were uncorrelated would depend on the levels' order."""
    return max(level_counts, default=0) > 2


def are_correlated(level_counts: Iterable[int], effect_count: int) -> bool:
    """Whether the default model lets a unit's effects correlate, given their factors' levels."""
    return need_correlations(level_counts) and effect_count <= MAX_CORRELATED
