"""Laplace's approximation to the deviance of a cumulative logit mixed model.

The chance of a response up to category k is expit(threshold k - η), as in ``ordinal::clmm``. With
two categories the one threshold is 0, and that is the logistic model of ``lme4::glmer``.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, special

from orthonet.stats.mixed.equations import CrossProducts, Equations
from orthonet.stats.mixed.search import (
    Deviance,
    Estimates,
    Evaluation,
    Optimum,
    inverse_where_curved,
)
from orthonet.stats.mixed.structure import Lambda, Structure

# The SD, in log odds, from which the search starts.
_START = 0.5
# Newton's method has found the modes once its step is below _CLOSE.
_MOST_STEPS, _CLOSE = 100, 1e-9


class _Bounds(NamedTuple):
    """For each trial, the thresholds below and above its category, less its η."""

    lower: np.ndarray
    upper: np.ndarray


class LogitDeviance(Deviance):
    """A function of θ, the fixed effects, and the logarithms of the gaps between the thresholds.

    The response numbers the categories from 0, with none unused. The thresholds have a mean of 0,
    so the fixed effects include the intercept.
    """

    def __init__(self, response: np.ndarray, fixed: np.ndarray, structure: Structure) -> None:
        super().__init__(response, fixed, structure)
        self._categories = response.astype(int)
        self._counts = np.bincount(self._categories)
        self._modes = np.zeros(structure.size)
        gaps_below = np.tri(len(self._counts) - 1, len(self._counts) - 2, -1)
        self._gaps_to_thresholds = gaps_below - gaps_below.mean(axis=0)

    def start(self) -> np.ndarray:
        theta = np.zeros(self.structure.theta_count)
        for factor in self.structure.factors:
            theta[np.diag(factor.theta_places)] = _START
        thresholds = special.logit(np.cumsum(self._counts[:-1]) / len(self.response))
        coefficients = -thresholds.mean() * self.fixed.mean(axis=0)
        return np.r_[theta, coefficients, np.log(np.diff(thresholds))]

    def curvatures(self) -> np.ndarray:
        of_fixed = np.full(self.fixed.shape[1], self.structure.largest.group_count)
        return np.r_[super().curvatures(), of_fixed, 2 * self._counts[1:-1]]

    def __call__(self, parameters: np.ndarray) -> Evaluation:
        _, _, gaps = self._split(parameters)
        equations, bounds = self._find_modes(parameters)
        z, lambda_, modes = self.structure.z, equations.lambda_, self._modes
        # A category's chance is expit(upper) * expit(-lower) * (1 - exp(-gap)).
        of_gaps = -2 * self._counts[1:-1] @ np.log(-np.expm1(-gaps))
        deviance = _penalised(bounds, modes) + of_gaps + equations.log_determinant

        # The determinant depends on the weights, so on the bounds, and so on the modes too.
        below, up_to = special.expit(bounds)
        lower_weights, upper_weights = below * (1 - below), up_to * (1 - up_to)
        variances = equations.trial_variances()
        by_lower = lower_weights * (1 - 2 * below) * variances
        by_upper = upper_weights * (1 - 2 * up_to) * variances
        through_modes = -equations.solve(lambda_.transposed_times(z.T @ (by_lower + by_upper)))
        shifts = z @ lambda_.times(through_modes)
        by_lower += lower_weights * shifts + 2 * below
        by_upper += upper_weights * shifts - 2 * (1 - up_to)
        by_eta = -(by_lower + by_upper)

        by_theta = (
            equations.log_determinant_gradient()
            + self.structure.product_gradient(z.T @ by_eta, modes)
            + self.structure.product_gradient(z.T @ (below + up_to - 1), through_modes)
        )
        by_thresholds = np.bincount(self._categories, by_upper)[:-1]
        by_thresholds += np.bincount(self._categories, by_lower)[1:]
        by_gaps = by_thresholds @ self._gaps_to_thresholds - 2 * self._counts[1:-1] / np.expm1(gaps)
        return Evaluation(deviance, np.r_[by_theta, self.fixed.T @ by_eta, gaps * by_gaps])

    def estimates(self, optimum: Optimum) -> Estimates:
        """The coefficients end with the thresholds. As in lme4, the standard errors allow for the
        uncertainty in θ. Taking θ as known can make them a tenth too small."""
        split, information = self.structure.theta_count, optimum.hessian / 2
        of_fixed, between = information[split:, split:], information[split:, :split]
        lost_to_theta = between @ inverse_where_curved(information[:split, :split]) @ between.T
        # Away from an optimum, which the user is told, the difference may not be a variance.
        if optimum.converged or linalg.eigvalsh(of_fixed - lost_to_theta)[0] > 0:
            of_fixed = of_fixed - lost_to_theta
        _, coefficients, gaps = self._split(optimum.parameters)
        jacobian = linalg.block_diag(np.eye(len(coefficients)), self._gaps_to_thresholds * gaps)
        equations, _ = self._find_modes(optimum.parameters)
        random_part = self.structure.z @ equations.lambda_.times(self._modes)
        return Estimates(
            np.r_[coefficients, self._gaps_to_thresholds @ gaps],
            jacobian @ np.linalg.inv(of_fixed) @ jacobian.T,
            self.fixed @ coefficients + random_part,
        )

    def _split(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        theta, rest = np.split(parameters, [self.structure.theta_count])
        coefficients, log_gaps = np.split(rest, [self.fixed.shape[1]])
        return theta, coefficients, np.exp(log_gaps)

    def _find_modes(self, parameters: np.ndarray) -> tuple[Equations, _Bounds]:
        """Move the modes to the likeliest random effects. Returns A and the bounds there."""
        theta, coefficients, gaps = self._split(parameters)
        z, lambda_ = self.structure.z, Lambda(self.structure, theta)
        edges = np.r_[-np.inf, self._gaps_to_thresholds @ gaps, np.inf]
        fixed_part = self.fixed @ coefficients
        lower = edges[self._categories] - fixed_part
        upper = edges[self._categories + 1] - fixed_part

        def bounds_at(modes: np.ndarray) -> _Bounds:
            random_part = z @ lambda_.times(modes)
            return _Bounds(lower - random_part, upper - random_part)

        def penalised(modes: np.ndarray) -> float:
            return _penalised(bounds_at(modes), modes)

        modes = min(self._modes, np.zeros(len(self._modes)), key=penalised)
        for _ in range(_MOST_STEPS):
            bounds = bounds_at(modes)
            below, up_to = special.expit(bounds)
            weights = below * (1 - below) + up_to * (1 - up_to)
            equations = Equations(CrossProducts(self.structure, weights), lambda_)
            downhill = lambda_.transposed_times(z.T @ (below + up_to - 1)) - modes
            step = equations.solve(downhill)
            if not np.isfinite(step).all():
                break
            if np.abs(step).max() < _CLOSE:
                self._modes = modes
                return equations, bounds
            # Whole steps overshoot for ever if one participant is at chance and others at ceiling.
            highest = _penalised(bounds, modes) * (1 + 1e-12)
            while penalised(modes + step) > highest:
                step /= 2
            modes = modes + step
        raise np.linalg.LinAlgError("The random effects' modes were not found.")


def _penalised(bounds: _Bounds, modes: np.ndarray) -> float:
    """The part of the deviance that the modes minimise."""
    log_chances = special.log_expit(-bounds.lower) + special.log_expit(bounds.upper)
    return float(modes @ modes - 2 * log_chances.sum())
