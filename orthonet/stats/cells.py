"""A factorial design by the means of participants or of items: cell means, F1, F2 and min F′."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg, stats

from orthonet.stats.estimates import Undefined
from orthonet.stats.mixed import Test

# An error sum of squares below this share of the total is rounding error.
_NO_ERROR = 1e-20


@dataclass(frozen=True)
class UnitMeans:
    """Each participant's or item's mean in each cell of the factors that vary ``within`` them.

    ``levels`` has each one's level of the other factors. ``incomplete`` units lack a cell, and are
    in neither table.
    """

    means: pd.DataFrame
    levels: pd.DataFrame
    within: list[str]
    incomplete: list[str]


def unit_means(values: np.ndarray, factors: pd.DataFrame, units: np.ndarray) -> UnitMeans:
    """``factors`` has a categorical column for each, and ``units`` names each trial's unit."""
    by_unit = factors.groupby(units, observed=True)
    within = [name for name in factors.columns if by_unit[name].nunique().max() > 1]
    cells, cell_count = _cell_numbers(factors[within])
    means = pd.Series(values).groupby([units, cells]).mean().unstack()
    means = means.reindex(columns=range(cell_count))
    complete = means.notna().all(axis=1)
    levels = by_unit.first().drop(columns=within)
    return UnitMeans(means[complete], levels[complete], within, means.index[~complete].tolist())


def anova(units: UnitMeans, factors: pd.DataFrame, terms: Sequence[Sequence[str]]) -> list[Test]:
    """Each term in the full factorial ANOVA, with type III sums of squares and no correction for
    sphericity. By hand, as pingouin takes two factors at most."""
    level_counts = {name: len(factors[name].cat.categories) for name in factors.columns}
    within = {name: level_counts[name] for name in units.within}
    between = {name: level_counts[name] for name in units.levels.columns}
    groups, group_count = _cell_numbers(units.levels)
    group_sizes = np.bincount(groups, minlength=group_count)
    if group_sizes.min() == 0 or len(groups) <= group_count:
        raise Undefined("Too few have a mean in every cell.")

    tests = []
    for term in terms:
        scores = units.means.to_numpy() @ _contrasts(within, term).T
        group_means = pd.DataFrame(scores).groupby(groups).mean().to_numpy()
        hypothesis = _contrasts(between, term)
        effect = hypothesis @ group_means
        unscaled_covariance = hypothesis / group_sizes @ hypothesis.T
        effect_squares = np.trace(effect.T @ np.linalg.solve(unscaled_covariance, effect))
        error_squares = ((scores - group_means[groups]) ** 2).sum()
        if error_squares <= _NO_ERROR * (scores**2).sum():
            raise Undefined("Their means leave no error variance.")
        df1, df2 = effect.size, (len(groups) - group_count) * scores.shape[1]
        f = float(effect_squares / df1 / (error_squares / df2))
        tests.append(Test(f, df1, df2, float(stats.f.sf(f, df1, df2))))
    return tests


def min_f(by_participants: Test, by_items: Test) -> Test:
    """Clark's (1973) min F′, from F1 and F2."""
    f1, df1, error_df1, _ = by_participants
    f2, _, error_df2, _ = by_items
    if not (error_df1 and error_df2 and f1 + f2):
        return Test(0.0, df1, None, 1.0)
    f = f1 * f2 / (f1 + f2)
    df2 = (f1 + f2) ** 2 / (f1**2 / error_df2 + f2**2 / error_df1)
    return Test(f, df1, df2, float(stats.f.sf(f, df1, df2)))


def observed_means(
    values: np.ndarray, factors: pd.DataFrame, participants: np.ndarray
) -> pd.DataFrame:
    """The mean and SD of participants' means in each cell, indexed by the levels."""
    keys = [participants, *(factors[name] for name in factors)]
    of_participants = pd.Series(values).groupby(keys, observed=True).agg(["mean", "size"])
    cells = of_participants.groupby(level=list(range(1, len(keys))), observed=True)
    return cells.agg(
        observed=("mean", "mean"),
        sd=("mean", "std"),
        participants=("mean", "size"),
        trials=("size", "sum"),
    )


def _cell_numbers(factors: pd.DataFrame) -> tuple[np.ndarray, int]:
    """Each row's cell, with the last factor's level changing fastest, and the number of cells."""
    numbers, cell_count = np.zeros(len(factors), dtype=int), 1
    for _, factor in factors.items():
        level_count = len(factor.cat.categories)
        numbers = numbers * level_count + factor.cat.codes.to_numpy()
        cell_count *= level_count
    return numbers, cell_count


def _contrasts(level_counts: Mapping[str, int], term: Sequence[str]) -> np.ndarray:
    """Orthonormal rows over the cells, which compare the term's factors and average the others."""
    rows = np.ones((1, 1))
    for name, count in level_counts.items():
        average = np.full((1, count), 1 / math.sqrt(count))
        rows = np.kron(rows, linalg.helmert(count) if name in term else average)
    return rows
