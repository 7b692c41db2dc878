"""Pairwise contrasts and simple effects, from the model's marginal means."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from orthonet.analysis.factorial.design import Design
from orthonet.analysis.factorial.expressions import Inverse
from orthonet.analysis.factorial.grid import Grid
from orthonet.stats.mixed import Effect, MixedModel

# A factor with more levels has them compared with its first only.
_MOST_PAIRED = 10
_COLUMNS = [
    "factor", "at", "first", "second", "mean_first", "mean_second", "difference", "difference_low",
    "difference_high",
]  # fmt: skip
Held = tuple[tuple[str, str], ...]
"""Some factors, each with the level at which it is held."""


@dataclass(frozen=True)
class Contrast:
    """The ``second`` level of a factor less its ``first``, ``at`` some levels of other factors."""

    factor: str
    first: str
    second: str
    at: Held

    @property
    def sides(self) -> list[dict[str, str]]:
        """The levels of the first mean, and those of the second."""
        return [{self.factor: level, **dict(self.at)} for level in (self.first, self.second)]


def pairwise(grid: Grid, never_pooled: str | None) -> list[Contrast]:
    """Every two levels of each factor: overall, and at each level of what it interacts with."""
    contrasts = []
    for name in map(str, grid.cells):
        for at in held_levels([name], grid, never_pooled):
            for first, second in level_pairs(grid.design, name):
                contrast = Contrast(name, first, second, at)
                if grid.has_all(contrast.sides):
                    contrasts.append(contrast)
    return contrasts


def level_pairs(design: Design, factor: str) -> list[tuple[str, str]]:
    levels = list(design.factors[factor].cat.categories)
    if len(levels) > _MOST_PAIRED:
        return [(levels[0], level) for level in levels[1:]]
    return list(combinations(levels, 2))


def held_levels(compared: Sequence[str], grid: Grid, never_pooled: str | None) -> Iterator[Held]:
    """Where to compare some factors' levels: at each cell of the rest of a term that has them all.

    No comparison averages over the factor that is ``never_pooled``.
    """
    terms = [[factor.label for factor in term] for term in grid.design.factor_terms]
    if grid.is_crossed and len(compared) == 1:
        terms.insert(0, list(compared))
    rests = []
    for term in terms:
        if set(compared) <= set(term) and never_pooled in (None, *term):
            rests.append(tuple(name for name in term if name not in compared))
    for rest in dict.fromkeys(rests):
        for cell in product(*(grid.cells[name].cat.categories for name in rest)):
            yield tuple(zip(rest, cell, strict=True))


def held_text(at: Held) -> str:
    return ", ".join(f"{name} = {level}" for name, level in at)


def contrast_table(
    contrasts: Sequence[Contrast], grid: Grid, fit: MixedModel, inverse: Inverse | None
) -> pd.DataFrame:
    """The means and their difference in the response's unit, and the test on the model's scale."""
    rows, effects = [], []
    for contrast in contrasts:
        sides = np.array([grid.mean(side) for side in contrast.sides])
        effect = fit.effect(sides[1] - sides[0])
        numbers = _in_response_unit(sides @ fit.estimates, effect, inverse)
        at = held_text(contrast.at)
        rows.append((contrast.factor, at, contrast.first, contrast.second, *numbers))
        effects.append(effect)
    tests = fit.table(effects).drop(columns="term")
    table = pd.concat([pd.DataFrame(rows, columns=_COLUMNS), tests], axis=1)
    return with_holm(table, ["factor", "at"])


def with_holm(table: pd.DataFrame, family: list[str]) -> pd.DataFrame:
    """``p_holm`` is corrected among the rows that agree in the columns of ``family``."""
    families = table.groupby(family)["p"]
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
