"""The population that a pilot's data suggest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from orthonet.analysis.factorial.results import Analysis
from orthonet.analysis.factorial.run import fit_as_specified
from orthonet.analysis.factorial.settings import AnalyseSettings
from orthonet.analysis.power.settings import PowerSettings
from orthonet.core import OrthonetError, counted, say, warning
from orthonet.exclusions.trimming import unit_of
from orthonet.responses.settings import RatingsSource
from orthonet.stats.population import LOGISTIC_SD, PILOT, Population, default_population
from orthonet.stimuli.lexicality import says

_COLUMNS = {"rt": "rt", "accuracy": "correct", "rating": None}
_MS_IN = {"ms": 1.0, "s": 1000.0}
# With fewer participants, the SD of their slopes is little more than a guess.
_FEW_PARTICIPANTS = 20


def pilot_population(
    pilot: RatingsSource, settings: PowerSettings, factors: Sequence[str], notes: list[str]
) -> Population:
    """An SD that the pilot cannot show keeps its default."""
    analysis = _analysed(pilot, settings, factors)
    responses, scale = analysis.data.response, analysis.fit.scale
    points = len(np.arange(responses.min(), responses.max() + 1)) if scale else settings.points
    population = default_population(settings.response, points, _error_rate(analysis, settings))
    if scale is None:
        unit = _MS_IN[unit_of(responses)] if settings.response == "rt" else 1.0
        population = replace(population, mean=unit * responses.mean(), points=None)
    elif settings.response == "accuracy":
        unit = 1 / population.per_unit
    else:
        unit = _points_a_log_odds(analysis)
        population = replace(population, mean=1 + responses.mean() - responses.min())
    sds = {name: unit * sd for name, sd in _model_sds(analysis).items() if name in population.sds}

    n_participants = len(set(analysis.data.participants))
    size = f"{counted(analysis.trials, 'trial')} of {counted(n_participants, 'participant')}"
    notes += [f"Pilot: {note}" for note in analysis.notes]
    notes.append(f"The pilot's {size} were fitted with {analysis.formula}.")
    if n_participants < _FEW_PARTICIPANTS or 0 in sds.values():
        cause = "a pilot like this says little about the slopes, and may put their SDs at 0."
        notes.append(warning(cause, "See what larger ones would need."))
    return population.with_sds(sds, PILOT)


def _analysed(pilot: RatingsSource, settings: PowerSettings, factors: Sequence[str]) -> Analysis:
    response = _COLUMNS[settings.response]
    given = AnalyseSettings(pilot, response=response, factors=factors, progress=settings.progress)
    try:
        analysis = fit_as_specified(given)
    except OrthonetError as error:
        remedy = say(
            "Run analyse on it, with the options that it needs and a folder for its report. Then "
            "give that folder's trials.csv as {pilot}."
        )
        raise OrthonetError(
            say("The pilot cannot be analysed. {}", str(error.cause)), remedy
        ) from error
    if not analysis.converged:
        raise OrthonetError("The pilot's model did not converge.", say("Give each {sds} instead."))
    if analysis.data.timed != (settings.response == "rt"):
        found = analysis.data.response_name
        raise OrthonetError(say("The pilot's responses are {}.", found), say("Check {response}."))
    return analysis


def _error_rate(analysis: Analysis, settings: PowerSettings) -> float | None:
    """For times, the share of trials that were lost for any reason, if the pilot shows it."""
    if settings.error_rate is not None:
        return settings.error_rate
    if settings.response == "accuracy":
        return float(1 - analysis.outcome[_of_interest(analysis)].mean())
    lost = sum(analysis.data.exclusions.values())
    return lost / (lost + analysis.trials) if analysis.data.exclusions else None


def _of_interest(analysis: Analysis) -> np.ndarray:
    """The trials of words, if lexicality became a factor, and else all."""
    if analysis.added_factor is None:
        return np.ones(analysis.trials, bool)
    return np.array(
        [says(level) is not False for level in analysis.data.columns[analysis.added_factor]]
    )


def _points_a_log_odds(analysis: Analysis) -> float:
    """By the thresholds' mean distance, or for two points by the slope at their mean."""
    points = np.unique(analysis.data.response)
    if len(points) == 2:
        return float(np.ptp(points) * analysis.outcome.var())
    midway = (points[1:] + points[:-1]) / 2
    return float(np.ptp(midway) / np.ptp(analysis.thresholds["estimate"]))


def _model_sds(analysis: Analysis) -> dict[str, float]:
    """On the model's scale. A unit's slope is the root mean square of its main effects' slopes."""
    variances: dict[str, list[float]] = {}
    for block, covariance in zip(analysis.blocks, analysis.fit.random, strict=True):
        for column, sd in zip(block.columns, covariance.sds, strict=True):
            compared = [
                coding for coding in column.codings if coding.label != analysis.added_factor
            ]
            of_pseudowords = any(
                coding.is_indicator and says(coding.level) is False for coding in column.codings
            )
            if not column.codings:
                variances[covariance.group] = [sd**2]
            elif len(compared) == 1 and not of_pseudowords:
                variances.setdefault(f"{covariance.group}-slope", []).append(sd**2)
    sds = {name: float(np.mean(each)) ** 0.5 for name, each in variances.items()}
    return sds | {"residual": analysis.fit.residual_sd or LOGISTIC_SD}
