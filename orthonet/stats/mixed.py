"""A linear mixed model with crossed random intercepts for participants and items, by REML.

The criterion is lme4's profiled one (Bates, Mächler, Bolker & Walker, 2015), a function of the two
ratios of a random effect's SD to the residual's. Each factor's own block of the equations is
diagonal, so the larger factor is eliminated outright and only the smaller needs a dense solve.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import linalg, optimize, sparse

from orthonet.stats.estimates import Undefined, residuals, t_margin, t_p, varies
from orthonet.stats.trials import Trials, means_by

# What a step of a sparse product costs, in steps of a dense one.
_SPARSE_COST = 150
# The search runs over asinh(ratio / _KNEE): logarithmic for large ratios, and smooth through 0.
_KNEE = 0.1
_STEP = 1e-3
_NOT_CONVERGED = "It did not converge. The ratings may leave no residual variance."


@dataclass(frozen=True)
class Term:
    """A fixed effect, with Satterthwaite's degrees of freedom and a 95% interval."""

    term: str
    estimate: float
    se: float
    low: float
    high: float
    t: float
    df: float
    p: float


@dataclass(frozen=True)
class MixedModel:
    """``dropped`` lists terms that were constant or redundant. ``singular``: a random SD is 0."""

    terms: tuple[Term, ...]
    participant_sd: float
    item_sd: float
    residual_sd: float
    singular: bool
    dropped: tuple[str, ...]


def work(trials: Trials) -> float:
    """Roughly the arithmetic that one evaluation of the criterion takes."""
    return min(trials.shape) ** 3 / 3 + min(_product_costs(trials))


def mixed_model(trials: Trials, fixed: Mapping[str, np.ndarray]) -> MixedModel:
    """As ``lmerTest::lmer(rating ~ fixed + (1 | participant) + (1 | item))``, on every trial.

    Each of ``fixed`` has a value for each item.
    """
    (raters, items), n = trials.shape, len(trials.rating)
    if raters < 2:
        raise Undefined("There is only one rater.")
    if n <= max(raters, items):
        raise Undefined("It needs more ratings than there are items, and than there are raters.")
    if not varies(trials.rating):
        raise Undefined("Every rating is the same.")
    if work(trials) > np.clip(4e4 * n, 4e9, 3e10):
        raise Undefined(
            f"It was skipped as too slow for {raters:,} raters by {items:,} items. "
            "The report's R script will fit it."
        )
    names, columns = ["intercept"], np.empty((items, 0))
    for name, values in fixed.items():
        if varies(values) and residuals(values, columns)[0].std() > 1e-7 * np.std(values):
            names, columns = [*names, name], np.column_stack([columns, values])
    if items <= len(names):
        raise Undefined(f"There are too few items ({items}) for its fixed effects.")

    criterion = _Criterion(trials, columns)
    try:
        with np.errstate(invalid="raise", divide="raise", over="raise"):
            point, df = _maximise(criterion, n - len(names))
            _, estimates, variances, residual_sd = criterion.solve(point)
    except (linalg.LinAlgError, FloatingPointError) as error:
        raise Undefined(_NOT_CONVERGED) from error
    terms = []
    for name, b, se, d in zip(names, estimates, np.sqrt(variances), df, strict=True):
        margin = t_margin(d) * se
        numbers = (b, se, b - margin, b + margin, b / se, d, t_p(b / se, d))
        terms.append(Term(name, *map(float, numbers)))
    sds = (np.abs(_KNEE * np.sinh(point)) * residual_sd).tolist()
    participant_sd, item_sd = sds if raters > items else sds[::-1]
    dropped = tuple(name for name in fixed if name not in names[1:])
    return MixedModel(tuple(terms), participant_sd, item_sd, residual_sd, 0 in sds, dropped)


def _factors(trials: Trials) -> tuple[np.ndarray, np.ndarray]:
    """The codes of the factor with more levels, then of the one with fewer."""
    raters, items = trials.shape
    return (trials.rater, trials.item) if raters > items else (trials.item, trials.rater)


def _product_costs(trials: Trials) -> tuple[float, float]:
    """The cost of eliminating the larger factor with dense arrays, and with sparse ones."""
    small, large = sorted(trials.shape)
    dense = float(large) * small**2 if large * small <= 2e7 else np.inf
    return dense, _SPARSE_COST * float((np.bincount(_factors(trials.cells)[0]) ** 2.0).sum())


class _Criterion:
    """The sums that REML needs, after which no evaluation touches the trials."""

    def __init__(self, trials: Trials, columns: np.ndarray) -> None:
        large, small = _factors(trials)
        self.n = len(large)
        self.centre, self.scale = trials.rating.mean(), trials.rating.std()
        means, spreads = columns.mean(axis=0), columns.std(axis=0)
        standard = np.column_stack([np.ones(len(columns)), (columns - means) / spreads])
        data = np.column_stack([standard[trials.item], (trials.rating - self.centre) / self.scale])
        self.to_units = self.scale * np.diag(np.r_[1, 1 / spreads])
        self.to_units[0, 1:] = -self.scale * means / spreads
        self.squares = data.T @ data
        self.large_counts, self.small_counts = np.bincount(large), np.bincount(small)
        self.large_sums = np.column_stack([np.bincount(large, column) for column in data.T])
        self.small_sums = np.column_stack([np.bincount(small, column) for column in data.T])
        self.crossing = sparse.csr_array((np.ones(self.n), (large, small)))
        dense_cost, sparse_cost = _product_costs(trials)
        self.dense = self.crossing.toarray() if dense_cost < sparse_cost else None
        self.start = _first_guess(large, small, data[:, -1])

    def solve(self, point: np.ndarray) -> tuple[float, np.ndarray, np.ndarray, float]:
        """The deviance, the fixed effects, their variances and the residual SD."""
        large_ratio, small_ratio = _KNEE * np.sinh(point)
        shrink = large_ratio**2 / (1 + large_ratio**2 * self.large_counts)
        if self.dense is None:
            scaled = self.crossing.multiply(shrink[:, None]).tocsr()
            schur = (self.crossing.T @ scaled).toarray()
        else:
            root = self.dense * np.sqrt(shrink)[:, None]
            schur = root.T @ root
        schur *= -(small_ratio**2)
        schur[np.diag_indices_from(schur)] += 1 + small_ratio**2 * self.small_counts
        factor = linalg.cholesky(schur, lower=True, overwrite_a=True, check_finite=False)
        shrunk = shrink[:, None] * self.large_sums
        rest = small_ratio * (self.small_sums - self.crossing.T @ shrunk)
        rest = linalg.solve_triangular(factor, rest, lower=True, check_finite=False)
        fixed = linalg.cholesky(self.squares - self.large_sums.T @ shrunk - rest.T @ rest)
        inverse = self.to_units @ linalg.inv(fixed[:-1, :-1])
        df = self.n - len(inverse)
        deviance = (
            np.log1p(large_ratio**2 * self.large_counts).sum()
            + 2 * np.log(np.diag(factor)).sum()
            + 2 * np.log(np.diag(fixed)[:-1]).sum()
            + df * np.log(fixed[-1, -1] ** 2 / df)
        )
        estimates = inverse @ fixed[:-1, -1]
        estimates[0] += self.centre
        variance = fixed[-1, -1] ** 2 / df
        sd = float(self.scale * np.sqrt(variance))
        return float(deviance), estimates, variance * (inverse**2).sum(axis=1), sd


def _first_guess(large: np.ndarray, small: np.ndarray, rating: np.ndarray) -> np.ndarray:
    """The two ratios by the method of moments, kept away from 0, where the slope vanishes."""
    small_means = means_by(small, rating)
    large_means = means_by(large, rating - small_means[small])
    left = rating - small_means[small] - large_means[large]
    error = max(1e-4, left @ left / max(1, len(left) - len(large_means) - len(small_means) + 1))
    squares = [
        means.var(ddof=1) / error - (1 / np.bincount(group)).mean()
        for means, group in ((large_means, large), (small_means, small))
    ]
    return np.arcsinh(np.sqrt(np.clip(squares, 0.04, 400)) / _KNEE)


def _maximise(criterion: _Criterion, residual_df: int) -> tuple[np.ndarray, np.ndarray]:
    """The REML optimum, and Satterthwaite's degrees of freedom for each fixed effect there."""

    @cache
    def values(first: float, second: float) -> np.ndarray:
        deviance, _, variances, _ = criterion.solve(np.array([first, second]))
        return np.r_[deviance, np.log(variances)]

    def deviance(point: np.ndarray) -> float:
        return values(*point)[0]

    steps = _STEP * np.eye(2)

    def slopes(point: np.ndarray) -> np.ndarray:
        return np.array([values(*point + s) - values(*point - s) for s in steps]) / (2 * _STEP)

    def hessian(point: np.ndarray) -> np.ndarray:
        first, second, both = (
            (deviance(point + s) - 2 * deviance(point) + deviance(point - s)) / _STEP**2
            for s in (*steps, steps.sum(axis=0))
        )
        cross = (both - first - second) / 2
        return np.array([[first, cross], [cross, second]])

    point = optimize.minimize(
        deviance,
        criterion.start,
        jac=lambda point: slopes(point)[:, 0],
        hess=hessian,
        method="trust-exact",
        options={"gtol": max(1e-5, 1e-7 * criterion.n), "maxiter": 40, "max_trust_radius": 2},
    ).x
    for without in (np.array([0, 1]), np.array([1, 0])):
        if deviance(point * without) <= deviance(point) + 1e-6:
            point = point * without
    free = point != 0
    curvature, gradients = hessian(point)[np.ix_(free, free)], slopes(point)[free]
    if np.abs(_KNEE * np.sinh(point)).max() > 1e3 or (np.linalg.eigvalsh(curvature) < 1e-5).any():
        raise Undefined(_NOT_CONVERGED)
    distances = (gradients * np.linalg.solve(curvature, gradients)).sum(axis=0)
    if distances[0] > 1e-3:
        raise Undefined(_NOT_CONVERGED)
    # df = 2 / var(log of an effect's variance). With the residual variance profiled out, that
    # variance is the delta method's part from the two ratios plus the residual's own 2 / df.
    return point, 1 / (distances[1:] + 1 / residual_df)
