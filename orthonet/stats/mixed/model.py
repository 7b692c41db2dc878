"""A fitted mixed model, and the tests of its fixed effects."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

from orthonet.stats.pooled_df import pooled_df
from orthonet.stats.scale import Scale

Family = Literal["gaussian", "binomial", "ordinal"]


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
        t, or z in a logistic or ordinal model.
    df : float or None
        Satterthwaite's degrees of freedom. Only a linear model has them.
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


def wald_effect(name: str, estimate: float, variance: float, df: float | None = None) -> Effect:
    """An estimate with its interval and test: by t, or without ``df`` by z."""
    estimate, se = float(estimate), float(variance) ** 0.5
    t_df = np.inf if df is None else df
    margin = float(special.stdtrit(t_df, 0.975)) * se
    p = float(2 * special.stdtr(t_df, -abs(estimate / se)))
    return Effect(name, estimate, se, estimate - margin, estimate + margin, estimate / se, df, p)


class Test(NamedTuple):
    """A test of several effects at once.

    Attributes
    ----------
    statistic : float
        F, or Wald's chi-squared in a logistic or ordinal model.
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

    def variance_added(self, columns: np.ndarray) -> float:
        """What these effects add to a trial's variance on average, given their values in each."""
        return float(np.trace(self.matrix @ columns.T @ columns) / len(columns))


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
    """A linear mixed model fitted by REML, or a logistic or ordinal one by Laplace's method.

    Attributes
    ----------
    family : {"gaussian", "binomial", "ordinal"}
        The effects of a binomial or ordinal model are in log odds of a higher response.
    names : tuple of str
        The names of the fixed effects. An ordinal model has no intercept among them.
    estimates, vcov : numpy.ndarray
        The fixed effects, and their covariance matrix.
    terms : tuple of Effect
        Each fixed effect with its test. ``table()`` gives them as a DataFrame.
    random : tuple of RandomCovariance
        One for each set of random effects that may correlate.
    residual_sd : float or None
        Only a linear model has one.
    fitted : numpy.ndarray
        Each trial's expected response, with the random effects included.
    deviance : float
        -2 log likelihood, or the REML criterion, up to a constant. It compares models with the
        same fixed effects.
    converged : bool
        Whether the search ended at an optimum. If not, the numbers should not be reported.
    singular : bool
        Whether any of ``random`` is.
    identified : bool
        Whether the optimum is the only one nearby. If not, the data cannot tell some variances
        apart, though the fixed effects' tests hold.
    dropped : tuple of str
        Fixed effects that were left out as constant or redundant.
    thresholds : tuple of Effect
        In an ordinal model, the log odds between each rating and the next, as ``clmm`` has them.
    scale : Scale or None
        Turns log odds into the expected responses. A linear model has none.

    References
    ----------
    Bates, Mächler, Bolker and Walker (2015), Journal of Statistical Software, 67(1).
    Kuznetsova, Brockhoff and Christensen (2017), Journal of Statistical Software, 82(13).
    McCullagh (1980), Journal of the Royal Statistical Society B, 42(2).
    """

    family: Family
    names: tuple[str, ...]
    estimates: np.ndarray
    vcov: np.ndarray = field(repr=False)
    random: tuple[RandomCovariance, ...]
    residual_sd: float | None
    fitted: np.ndarray = field(repr=False)
    deviance: float = field(repr=False)
    converged: bool
    identified: bool
    satterthwaite: Satterthwaite | None = field(repr=False)
    dropped: tuple[str, ...] = ()
    thresholds: tuple[Effect, ...] = ()
    scale: Scale | None = field(default=None, repr=False)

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

    def table(self, effects: Sequence[Effect] | None = None) -> pd.DataFrame:
        """A row for each of ``effects``, or of ``terms``. The statistic is headed t or z."""
        table = pd.DataFrame(self.terms if effects is None else effects, columns=Effect._fields)
        table = table.astype(dict.fromkeys(Effect._fields[1:], float))
        return table.rename(columns={"statistic": "z" if self.satterthwaite is None else "t"})

    def effect(self, contrast: np.ndarray, name: str = "") -> Effect:
        """A weighted sum of the fixed effects, as ``lmerTest::contest1D`` tests it."""
        variance = float(contrast @ self.vcov @ contrast)
        df = self.satterthwaite.df(contrast, variance) if self.satterthwaite else None
        return wald_effect(name, contrast @ self.estimates, variance, df)

    def test(self, contrasts: np.ndarray) -> Test:
        """Whether the contrasts, a row each, are all zero, as ``lmerTest::contestMD`` tests it."""
        count = len(contrasts)
        variances, axes = np.linalg.eigh(contrasts @ self.vcov @ contrasts.T)
        independent = axes.T @ contrasts
        wald = float(((independent @ self.estimates) ** 2 / variances).sum())
        if self.satterthwaite is None:
            return Test(wald, count, None, float(stats.chi2.sf(wald, count)))
        df = float(pooled_df(np.array(list(map(self.satterthwaite.df, independent, variances)))))
        return Test(wald / count, count, df, float(stats.f.sf(wald / count, count, df)))
