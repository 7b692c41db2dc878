"""Means and correlations with their 95% intervals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from orthonet.core.errors import OrthonetError


class Undefined(OrthonetError):
    """These data do not define the statistic. The message says why."""


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, which is None where there are too few cases for one."""

    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Correlation:
    r: float
    low: float | None
    high: float | None
    df: int
    p: float


def t_margin(df: float) -> float:
    """How many standard errors a 95% interval reaches on each side."""
    return float(special.stdtrit(df, 0.975))


def t_p(t: float, df: float) -> float:
    """The two-sided p of a t statistic."""
    return float(2 * special.stdtr(df, -abs(t)))


def varies(values: ArrayLike) -> bool:
    """Whether the values differ by more than rounding error."""
    values = np.asarray(values, float)
    return bool(values.size and np.ptp(values) > 1e-12 * np.abs(values).max())


def mean_interval(values: ArrayLike) -> Estimate:
    """The mean with its t interval, as R's ``t.test(values)``."""
    values = np.asarray(values, float)
    if not values.size or not np.isfinite(values).all():
        raise Undefined("A mean needs at least one value, and none missing.")
    mean = float(values.mean())
    if values.size == 1:
        return Estimate(mean, None, None)
    margin = t_margin(values.size - 1) * float(values.std(ddof=1) / np.sqrt(values.size))
    return Estimate(mean, mean - margin, mean + margin)


def correlation(x: ArrayLike, y: ArrayLike, *, controls: ArrayLike | None = None) -> Correlation:
    """Pearson's r with Fisher's interval, as R's ``cor.test(x, y)``.

    With ``controls`` (a vector, or a column each) it is the partial correlation, and loses a
    degree of freedom for each control that is not constant or redundant.
    """
    pair = np.column_stack([np.asarray(x, float), np.asarray(y, float)])
    if not np.isfinite(pair).all():
        raise Undefined("A correlation needs values that are all present and finite.")
    left, rank = residuals(pair, controls)
    df = len(pair) - 2 - rank
    if df < 1:
        raise Undefined(f"This correlation needs at least {rank + 3} cases; there are {len(pair)}.")
    spread = np.linalg.norm(left, axis=0)
    if not all(map(varies, pair.T)) or (spread < 1e-8 * pair.std(axis=0) * len(pair) ** 0.5).any():
        raise Undefined("A correlation needs two measures that both vary.")
    r = float(np.clip(left[:, 0] @ left[:, 1] / spread.prod(), -1, 1))
    p = float(special.betainc(df / 2, 0.5, 1 - r * r))
    if df < 2:
        return Correlation(r, None, None, df, p)
    shift = float(np.tanh(special.ndtri(0.975) / np.sqrt(df - 1)))
    # tanh(atanh(r) ± margin), in a form that also holds at r = ±1.
    return Correlation(r, (r - shift) / (1 - r * shift), (r + shift) / (1 + r * shift), df, p)


def residuals(values: ArrayLike, controls: ArrayLike | None) -> tuple[np.ndarray, int]:
    """What an intercept and the controls leave of ``values``, and the rank of the controls."""
    values = np.asarray(values, float)
    centred = values - values.mean(axis=0) if len(values) else values
    if controls is None:
        return centred, 0
    columns = np.column_stack([np.asarray(controls, float)])
    if not np.isfinite(columns).all():
        raise Undefined("Controls must be all present and finite.")
    columns = columns[:, [varies(column) for column in columns.T]]
    if not columns.size:
        return centred, 0
    columns = (columns - columns.mean(axis=0)) / columns.std(axis=0)
    weights, _, rank, _ = np.linalg.lstsq(columns, centred, rcond=1e-9)
    return centred - columns @ weights, int(rank)
