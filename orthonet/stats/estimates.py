"""Means and correlations with their 95% intervals. Sweeps import this, so it avoids pingouin."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, stats
from statsmodels.stats.weightstats import DescrStatsW

from orthonet.core import OrthonetError

# What controls leave of a measure is rounding error if it is under this share of its SD.
_NOTHING_LEFT = 1e-8


class Undefined(OrthonetError):
    """These data do not define the statistic. The message says why."""


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval.

    Attributes
    ----------
    value : float
        The estimate.
    low, high : float or None
        The ends of its interval, or None where there are too few cases for one.
    """

    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Correlation:
    """Pearson's correlation, or a partial one.

    Attributes
    ----------
    r : float
        The correlation.
    low, high : float or None
        The ends of Fisher's 95% interval, or None where there are too few cases for one.
    df : int
        The degrees of freedom of its test.
    p : float
        The two-sided p value.
    """

    r: float
    low: float | None
    high: float | None
    df: int
    p: float


def t_margin(df: float) -> float:
    """How many standard errors a 95% interval reaches on each side, as ``qt(.975, df)``."""
    return float(stats.t.ppf(0.975, df))


def t_p(t: float, df: float) -> float:
    """The two-sided p of a t statistic, as ``2 * pt(-abs(t), df)``."""
    return float(2 * stats.t.sf(abs(t), df))


def varies(values: ArrayLike) -> bool:
    """Whether the values differ by more than rounding error."""
    values = np.asarray(values, float)
    return bool(values.size and np.ptp(values) > 1e-12 * np.abs(values).max())


def mean_interval(values: ArrayLike) -> Estimate:
    """The mean with its t interval, as R's ``t.test(values)``."""
    values = np.asarray(values, float)
    if not values.size or not np.isfinite(values).all():
        raise Undefined("A mean needs at least one value, and none missing.")
    if values.size == 1:
        return Estimate(float(values[0]), None, None)
    return Estimate(float(values.mean()), *map(float, DescrStatsW(values).tconfint_mean()))


def correlation(x: ArrayLike, y: ArrayLike, *, controls: ArrayLike | None = None) -> Correlation:
    """Pearson's r with Fisher's interval, as R's ``cor.test(x, y)``.

    With ``controls`` (a vector, or a column each) it is the partial correlation, and loses a
    degree of freedom for each control that is not constant or redundant.
    """
    pair = np.column_stack([np.asarray(x, float), np.asarray(y, float)])
    if not np.isfinite(pair).all():
        raise Undefined("A correlation needs values that are all present and finite.")
    unexplained, rank = residuals(pair, controls)
    df = len(pair) - 2 - rank
    if df < 1:
        raise Undefined(f"This correlation needs at least {rank + 3} cases; there are {len(pair)}.")
    determined = unexplained.std(axis=0) < _NOTHING_LEFT * pair.std(axis=0)
    if not all(map(varies, pair.T)) or determined.any():
        raise Undefined("A correlation needs two measures that both vary.")
    r = float(stats.pearsonr(*unexplained.T).statistic)
    # By hand, as pearsonr knows of no controls and pingouin.partial_corr counts redundant ones.
    p = float(stats.beta.cdf(1 - r * r, df / 2, 0.5))
    if df < 2:
        return Correlation(r, None, None, df, p)
    shift = float(np.tanh(stats.norm.ppf(0.975) / np.sqrt(df - 1)))
    # tanh(atanh(r) ± margin), in a form that also holds at r = ±1.
    return Correlation(r, (r - shift) / (1 - r * shift), (r + shift) / (1 + r * shift), df, p)


def residuals(values: ArrayLike, controls: ArrayLike | None) -> tuple[np.ndarray, int]:
    """What an intercept and the controls leave of ``values``, and the rank of the controls."""
    values = np.asarray(values, float)
    centred = values - values.mean(axis=0) if len(values) else values
    axes = basis(np.empty((len(values), 0)) if controls is None else controls)
    return centred - axes @ (axes.T @ centred), axes.shape[1]


def basis(controls: ArrayLike) -> np.ndarray:
    """Centred, orthonormal columns that span the controls, whatever their units or redundancy."""
    columns = np.column_stack([np.asarray(controls, float)])
    if not np.isfinite(columns).all():
        raise Undefined("Controls must be all present and finite.")
    columns = columns[:, [varies(column) for column in columns.T]]
    return linalg.orth(stats.zscore(columns), rcond=1e-9) if columns.size else columns
