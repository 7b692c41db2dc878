"""Regressions over items: one predictor, what it adds to others, and two predictors compared."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats
from statsmodels.regression.linear_model import OLS, RegressionResults

from orthonet.stats.estimates import Undefined, basis, correlation, t_p, varies

# A correlation above this differs from 1 by rounding error.
_PERFECT = 1 - 1e-12


@dataclass(frozen=True)
class Regression:
    """A straight line, fitted by least squares.

    Attributes
    ----------
    r2 : float
        The share of the variance that it explains.
    slope, intercept : float
        The line.
    p : float
        The two-sided p value of the slope.
    df : int
        The residual degrees of freedom.
    slope_se, slope_low, slope_high : float
        The slope's standard error and 95% interval.
    r : float
        Pearson's correlation.
    r_low, r_high, r2_low, r2_high : float or None
        Fisher's 95% interval for r, and its square. They need four items.
    """

    r2: float
    slope: float
    p: float
    df: int
    intercept: float
    slope_se: float
    slope_low: float
    slope_high: float
    r: float
    r_low: float | None
    r_high: float | None
    r2_low: float | None
    r2_high: float | None


@dataclass(frozen=True)
class Increment:
    """The variance that a predictor adds to its controls.

    Attributes
    ----------
    r2_controls, r2_full, r2_added : float
        R² without the predictor, R² with it, and their difference.
    F : float or None
        The test of that difference, or None for a perfect fit.
    df1, df2 : int
        Its degrees of freedom.
    p : float
        Its p value.
    partial_r : float
        The predictor's correlation with the controls partialled out.
    partial_r_low, partial_r_high : float or None
        Its 95% interval.
    """

    r2_controls: float
    r2_full: float
    r2_added: float
    F: float | None
    df1: int
    df2: int
    p: float
    partial_r: float
    partial_r_low: float | None
    partial_r_high: float | None


@dataclass(frozen=True)
class Difference:
    """Two correlations with the same ratings, compared.

    Attributes
    ----------
    r_first, r_second, difference : float
        The correlations, and the first less the second.
    low, high : float
        Zou's 95% interval for the difference.
    t, p : float or None
        Williams's test, or None if the two measures are the same.
    df : int
        Its degrees of freedom.
    """

    r_first: float
    r_second: float
    difference: float
    low: float
    high: float
    t: float | None
    df: int
    p: float | None


def regress(means: np.ndarray, predictor: np.ndarray) -> Regression:
    """Least squares, as R's ``lm(means ~ predictor)``. R²'s interval is the square of r's."""
    if len(means) < 3:
        raise Undefined(f"It needs at least 3 items; there are {len(means)}.")
    if not varies(predictor):
        raise Undefined("The predictor is the same for every item.")
    if not varies(means):
        raise Undefined("Every item has the same mean rating.")
    found = correlation(predictor, means)
    fit = _least_squares(means, stats.zscore(predictor))
    per_sd = np.r_[fit.params[1], fit.bse[1], fit.conf_int()[1]]
    slope, se, low, high = (per_sd / predictor.std()).tolist()
    r2_low = r2_high = None
    if found.low is not None and found.high is not None:
        r2_low, r2_high = sorted((found.low**2, found.high**2))
        r2_low = 0.0 if found.low < 0 < found.high else r2_low
    return Regression(
        r2=found.r**2,
        slope=slope,
        p=found.p,
        df=found.df,
        intercept=float(means.mean() - slope * predictor.mean()),
        slope_se=se,
        slope_low=low,
        slope_high=high,
        r=found.r,
        r_low=found.low,
        r_high=found.high,
        r2_low=r2_low,
        r2_high=r2_high,
    )


def added_variance(means: np.ndarray, predictor: np.ndarray, controls: np.ndarray) -> Increment:
    """As R's ``anova(lm(means ~ controls), lm(means ~ controls + predictor))``."""
    axes = basis(controls)
    if len(means) < axes.shape[1] + 3:
        raise Undefined(f"There are too few items ({len(means)}) for so many controls.")
    if not varies(predictor) or not varies(means):
        raise Undefined("It needs a predictor and item means that vary.")
    try:
        partial = correlation(predictor, means, controls=controls)
    except Undefined as error:
        raise Undefined("The controls already determine the predictor or the ratings.") from error
    small = _least_squares(means, axes)
    full = _least_squares(means, axes, stats.zscore(predictor))
    perfect = full.ssr <= 1e-15 * small.ssr
    # Rounding can put a difference of two sums of squares just below 0.
    r2_controls = max(0, small.rsquared)
    r2_added = max(0, full.rsquared - small.rsquared)
    return Increment(
        r2_controls=float(r2_controls),
        r2_full=float(max(r2_controls, full.rsquared)),
        r2_added=float(r2_added),
        F=None if perfect else float(max(0, full.compare_f_test(small)[0])),
        df1=1,
        df2=partial.df,
        p=partial.p,
        partial_r=partial.r,
        partial_r_low=partial.low,
        partial_r_high=partial.high,
    )


def compare_correlations(
    means: np.ndarray, first: np.ndarray, second: np.ndarray, *, controls: ArrayLike | None = None
) -> Difference:
    """Zou's (2007) interval for the difference, and Williams's t as ``psych::r.test`` gives it.

    Both are by hand, because no library here compares correlations that share a variable. With
    ``controls`` they are partial correlations, and each control costs one item.
    """
    rank = 0 if controls is None else basis(controls).shape[1]
    n = len(means) - rank
    if n < 4:
        raise Undefined(f"It needs at least {4 + rank} items; there are {len(means)}.")
    pairs = (first, means), (second, means), (first, second)
    a, b, between = (correlation(*pair, controls=controls).r for pair in pairs)
    if between > _PERFECT:
        return Difference(a, b, 0.0, 0.0, 0.0, None, n - 3, None)
    if max(abs(a), abs(b), -between) > _PERFECT:
        raise Undefined("Two of the measures are perfectly correlated.")
    low, high = _zou_interval(a, b, between, n)
    t = _williams_t(a, b, between, n)
    return Difference(a, b, a - b, low, high, t, n - 3, None if t is None else t_p(t, n - 3))


def _zou_interval(a: float, b: float, between: float, n: int) -> tuple[float, float]:
    """For a - b, from each one's Fisher interval and the correlation of the two estimates."""
    margins = np.array([-1, 1]) * stats.norm.ppf(0.975) / np.sqrt(n - 3)
    a_down, a_up = np.abs(np.tanh(np.arctanh(a) + margins) - a)
    b_down, b_up = np.abs(np.tanh(np.arctanh(b) + margins) - b)
    overlap = (between - a * b / 2) * (1 - a**2 - b**2 - between**2) + between**3
    overlap /= (1 - a**2) * (1 - b**2)
    down = float(np.sqrt(a_down**2 + b_up**2 - 2 * overlap * a_down * b_up))
    up = float(np.sqrt(a_up**2 + b_down**2 - 2 * overlap * a_up * b_down))
    return a - b - down, a - b + up


def _williams_t(a: float, b: float, between: float, n: int) -> float | None:
    determinant = max(0.0, 1 - a**2 - b**2 - between**2 + 2 * a * b * between)
    denominator = 2 * determinant * (n - 1) / (n - 3) + ((a + b) / 2) ** 2 * (1 - between) ** 3
    if not denominator:
        return None
    return (a - b) * float(np.sqrt((n - 1) * (1 + between) / denominator))


def _least_squares(means: np.ndarray, *columns: np.ndarray) -> RegressionResults:
    """The columns must be centred and scaled, since OLS silently drops one in very small units."""
    return OLS(means - means.mean(), np.column_stack([np.ones(len(means)), *columns])).fit()
