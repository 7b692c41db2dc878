"""Finding a deviance's minimum, and its curvature there. It is the same for every family."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import optimize

from orthonet.core import Progress
from orthonet.stats.mixed.model import Satterthwaite
from orthonet.stats.mixed.structure import Structure

# The search runs over asinh(θ / _KNEE): logarithmic for large SDs, and smooth through 0.
_KNEE = 0.1
# The step of the central differences that give the Hessian from the gradient.
_STEP = 1e-4
# An entry of θ below _NEAR_ZERO is set to 0 if that raises the deviance by less than _NO_GAIN.
_NEAR_ZERO, _NO_GAIN = 0.05, 1e-6
# In a direction with less curvature than this, the data do not fix the parameters.
_FLAT = 1e-5
# Curvature below this shows a saddle, and is beyond the error of the differences.
_SADDLE = -1e-3
# A fit has converged if a Newton step would lower the deviance by less than this.
_LEFT_TO_GAIN = 1e-3
# Above this ratio of SDs, a slope is too gentle to show that the residual SD is heading for 0.
_LARGE_THETA = 100
_MOST_SEARCHES, _MOST_STEPS = 4, 1000
# A search takes about this many evaluations for each parameter, the Hessian's included.
_USUAL_EVALUATIONS = 6
_STAGE = "Fitting"


class Evaluation(NamedTuple):
    """A deviance and its gradient. ``vcov`` is the fixed effects', if they are profiled out."""

    deviance: float
    gradient: np.ndarray
    vcov: np.ndarray = np.empty(0)


@dataclass(frozen=True, eq=False)
class Optimum:
    """``parameters`` are θ, then any others of the family. The derivatives are by the search's own
    coordinates, which differ from the parameters only in θ."""

    parameters: np.ndarray
    deviance: float
    hessian: np.ndarray
    vcov_slopes: np.ndarray
    converged: bool
    identified: bool


class Estimates(NamedTuple):
    """What a family makes of the optimum, in the units of the columns that it was given."""

    coefficients: np.ndarray
    vcov: np.ndarray
    fitted: np.ndarray
    residual_sd: float = 1.0
    satterthwaite: Satterthwaite | None = None


class Deviance(ABC):
    """What a family gives the search: -2 log likelihood, as a function of θ and its own parameters.

    Its fixed effects' columns are orthogonal with a mean square of 1, as are those of each set of
    random effects.
    """

    def __init__(self, response: np.ndarray, fixed: np.ndarray, structure: Structure) -> None:
        self.response, self.fixed, self.structure = response, fixed, structure

    @abstractmethod
    def start(self) -> np.ndarray:
        """The parameters from which to search."""

    def curvatures(self) -> np.ndarray:
        """Roughly the curvature along each parameter. That of θ grows with the groups that inform
        it. A family adds those of its own parameters."""
        curvatures = np.zeros(self.structure.theta_count)
        for factor in self.structure.factors:
            curvatures[factor.theta_places[factor.theta_places >= 0]] = 2 * factor.group_count
        return curvatures

    @abstractmethod
    def __call__(self, parameters: np.ndarray) -> Evaluation:
        """A LinAlgError means that the arithmetic fails at these parameters."""

    @abstractmethod
    def estimates(self, optimum: Optimum) -> Estimates: ...


def minimise(deviance: Deviance, progress: Progress) -> Optimum:
    """By BFGS, again from beside any saddle that it stops at.

    θ needs no bounds, since the sign of a template's column makes no difference. So a variance of 0
    is a minimum like any other, with a gradient of 0.
    """
    space = _Coordinates(deviance, progress)
    start = space.start
    for _ in range(_MOST_SEARCHES):
        point, found = _with_zeros(space, _descend(space, start))
        hessian, vcov_slopes = _derivatives(space.evaluate, point)
        curvatures, directions = np.linalg.eigh(hessian)
        at_saddle = curvatures[0] < _SADDLE
        left_to_gain = found.gradient @ inverse_where_curved(hessian) @ found.gradient / 2
        if not at_saddle and left_to_gain < _LEFT_TO_GAIN:
            break
        start = point + directions[:, 0] if at_saddle else point
    converged = not at_saddle and left_to_gain < _LEFT_TO_GAIN
    if converged and np.abs(space.parameters(point)[space.is_theta]).max() > _LARGE_THETA:
        farther = np.where(space.is_theta, 1.1 * point, point)
        converged = space.value_and_gradient(farther)[0] > found.deviance
    free = space.is_theta & (point != 0)
    identified = (np.linalg.eigvalsh(hessian[np.ix_(free, free)]) > _FLAT).all()
    progress(_STAGE, space.evaluations, space.evaluations)
    parameters = space.parameters(point)
    return Optimum(
        parameters, found.deviance, hessian, vcov_slopes, bool(converged), bool(identified)
    )


def inverse_where_curved(hessian: np.ndarray) -> np.ndarray:
    """The inverse, less the directions in which the deviance does not rise, as in lmerTest."""
    curvatures, directions = np.linalg.eigh(hessian)
    curved = curvatures > _FLAT
    return directions[:, curved] / curvatures[curved] @ directions[:, curved].T


class _Coordinates:
    """The deviance as a function of a point of the search."""

    def __init__(self, deviance: Deviance, progress: Progress) -> None:
        self.deviance, self._progress = deviance, progress
        self.evaluations = 0
        parameters = deviance.start()
        self.is_theta = np.arange(len(parameters)) < deviance.structure.theta_count
        self.start = np.where(self.is_theta, np.arcsinh(parameters / _KNEE), parameters)

    def parameters(self, point: np.ndarray) -> np.ndarray:
        return np.where(self.is_theta, _KNEE * np.sinh(point), point)

    def evaluate(self, point: np.ndarray) -> Evaluation:
        expected = max(_USUAL_EVALUATIONS * len(point), self.evaluations + 1)
        self._progress(_STAGE, self.evaluations, expected)
        self.evaluations += 1
        found = self.deviance(self.parameters(point))
        stretch = np.where(self.is_theta, _KNEE * np.cosh(point), 1)
        return found._replace(gradient=found.gradient * stretch)

    def value_and_gradient(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        """Infinite where the arithmetic fails, so that the search turns back."""
        try:
            return self.evaluate(point)[:2]
        except np.linalg.LinAlgError:
            return np.inf, np.zeros(len(point))


def _descend(space: _Coordinates, start: np.ndarray) -> np.ndarray:
    # Steps in these units start near the right size, which saves most of the evaluations.
    units = space.deviance.curvatures() ** -0.5

    def scaled(steps: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = space.value_and_gradient(start + units * steps)
        return value, units * gradient

    # The deviance's rounding error grows with the trials, and hides the gain from a smaller slope.
    tolerance = max(1e-6, 3e-7 * len(space.deviance.response) ** 0.5)
    options = {"gtol": tolerance, "maxiter": _MOST_STEPS}
    found = optimize.minimize(
        scaled, np.zeros(len(start)), jac=True, method="BFGS", options=options
    )
    return start + units * found.x


def _with_zeros(space: _Coordinates, point: np.ndarray) -> tuple[np.ndarray, Evaluation]:
    """The deviance is level at an SD of 0, so a search stops just short of it."""
    found = space.evaluate(point)
    highest = found.deviance + _NO_GAIN
    near_zero = space.is_theta & (np.abs(space.parameters(point)) < _NEAR_ZERO) & (point != 0)
    for place in np.flatnonzero(near_zero):
        zeroed = point.copy()
        zeroed[place] = 0
        if (at_zero := space.evaluate(zeroed)).deviance <= highest:
            point, found = zeroed, at_zero
    return point, found


def _derivatives(
    evaluate: Callable[[np.ndarray], Evaluation], point: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The deviance's Hessian, and the slopes of the fixed effects' covariance matrix."""
    rows, vcov_slopes = [], []
    for step in _STEP * np.eye(len(point)):
        above, below = evaluate(point + step), evaluate(point - step)
        rows.append((above.gradient - below.gradient) / (2 * _STEP))
        vcov_slopes.append((above.vcov - below.vcov) / (2 * _STEP))
    hessian = np.array(rows)
    return (hessian + hessian.T) / 2, np.array(vcov_slopes)
