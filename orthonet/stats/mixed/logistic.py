"""Laplace's approximation to the deviance of a logistic mixed model, as in ``lme4::glmer``."""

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


class LogisticDeviance(Deviance):
    """A function of θ and then the fixed effects, for a response of 0s and 1s."""

    def __init__(self, response: np.ndarray, fixed: np.ndarray, structure: Structure) -> None:
        super().__init__(response, fixed, structure)
        self._modes = np.zeros(structure.size)

    def start(self) -> np.ndarray:
        theta = np.zeros(self.structure.theta_count)
        for factor in self.structure.factors:
            theta[np.diag(factor.theta_places)] = _START
        return np.r_[theta, self.fixed.mean(axis=0) * special.logit(self.response.mean())]

    def __call__(self, parameters: np.ndarray) -> Evaluation:
        equations, log_odds = self._find_modes(parameters)
        z, lambda_, modes = self.structure.z, equations.lambda_, self._modes
        fitted = special.expit(log_odds)
        residuals, weights = self.response - fitted, fitted * (1 - fitted)
        deviance = self._penalised(log_odds, modes) + equations.log_determinant

        # The determinant depends on the weights, so on the log odds, and so on the modes too.
        through_weights = weights * (1 - 2 * fitted) * equations.trial_variances()
        through_modes = equations.solve(lambda_.transposed_times(z.T @ through_weights))
        by_log_odds = through_weights - weights * (z @ lambda_.times(through_modes))
        by_log_odds -= 2 * residuals
        by_theta = (
            equations.log_determinant_gradient()
            + self.structure.product_gradient(z.T @ by_log_odds, modes)
            + self.structure.product_gradient(z.T @ residuals, through_modes)
        )
        return Evaluation(deviance, np.r_[by_theta, self.fixed.T @ by_log_odds])

    def estimates(self, optimum: Optimum) -> Estimates:
        """As in lme4, the standard errors allow for the uncertainty in θ. Taking θ as known can
        make them a tenth too small."""
        split, information = self.structure.theta_count, optimum.hessian / 2
        of_fixed, between = information[split:, split:], information[split:, :split]
        lost_to_theta = between @ inverse_where_curved(information[:split, :split]) @ between.T
        # Away from an optimum, which the user is told, the difference may not be a variance.
        if optimum.converged or linalg.eigvalsh(of_fixed - lost_to_theta)[0] > 0:
            of_fixed = of_fixed - lost_to_theta
        _, log_odds = self._find_modes(optimum.parameters)
        vcov = np.linalg.inv(of_fixed)
        return Estimates(optimum.parameters[split:], vcov, special.expit(log_odds))

    def _find_modes(self, parameters: np.ndarray) -> tuple[Equations, np.ndarray]:
        """Move the modes to the likeliest random effects. Returns A and the log odds there."""
        theta, coefficients = np.split(parameters, [self.structure.theta_count])
        z, lambda_ = self.structure.z, Lambda(self.structure, theta)
        fixed_part = self.fixed @ coefficients

        def log_odds(modes: np.ndarray) -> np.ndarray:
            return fixed_part + z @ lambda_.times(modes)

        def penalised(modes: np.ndarray) -> float:
            return self._penalised(log_odds(modes), modes)

        modes = min(self._modes, np.zeros(len(self._modes)), key=penalised)
        for _ in range(_MOST_STEPS):
            fitted = special.expit(log_odds(modes))
            equations = Equations(CrossProducts(self.structure, fitted * (1 - fitted)), lambda_)
            downhill = lambda_.transposed_times(z.T @ (self.response - fitted)) - modes
            step = equations.solve(downhill)
            if not np.isfinite(step).all():
                break
            if np.abs(step).max() < _CLOSE:
                self._modes = modes
                return equations, log_odds(modes)
            # Whole steps overshoot for ever if one participant is at chance and others at ceiling.
            highest = penalised(modes) * (1 + 1e-12)
            while penalised(modes + step) > highest:
                step /= 2
            modes = modes + step
        raise np.linalg.LinAlgError("The random effects' modes were not found.")

    def _penalised(self, log_odds: np.ndarray, modes: np.ndarray) -> float:
        misfit = np.logaddexp(0, np.where(self.response == 1, -log_odds, log_odds))
        return float(2 * misfit.sum() + modes @ modes)
