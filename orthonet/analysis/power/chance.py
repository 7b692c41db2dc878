"""The chance of a significant test, without fitting a model.

Each stratum's variances are drawn from their sampling distribution, and cut off at zero as a fit
would cut them. That gives each imagined study its standard errors and Satterthwaite's degrees of
freedom. The chance that its estimate is then significant is a normal probability.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special

from orthonet.analysis.power.precision import Precision, Stratum, Truth
from orthonet.stats.pooled_df import pooled_df

ALPHA = 0.05
# With every normal draw spread evenly over its quantiles, this many give about 0.2 points of error.
_STUDIES = 1024
_QUANTILES = special.ndtri((np.arange(_STUDIES) + 0.5) / _STUDIES)
# The last stands for infinity, where F is Wald's chi-squared over its degrees of freedom.
_DFS = np.geomspace(1, 1e6, 200)


@dataclass(frozen=True, eq=False)
class _Estimate:
    """A stratum in each imagined study, along the axes on which its noise is 1 and its estimated
    effects are independent. ``sizes`` are their variances with the noise, at least the noise's."""

    loadings: np.ndarray
    sizes: np.ndarray
    is_above_zero: np.ndarray
    df: float


class VarianceDraws:
    """Imagined studies of one size. Every size has the same draws, so the curves are smooth."""

    def __init__(self, truth: Truth, precision: Precision) -> None:
        self._truth, self._precision = truth, precision
        self._random = np.random.default_rng(0)
        self._residual_df = max(precision.residual_df, 1) if truth.linear else np.inf
        #: The estimated residual variance over the true one.
        self._residual = self._mean_square(self._residual_df)
        self._estimates = list(map(self._estimate, precision.strata))

    def power(self, indices: np.ndarray) -> float:
        """That of the test of the fixed effects with these indices."""
        own = np.ix_(indices, indices)
        vcov = self._residual[:, None, None] * self._precision.from_residual[own]
        for estimate in self._estimates:
            loadings = estimate.loadings[:, indices]
            variances = estimate.sizes - self._residual[:, None]
            vcov += np.einsum("sitq,sq,sjtq->sij", loadings, variances, loadings)
        df = self._satterthwaite(vcov, indices) if self._truth.linear else _DFS[-1:]
        critical = np.exp(np.interp(np.log(df), np.log(_DFS), _log_critical_values(len(indices))))

        root = np.linalg.cholesky(self._precision.vcov[own])
        effect = np.linalg.solve(root, self._truth.coefficients[indices])
        noise = np.column_stack([self._normal() for _ in indices])
        weights = root.T @ np.linalg.inv(vcov) @ root
        return float(_rejection_chances(effect, noise, weights, critical).mean())

    def _estimate(self, stratum: Stratum) -> _Estimate:
        """A Wishart draw, by Bartlett's decomposition."""
        width, df = len(stratum.noise), max(stratum.df, len(stratum.noise))
        draws = np.zeros((_STUDIES, width, width))
        for row in range(width):
            draws[:, row, row] = np.sqrt((df - row) * self._mean_square(df - row))
            for column in range(row):
                draws[:, row, column] = self._normal()
        noise_root = np.linalg.cholesky(stratum.noise)
        root = np.linalg.solve(noise_root, np.linalg.cholesky(stratum.covariance + stratum.noise))
        draws = root @ draws
        # A logit model is fitted by maximum likelihood, which divides by the units and not the df.
        divisor = df if self._truth.linear else max(df, stratum.unit_count)
        sizes, axes = np.linalg.eigh(draws @ draws.swapaxes(1, 2) / divisor)
        loadings = np.einsum("itq,sqr->sitr", stratum.loadings @ noise_root, axes)
        least = self._residual[:, None]
        return _Estimate(loadings, np.maximum(sizes, least), sizes > least, df)

    def _satterthwaite(self, vcov: np.ndarray, indices: np.ndarray) -> np.ndarray:
        """As lmerTest: for each independent contrast, and then pooled. A variance that is cut off
        at zero counts as known."""
        variances, axes = np.linalg.eigh(vcov)
        contrasts = axes / np.sqrt(variances)[:, None, :]
        inverse_df, of_residual = np.zeros(variances.shape), np.ones(variances.shape)
        for estimate in self._estimates:
            loadings = np.einsum("sic,sitq->sctq", contrasts, estimate.loadings[:, indices])
            loadings *= np.sqrt(estimate.sizes)[:, None, None, :]
            is_free = estimate.is_above_zero[:, :, None] | estimate.is_above_zero[:, None, :]
            shares = loadings.swapaxes(2, 3) @ loadings * is_free[:, None]
            inverse_df += (shares**2).sum(axis=(2, 3)) / estimate.df
            of_residual -= np.trace(shares, axis1=2, axis2=3)
        return pooled_df(1 / (inverse_df + of_residual**2 / self._residual_df))

    def _normal(self) -> np.ndarray:
        return self._random.permutation(_QUANTILES)

    def _mean_square(self, df: float) -> np.ndarray:
        """Chi-squared over its df, by Wilson and Hilferty's approximation."""
        variance = 2 / (9 * df)
        return np.clip(1 - variance + variance**0.5 * self._normal(), 0.01, None) ** 3


def _rejection_chances(
    effect: np.ndarray, noise: np.ndarray, weights: np.ndarray, critical: np.ndarray
) -> np.ndarray:
    """For each study, the chance that Wald's statistic b′Wb is above its critical value.

    In units of the true standard errors, the estimate is b = t u + e. Here u is the direction of
    the effect, t is normal about its size, and e is the noise at right angles to it. The statistic
    is a parabola in t, so it is too small between two roots.
    """
    size = float(np.linalg.norm(effect))
    u = effect / size if size else np.eye(len(effect))[0]
    e = noise - np.outer(noise @ u, u)
    curvature = weights @ u @ u
    vertex = -np.einsum("si,si->s", weights @ u, e) / curvature
    at_zero = np.einsum("si,sij,sj->s", e, weights, e)
    half_width = np.sqrt(np.clip(vertex**2 + (critical - at_zero) / curvature, 0, None))
    return special.ndtr(vertex - half_width - size) + special.ndtr(size - vertex - half_width)


@cache
def _log_critical_values(effect_count: int) -> np.ndarray:
    """Of Wald's statistic, at each of ``_DFS``."""
    return np.log(effect_count * special.fdtri(effect_count, _DFS, 1 - ALPHA))
