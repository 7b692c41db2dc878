"""The crossed mixed model by hand, for the designs that mixedlm fits slowly or inexactly.

The criterion is lme4's profiled one (Bates, Mächler, Bolker & Walker, 2015), a function of the two
ratios of a random effect's SD to the residual's. Each factor's own block of the equations is
diagonal, so the larger factor is eliminated outright and only the smaller needs a dense solve.
For a million ratings that takes 0.02 s an evaluation, and mixedlm's general solver takes 2 s.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize, sparse
from statsmodels.tools.numdiff import approx_fprime

from orthonet.stats.trials import Trials, means_by

# What a step of a sparse product costs, in steps of a dense one.
_SPARSE_COST = 150
# The search runs over asinh(ratio / _KNEE): logarithmic for large ratios, and smooth through 0.
_KNEE = 0.1
_STEP = 1e-3


class Fit(NamedTuple):
    """``ratios`` are the participants' SD and the items' SD, over the residual's."""

    estimates: np.ndarray
    variances: np.ndarray
    df: np.ndarray
    ratios: np.ndarray
    residual_sd: float


def work(trials: Trials) -> float:
    """Roughly the arithmetic that one evaluation of the criterion takes."""
    return min(trials.shape) ** 3 / 3 + min(_product_costs(trials))


def first_guess(trials: Trials, rating: np.ndarray) -> np.ndarray:
    """The two ratios by the method of moments, kept away from 0, where the slope vanishes."""
    large, small = _factors(trials)
    small_means = means_by(small, rating)
    large_means = means_by(large, rating - small_means[small])
    left = rating - small_means[small] - large_means[large]
    error = max(1e-4, left @ left / max(1, len(left) - len(large_means) - len(small_means) + 1))
    squares = [
        means.var(ddof=1) / error - (1 / np.bincount(group)).mean()
        for means, group in ((large_means, large), (small_means, small))
    ]
    return np.sqrt(np.clip(squares, 0.04, 400))[_order(trials)]


def fit(trials: Trials, design: np.ndarray, rating: np.ndarray) -> Fit:
    """As ``lmerTest::lmer``. No clear optimum is a LinAlgError."""
    solve = cache(_criterion(trials, design, rating))

    def deviance(point: np.ndarray) -> float:
        return solve(*point)[0]

    def hessian(point: np.ndarray) -> np.ndarray:
        # Two evaluations beyond the gradient's, where statsmodels' approx_hess takes four.
        first, second, both = (
            (deviance(point + step) - 2 * deviance(point) + deviance(point - step)) / _STEP**2
            for step in _STEP * np.array([[1, 0], [0, 1], [1, 1]])
        )
        cross = (both - first - second) / 2
        return np.array([[first, cross], [cross, second]])

    point = optimize.minimize(
        deviance,
        np.arcsinh(first_guess(trials, rating) / _KNEE),
        jac=lambda point: approx_fprime(point, deviance, 2 * _STEP, centered=True),
        hess=hessian,
        method="trust-exact",
        options={"gtol": max(1e-5, 1e-7 * len(rating)), "maxiter": 40, "max_trust_radius": 2},
    ).x
    for without in 1 - np.eye(2)[_order(trials)]:
        if deviance(point * without) <= deviance(point) + 1e-6:
            point = point * without
    ratios, free = np.abs(_KNEE * np.sinh(point)), point != 0
    curvature = hessian(point)[np.ix_(free, free)]
    slopes = approx_fprime(
        point, lambda p: np.r_[deviance(p), np.log(solve(*p)[2])], 2 * _STEP, centered=True
    ).T[free]
    distances = (slopes * np.linalg.solve(curvature, slopes)).sum(axis=0)
    # With no residual variance the deviance falls for ever, too gently for the slopes to show.
    endless = ratios.max() > 1e3 or (ratios.max() > 100 and deviance(point * 1.1) < deviance(point))
    if endless or (np.linalg.eigvalsh(curvature) < 1e-5).any() or distances[0] > 1e-3:
        raise linalg.LinAlgError("The criterion has no clear minimum.")
    # df = 2 / var(log of an effect's variance). With the residual variance profiled out, that
    # variance is the delta method's part from the two ratios plus the residual's own 2 / df.
    df = 1 / (distances[1:] + 1 / (len(rating) - design.shape[1]))
    _, estimates, variances, residual_sd = solve(*point)
    return Fit(estimates, variances, df, ratios, residual_sd)


def _criterion(trials: Trials, design: np.ndarray, rating: np.ndarray) -> Callable[..., tuple]:
    """A function of a point: the deviance, the fixed effects, their variances, the residual SD."""
    large, small = _factors(trials)
    orthogonal, triangle = linalg.qr(design, mode="economic")
    data = np.column_stack([trials.by_trial(orthogonal), rating])
    squares, df = data.T @ data, len(rating) - design.shape[1]
    large_counts, small_counts = np.bincount(large), np.bincount(small)
    large_sums = np.column_stack([np.bincount(large, column) for column in data.T])
    small_sums = np.column_stack([np.bincount(small, column) for column in data.T])
    crossing = sparse.csr_array((np.ones(len(rating)), (large, small)))
    dense_cost, sparse_cost = _product_costs(trials)
    operand = crossing.toarray() if dense_cost < sparse_cost else crossing

    def solve(*point: float) -> tuple[float, np.ndarray, np.ndarray, float]:
        large_ratio, small_ratio = _KNEE * np.sinh(point)[_order(trials)]
        shrink = (large_ratio**2 / (1 + large_ratio**2 * large_counts))[:, None]
        root = operand * np.sqrt(shrink)
        schur = (root.T @ root).toarray() if sparse.issparse(root) else root.T @ root
        schur *= -(small_ratio**2)
        schur[np.diag_indices_from(schur)] += 1 + small_ratio**2 * small_counts
        factor = linalg.cholesky(schur, lower=True, overwrite_a=True, check_finite=False)
        rest = small_ratio * (small_sums - crossing.T @ (shrink * large_sums))
        rest = linalg.solve_triangular(factor, rest, lower=True, check_finite=False)
        fixed = linalg.cholesky(squares - large_sums.T @ (shrink * large_sums) - rest.T @ rest)
        inverse, variance = np.linalg.inv(fixed[:-1, :-1] @ triangle), fixed[-1, -1] ** 2 / df
        pivots = np.r_[np.diag(factor), np.diag(fixed)[:-1]]
        determinant = np.log1p(large_ratio**2 * large_counts).sum() + 2 * np.log(pivots).sum()
        deviance = determinant + df * np.log(variance)
        return deviance, inverse @ fixed[:-1, -1], variance * (inverse**2).sum(1), variance**0.5

    return solve


def _order(trials: Trials) -> slice:
    """Turns (raters, items) into (the factor with more levels, the one with fewer), and back."""
    return slice(None, None, 1 if len(trials.raters) > len(trials.items) else -1)


def _factors(trials: Trials) -> tuple[np.ndarray, ...]:
    return tuple([trials.rater, trials.item][_order(trials)])


def _product_costs(trials: Trials) -> tuple[float, float]:
    """The cost of eliminating the larger factor with dense arrays, and with sparse ones."""
    small, large = sorted(trials.shape)
    dense = float(large) * small**2 if large * small <= 2e7 else np.inf
    return dense, _SPARSE_COST * float((np.bincount(_factors(trials.cells)[0]) ** 2.0).sum())
