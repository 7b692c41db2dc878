"""A fitted mixed model, and the tests of its fixed effects."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

Family = Literal["gaussian", "binomial"]


class Effect(NamedTuple):
    """A fixed effect, or a contrast of several.

    Attributes
    ----------
    term : str
        Its name.
    estimate, se : float
        The estimate and its standard error.
    low, high : float
        The ends of the 95% interval.
    statistic : float
        t, or z in a logistic model.
    df : float or None
        Satterthwaite's degrees of freedom. A logistic model has none.
    p : float
        The two-sided p value.
    """

    term: str
    estimate: float
    se: float
    low: float
    high: float
    statistic: float
    df: float | None
    p: float


class Test(NamedTuple):
    """A test of several effects at once.

    Attributes
    ----------
    statistic : float
        F, or Wald's chi-squared in a logistic model.
    df1 : int
        The number of effects.
    df2 : float or None
        The denominator's degrees of freedom. Chi-squared has none.
    p : float
        The p value.
    """

    statistic: float
    df1: int
    df2: float | None
    p: float


@dataclass(frozen=True, eq=False)
class RandomCovariance:
    """How some random effects vary over the levels of a grouping factor.

    Attributes
    ----------
    group : str
        The grouping factor, such as ``participant``.
    effects : tuple of str
        The names of the effects.
    matrix : numpy.ndarray
        Their variances and covariances.
    singular : bool
        Whether an SD is 0, or the effects determine one another.
    """

    group: str
    effects: tuple[str, ...]
    matrix: np.ndarray
    singular: bool

    @property
    def sds(self) -> np.ndarray:
        return np.sqrt(np.diag(self.matrix))

    @property
    def correlations(self) -> np.ndarray:
        """Those of an effect with an SD of 0 are NaN."""
        products = np.outer(self.sds, self.sds)
        return self.matrix / np.where(products > 0, products, np.nan)


@dataclass(frozen=True, eq=False)
class Satterthwaite:
    """Degrees of freedom from how well the data fix a contrast's variance.

    ``theta`` are the parameters of the random effects' covariances. ``vcov_slopes`` has the
    derivative of the fixed effects' covariance matrix by each of them.
    """

    vcov_slopes: np.ndarray
    theta_vcov: np.ndarray
    residual_df: int

    def df(self, contrast: np.ndarray, variance: float) -> float:
        """2 / var(log of the contrast's variance), by the delta method."""
        slopes = self.vcov_slopes @ contrast @ contrast / variance
        from_theta = slopes @ self.theta_vcov @ slopes
        # The residual variance is profiled out, so its part is independent of theta's.
        from_residual = 2 / self.residual_df
        return float(2 / (from_theta + from_residual))


@dataclass(frozen=True, eq=False)
class MixedModel:
    """A linear mixed model fitted by REML, or a logistic one by Laplace's approximation.

    Attributes
    ----------
    family : {"gaussian", "binomial"}
        A binomial model's effects are in log odds.
    names : tuple of str
        The names of the fixed effects.
    estimates, vcov : numpy.ndarray
        The fixed effects, and their covariance matrix.
    terms : tuple of Effect
        Each fixed effect with its test. ``table()`` gives them as a DataFrame.
    random : tuple of RandomCovariance
        One for each set of random effects that may correlate.
    residual_sd : float or None
        A logistic model has none.
    fitted : numpy.ndarray
        Each trial's expected response, with the random effects included.
    converged : bool
        Whether the search ended at an optimum. If not, the numbers should not be reported.
    singular : bool
        Whether any of ``random`` is.
    identified : bool
        Whether the optimum is the only one nearby. If not, the data cannot tell some variances
        apart, though the fixed effects' tests hold.
    dropped : tuple of str
        Fixed effects that were left out as constant or redundant.

    References
    ----------
    Bates, Mächler, Bolker and Walker (2015), Journal of Statistical Software, 67(1).
    Kuznetsova, Brockhoff and Christensen (2017), Journal of Statistical Software, 82(13).
    """

    family: Family
    names: tuple[str, ...]
    estimates: np.ndarray
    vcov: np.ndarray = field(repr=False)
    random: tuple[RandomCovariance, ...]
    residual_sd: float | None
    fitted: np.ndarray = field(repr=False)
    converged: bool
    identified: bool
    satterthwaite: Satterthwaite | None = field(repr=False)
    dropped: tuple[str, ...] = ()

    @property
    def singular(self) -> bool:
        return any(covariance.singular for covariance in self.random)

    @property
    def terms(self) -> tuple[Effect, ...]:
        return tuple(map(self.effect, np.eye(len(self.names)), self.names))

    def sd(self, group: str) -> float:
        """The SD of a grouping factor's first random effect, which is usually its intercept."""
        for covariance in self.random:
            if covariance.group == group:
                return float(covariance.sds[0])
        raise KeyError(group)

    def table(self, effects: "list[Effect] | None" = None) -> pd.DataFrame:
        """A row for each of ``effects``, or of ``terms``. The statistic is headed t or z."""
        table = pd.DataFrame(self.terms if effects is None else effects, columns=Effect._fields)
        table = table.astype(dict.fromkeys(Effect._fields[1:], float))
        return table.rename(columns={"statistic": "z" if self.satterthwaite is None else "t"})

    def effect(self, contrast: np.ndarray, name: str = "") -> Effect:
        """A weighted sum of the fixed effects, as ``lmerTest::contest1D`` tests it."""
        estimate = float(contrast @ self.estimates)
        variance = float(contrast @ self.vcov @ contrast)
        se = variance**0.5
        if self.satterthwaite is None:
            df = None
            distribution = stats.norm()
        else:
            df = self.satterthwaite.df(contrast, variance)
            distribution = stats.t(df)
        margin = float(distribution.isf(0.025)) * se
        p = float(2 * distribution.sf(abs(estimate / se)))
        low, high = estimate - margin, estimate + margin
        return Effect(name, estimate, se, low, high, estimate / se, df, p)

    def test(self, contrasts: np.ndarray) -> Test:
        """Whether the contrasts, a row each, are all zero, as ``lmerTest::contestMD`` tests it."""
        count = len(contrasts)
        variances, axes = np.linalg.eigh(contrasts @ self.vcov @ contrasts.T)
        independent = axes.T @ contrasts
        wald = float(((independent @ self.estimates) ** 2 / variances).sum())
        if self.satterthwaite is None:
            return Test(wald, count, None, float(stats.chi2.sf(wald, count)))
        df = _pooled_df(list(map(self.satterthwaite.df, independent, variances)))
        return Test(wald / count, count, df, float(stats.f.sf(wald / count, count, df)))


def _pooled_df(dfs: list[float]) -> float:
    """The denominator's degrees of freedom at which F has the mean of these squared t's."""
    if len(dfs) == 1:
        return dfs[0]
    if min(dfs) <= 2:  # That mean is infinite.
        return 2.0
    expected_sum = sum(df / (df - 2) for df in dfs)
    return 2 * expected_sum / (expected_sum - len(dfs))
