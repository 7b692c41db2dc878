"""The REML criterion of a linear mixed model, with the fixed effects and residual profiled out.

It is lme4's (Bates, Mächler, Bolker & Walker, 2015). V = ZΛΛ′Z′ + I is the trials' covariance,
over the residual variance.
"""

from typing import NamedTuple

import numpy as np

from orthonet.stats.mixed.equations import CrossProducts, Equations
from orthonet.stats.mixed.model import Satterthwaite
from orthonet.stats.mixed.search import (
    Deviance,
    Estimates,
    Evaluation,
    Optimum,
    inverse_where_curved,
)
from orthonet.stats.mixed.structure import Lambda, Structure

# The search starts from SDs between these multiples of the residual's. At 0 it has no slope.
_LOWEST_START, _HIGHEST_START = 0.1, 20


class _Solution(NamedTuple):
    """``modes`` are the u that would best fit each column of the fixed effects, then the response.
    ``residual_weights`` combine those columns into the response less its fixed part."""

    equations: Equations
    modes: np.ndarray
    residual_weights: np.ndarray
    unscaled_vcov: np.ndarray
    residual_variance: float
    deviance: float


class LinearDeviance(Deviance):
    def __init__(self, response: np.ndarray, fixed: np.ndarray, structure: Structure) -> None:
        super().__init__(response, fixed, structure)
        self._products = CrossProducts(structure)
        self._residual_df = len(response) - fixed.shape[1]
        data = [*fixed.T, response]
        self._squares = np.array([[left @ right for left in data] for right in data])
        self._group_sums = np.column_stack([structure.z.T @ column for column in data])

    def start(self) -> np.ndarray:
        """By the method of moments, taking each effect in turn out of the response."""
        residuals, residual_df = self.response.copy(), self._residual_df
        effects = []
        for factor in self.structure.factors:
            for column, place in zip(factor.columns.T, np.diag(factor.theta_places), strict=True):
                sums = np.bincount(factor.groups, column * residuals)
                squares = np.bincount(factor.groups, column**2)
                slopes = np.divide(sums, squares, out=np.zeros(len(sums)), where=squares > 1e-9)
                residuals -= column * slopes[factor.groups]
                residual_df -= factor.group_count - 1
                effects.append((place, slopes @ sums, factor.group_count))
        residual_variance = max(1e-4, residuals @ residuals / max(1, residual_df))
        theta = np.zeros(self.structure.theta_count)
        for place, explained, group_count in effects:
            # An effect that explains nothing at all repeats an earlier one, and is left at 0.
            if explained > 1e-12:
                ratio = (explained / residual_variance - group_count + 1) / len(residuals)
                theta[place] = np.clip(ratio, _LOWEST_START**2, _HIGHEST_START**2) ** 0.5
        return theta

    def __call__(self, parameters: np.ndarray) -> Evaluation:
        found = self._solve(parameters)
        equations, weights = found.equations, found.residual_weights
        # The deviance depends on θ through A's determinant and through the squares, data′V⁻¹data.
        by_squares = np.outer(weights, weights) / found.residual_variance
        by_squares[:-1, :-1] += found.unscaled_vcov
        fitted_sums = equations.cross_product(equations.lambda_.times(found.modes))
        residual_sums = self._group_sums - fitted_sums
        gradient = equations.log_determinant_gradient()
        gradient -= 2 * self.structure.product_gradient(residual_sums @ by_squares, found.modes)
        return Evaluation(found.deviance, gradient, found.residual_variance * found.unscaled_vcov)

    def estimates(self, optimum: Optimum) -> Estimates:
        found = self._solve(optimum.parameters)
        coefficients = -found.residual_weights[:-1]
        random_effects = found.equations.lambda_.times(found.modes @ found.residual_weights)
        theta_vcov = 2 * inverse_where_curved(optimum.hessian)
        return Estimates(
            coefficients,
            found.residual_variance * found.unscaled_vcov,
            self.fixed @ coefficients + self.structure.z @ random_effects,
            found.residual_variance**0.5,
            Satterthwaite(optimum.vcov_slopes, theta_vcov, self._residual_df),
        )

    def _solve(self, theta: np.ndarray) -> _Solution:
        equations = Equations(self._products, Lambda(self.structure, theta))
        scaled_sums = equations.lambda_.transposed_times(self._group_sums)
        modes = equations.solve(scaled_sums)
        squares = self._squares - scaled_sums.T @ modes
        pivots = np.diag(np.linalg.cholesky(squares))
        unscaled_vcov = np.linalg.inv(squares[:-1, :-1])
        coefficients = unscaled_vcov @ squares[:-1, -1]
        residual_variance = float(pivots[-1] ** 2 / self._residual_df)
        deviance = (
            equations.log_determinant
            + 2 * np.log(pivots[:-1]).sum()
            + self._residual_df * np.log(residual_variance)
        )
        if not np.isfinite(deviance):
            raise np.linalg.LinAlgError("The deviance is not finite.")
        weights = np.r_[-coefficients, 1]
        return _Solution(equations, modes, weights, unscaled_vcov, residual_variance, deviance)
