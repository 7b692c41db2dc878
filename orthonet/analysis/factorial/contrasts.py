"""Pairwise contrasts and simple effects, from the model's marginal means."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from orthonet.analysis.factorial.design import Design
from orthonet.analysis.factorial.expressions import Inverse
from orthonet.stats.mixed import Effect, MixedModel

# A factor with more levels has them compared with its first only.
_MOST_PAIRED = 10
_COLUMNS = [
    "factor", "at", "first", "second", "mean_first", "mean_second", "difference", "difference_low",
    "difference_high",
]  # fmt: skip


@dataclass(frozen=True)
class Contrast:
    """The ``second`` level of a factor less its ``first``, ``at`` some levels of other factors."""

    factor: str
    first: str
    second: str
    at: tuple[tuple[str, str], ...]


def pairwise(design: Design) -> list[Contrast]:
    """Every two levels of each factor: overall, and at each level of what it interacts with."""
    levels = {str(name): list(factor.cat.categories) for name, factor in design.factors.items()}
    contrasts = []
    for name, own_levels in levels.items():
        pairs = list(combinations(own_levels, 2))
        if len(own_levels) > _MOST_PAIRED:
            pairs = [(own_levels[0], level) for level in own_levels[1:]]
        held_fixed: list[tuple[str, ...]] = [()]
        for term in design.factor_terms:
            if name in term:
                held_fixed.append(tuple(other for other in term if other != name))
        for others in dict.fromkeys(held_fixed):
            for cell in product(*(levels[other] for other in others)):
                at = tuple(zip(others, cell, strict=True))
                contrasts += [Contrast(name, first, second, at) for first, second in pairs]
    return contrasts


def contrast_table(
    contrasts: Sequence[Contrast], design: Design, fit: MixedModel, inverse: Inverse | None
) -> pd.DataFrame:
    """The means and their difference in the response's unit, and the test on the model's scale."""
    grid = design.grid()
    matrix = design.fixed_matrix(grid)

    def marginal_mean(*levels: tuple[str, str]) -> np.ndarray:
        """Its weights on the fixed effects: the mean of the cells with these levels."""
        in_cells = np.all([grid[name] == level for name, level in levels], axis=0)
        return matrix[in_cells].mean(axis=0)

    rows, effects = [], []
    for contrast in contrasts:
        first = marginal_mean((contrast.factor, contrast.first), *contrast.at)
        second = marginal_mean((contrast.factor, contrast.second), *contrast.at)
        effect = fit.effect(second - first)
        means = np.array([first, second]) @ fit.estimates
        at = ", ".join(f"{name} = {level}" for name, level in contrast.at)
        numbers = _in_response_unit(means, effect, inverse)
        rows.append((contrast.factor, at, contrast.first, contrast.second, *numbers))
        effects.append(effect)
    tests = fit.table(effects).drop(columns="term")
    table = pd.concat([pd.DataFrame(rows, columns=_COLUMNS), tests], axis=1)
    families = table.groupby(["factor", "at"])["p"]
    return table.assign(p_holm=families.transform(lambda p: multipletests(p, method="holm")[1]))


def _in_response_unit(means: np.ndarray, effect: Effect, inverse: Inverse | None) -> list[float]:
    """The two means, their difference and its interval. All are NaN if there is no way back."""
    if inverse is None:
        return [np.nan] * 5
    # Holding the midpoint makes the interval exclude zero just when the test does.
    midpoint = means.mean()
    halves = np.array([effect.estimate, effect.low, effect.high]) / 2
    difference, *ends = inverse(midpoint + halves) - inverse(midpoint - halves)
    return [*inverse(means), difference, *sorted(ends)]
