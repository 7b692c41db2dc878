"""How participants and items vary, in a study that has not been run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from orthonet.core import OrthonetError, say
from orthonet.stats.planted import FactorTerm, named_sizes
from orthonet.stats.scale import Scale
from orthonet.stats.settings import SDS, PopulationSettings

# analyses/power_defaults.py fits these. Times are in ms, accuracy in log odds, and ratings in SDs
# of their residual.
MEAN_RT, ERROR_RATE = 643.0, 0.029
DEFAULT_SDS = {
    "rt": {"participant": 162.0, "item": 15.5, "residual": 200.0, "participant-slope": 16.4},
    "accuracy": {"participant": 0.695, "item": 1.08, "participant-slope": 1.39},
    "rating": {"participant": 0.455, "item": 0.696, "residual": 1.0, "participant-slope": 0.485},
}
# No public data have items in several conditions, so their slopes' SD is taken as this share of
# their own.
_ITEM_SLOPE = 0.5
# Ratings are taken to have an SD of this share of the scale's range.
_RATING_SD = 0.25
LOGISTIC_SD = np.pi / 3**0.5
# Beyond this SD in log odds, nearly every participant or item is at one end of the scale.
_LARGEST_LOG_ODDS_SD = 10
_LOG_ODDS = np.linspace(-60, 60, 2401)
DEFAULT, PILOT, GIVEN = "default", "pilot", "given"
OF = " of "


@dataclass(frozen=True, eq=False)
class Population:
    """What is assumed of the responses. Means and SDs are in their own unit.

    Attributes
    ----------
    response : {"rt", "accuracy", "rating"}
        Accuracy is a proportion.
    mean : float
        The mean of all cells or, if ``mean_is_highest``, that of the highest.
    mean_is_highest : bool
        So it is of the default accuracy, which leaves no room for a cell above it.
    points : numpy.ndarray or None
        The possible responses, unless they are continuous.
    error_rate : float
        The share of wrong responses.
    sds, sources : dict
        Each SD, and whether it is a ``default``, from a ``pilot`` or ``given``.
    """

    response: str
    mean: float
    mean_is_highest: bool
    points: np.ndarray | None
    error_rate: float
    sds: Mapping[str, float]
    sources: Mapping[str, str]

    @property
    def per_unit(self) -> float:
        """What one unit of the response is on the model's scale, which may be of log odds."""
        if self.points is None:
            return 1.0
        if self.response == "accuracy":
            return 1 / (self.mean * (1 - self.mean))
        return LOGISTIC_SD / self.sds["residual"]

    def slope_name(self, unit: str, term: FactorTerm) -> str:
        """The name of a slope's SD. A pilot gives each term one of its own."""
        own = own_slope(unit, term)
        return own if own in self.sds else f"{unit}-slope"

    def model_sd(self, name: str) -> float:
        return self.sds[name] * self.per_unit

    def scale(self, random_sd: float) -> Scale:
        """With thresholds midway between the points. ``random_sd`` is in log odds."""
        points = np.asarray(self.points)
        midway = (points[1:] + points[:-1]) / 2
        return Scale(points, (midway - midway.mean()) * self.per_unit, random_sd)

    def log_odds(self, shifts: np.ndarray, scale: Scale) -> np.ndarray:
        """Those at which mean responses lie so far from the mean of all cells."""
        means = self.mean + shifts - (shifts.max() if self.mean_is_highest else 0)
        low, high = scale.points[[0, -1]]
        if len(beyond := means[(means <= low) | (means >= high)]):
            cause = f"The effects put a cell's mean {self.response} at {beyond[0]:.3g}."
            unit = "as a proportion" if self.response == "accuracy" else "in the scale's points"
            raise OrthonetError(
                cause, f"It must lie between {low:g} and {high:g}. Give sizes {unit}."
            )
        return np.interp(means, scale.mean(_LOG_ODDS), _LOG_ODDS)

    def with_sds(self, sds: Mapping[str, float], source: str) -> "Population":
        """A unit's slope takes the place of those of its single terms."""
        kept = {name: sd for name, sd in self.sds.items() if name.partition(OF)[0] not in sds}
        sources = dict.fromkeys(sds, source)
        return replace(self, sds={**kept, **sds}, sources={**self.sources, **sources})


def own_slope(unit: str, term: FactorTerm) -> str:
    return f"{unit}-slope{OF}{':'.join(term)}"


def default_population(response: str, points: int, error_rate: float | None = None) -> Population:
    """``points`` are those of a rating scale."""
    sds = DEFAULT_SDS[response] | {"item-slope": _ITEM_SLOPE * DEFAULT_SDS[response]["item"]}
    errors = ERROR_RATE if error_rate is None else error_rate
    if response == "rt":
        mean, scale, unit = MEAN_RT, None, 1.0
    elif response == "accuracy":
        if errors == 0:
            raise OrthonetError(say("With an {error_rate} of 0, accuracy does not vary."))
        mean, scale, unit = 1 - errors, np.arange(2.0), errors * (1 - errors)
    else:
        total_sd = float(
            np.hypot.reduce([sds[name] for name in ("participant", "item", "residual")])
        )
        mean, scale = (1 + points) / 2, np.arange(1.0, points + 1)
        errors, unit = 0.0, _RATING_SD * (points - 1) / total_sd
    return Population(
        response=response,
        mean=mean,
        mean_is_highest=response == "accuracy" and error_rate is None,
        points=scale,
        error_rate=errors,
        sds={name: sd * unit for name, sd in sds.items()},
        sources=dict.fromkeys(sds, DEFAULT),
    )


def with_given_sds(population: Population, settings: PopulationSettings) -> Population:
    given = {}
    for typed, sizes in named_sizes(settings.sds, "sds", "participant=80").items():
        name = typed.lower().replace("_", "-")
        if name not in population.sds:
            known = ", ".join(name for name in SDS if name in population.sds)
            raise OrthonetError(
                say("{sds}: {} has no SD {!r}.", population.response, typed), f"It has {known}."
            )
        if len(sizes) > 1 or sizes[0] < 0 or (name == "residual" and sizes[0] == 0):
            least = "above 0" if name == "residual" else "of 0 or more"
            raise OrthonetError(say("{sds}: {} must be one number {}.", name, least))
        given[name] = sizes[0]
    population = population.with_sds(given, GIVEN)
    if population.points is None:
        return population
    for name in population.sds:
        if population.model_sd(name) > _LARGEST_LOG_ODDS_SD:
            cause = say(
                "{sds}: {}={:g} would put nearly every response at an end of the scale.",
                name,
                population.sds[name],
            )
            raise OrthonetError(cause, "Give it in the response's unit, and not in log odds.")
    return population
