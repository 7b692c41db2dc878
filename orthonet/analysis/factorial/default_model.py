"""The formula that the options describe, for a user who writes none."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from orthonet.analysis.factorial.data import Data
from orthonet.analysis.factorial.expressions import quoted
from orthonet.analysis.factorial.formula import Formula, as_variable, parse
from orthonet.analysis.factorial.random_effects import MAX_CORRELATED
from orthonet.analysis.factorial.settings import AnalyseSettings
from orthonet.core import listed

# With one trial in a cell, a slope cannot be told from the residual. Most cells must have more.
_TRIALS_FOR_A_SLOPE = 1.5


def with_intercepts(settings: AnalyseSettings) -> Formula:
    """Crossed factors and centred covariates, before the data show which slopes they can have."""
    terms = [f"center({as_variable(name)})" for name in listed(settings.covariates)]
    if factors := listed(settings.factors):
        terms.insert(0, " * ".join(map(_declared, factors)))
    fixed = " + ".join(terms) or "1"
    response = as_variable(settings.response or "response")
    return parse(f"{response} ~ {fixed} + (1 | participant) + (1 | item)")


def with_slopes(formula: Formula, data: Data, settings: AnalyseSettings) -> Formula:
    """Add a slope for each effect that a participant or an item has several trials of.

    Items that come only once have no random effect.
    """
    factors = listed(settings.factors)
    fixed = formula.typed
    for name in factors:
        fixed = fixed.replace(_declared(name), _written(data.columns[name]))
    parts = [fixed]
    for group, units in (("participant", data.participants), ("item", data.items)):
        if len(set(units)) < len(units):
            parts.append(_random_part(group, units, [data.columns[name] for name in factors]))
    response = formula.response if settings.response else quoted(data.response_name)
    return parse(f"{response} ~ {' + '.join(parts)}")


def _random_part(group: str, units: np.ndarray, factors: Sequence[pd.Series]) -> str:
    within = [factor for factor in factors if factor.groupby(units).nunique().median() > 1]
    effects = ["1"]
    for order in range(1, len(within) + 1):
        for term in combinations(within, order):
            trials_per_cell = term[0].groupby([units, *term]).size().mean()
            if trials_per_cell > _TRIALS_FOR_A_SLOPE:
                effects.append(":".join(map(_written, term)))
    # Which contrasts of three levels are uncorrelated would depend on the levels' order.
    level_counts = [factor.nunique() for factor in within]
    correlated = max(level_counts, default=2) > 2 and math.prod(level_counts) <= MAX_CORRELATED
    bar = "|" if correlated else "||"
    return f"({' + '.join(effects)} {bar} {group})"


def _declared(name: str) -> str:
    return f"factor({quoted(name)})"


def _written(factor: pd.Series) -> str:
    """Its name in a formula, declared a factor if its levels could be read as numbers."""
    name = str(factor.name)
    looks_numeric = factor.drop_duplicates().astype(str).str.match(r"[-+.\d]").any()
    return _declared(name) if looks_numeric else quoted(name)
