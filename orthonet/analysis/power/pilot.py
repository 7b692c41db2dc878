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
from orthonet.responses.trials import KEPT
from orthonet.stats.population import LOGISTIC_SD, PILOT, Population, default_population, own_slope
from orthonet.tables.labels import are_words

_COLUMNS = {"rt": "rt", "accuracy": "correct", "rating": None}
_MS_IN = {"ms": 1.0, "s": 1000.0}
# With fewer participants, the SD of their slopes is little more than a guess.
_FEW_PARTICIPANTS = 20


def pilot_population(
    pilot: RatingsSource, settings: PowerSettings, factors: Sequence[str], notes: list[str]
) -> Population:
    """An SD that the pilot cannot show keeps its default."""
    analysis = _analysed(pilot, settings, factors)
    is_word = _are_words(analysis)
    error_rate = settings.error_rate
    if error_rate is None and settings.response != "rating":
        error_rate = _error_rate(analysis, is_word, notes)
    responses = analysis.data.response[is_word]
    if analysis.linear:
        unit = _MS_IN[unit_of(responses)] if settings.response == "rt" else 1.0
        population = default_population(settings.response, settings.points, error_rate)
        population = replace(population, mean=unit * responses.mean(), points=None)
    elif settings.response == "accuracy":
        population = default_population(settings.response, settings.points, error_rate)
        unit = 1 / population.per_unit
    else:
        lowest, points = _scale(analysis, settings, notes)
        population = replace(
            default_population("rating", points), mean=1 + responses.mean() - lowest
        )
        unit = _points_per_log_odds(analysis)
    sds = {name: unit * sd for name, sd in _model_sds(analysis, is_word).items()}
    if settings.response == "accuracy":
        del sds["residual"]

    n_participants = len(set(analysis.data.participants))
    size = f"{counted(analysis.trials, 'trial')} of {counted(n_participants, 'participant')}"
    notes += [say("Pilot: {}", note) for note in analysis.notes]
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


def _are_words(analysis: Analysis) -> np.ndarray:
    """Marks the trials of words, if lexicality became a factor, and else all."""
    if analysis.added_factor is None:
        return np.ones(analysis.trials, bool)
    return are_words(analysis.data.columns[analysis.added_factor]).to_numpy()


def _error_rate(analysis: Analysis, is_word: np.ndarray, notes: list[str]) -> float | None:
    """For times, the share of these items' trials that were lost for any reason."""
    if not analysis.linear:
        return float(1 - analysis.outcome[is_word].mean())
    log = analysis.drop_log
    trials = log[(log["role"] == "trial") & log["item"].isin(analysis.data.items[is_word])]
    if error_rate := float((trials["reason"] != KEPT).mean()):
        return error_rate
    notes.append(say("The pilot lost no trials, so the default {error_rate} was used."))
    return None


def _scale(analysis: Analysis, settings: PowerSettings, notes: list[str]) -> tuple[float, int]:
    """The lowest point of the pilot's rating scale, and its number of points."""
    lowest = min(1.0, analysis.data.response.min())
    used = int(np.ceil(analysis.data.response.max() - lowest)) + 1
    if "points" not in settings.given:
        notes.append(say("By the pilot, the scale has {} points. {points} gives more.", used))
        return lowest, used
    if settings.points < used:
        raise OrthonetError(say("The pilot's scale has {} points, which is above {points}.", used))
    return lowest, settings.points


def _points_per_log_odds(analysis: Analysis) -> float:
    """By the thresholds' mean distance, or for two points by the slope at their mean."""
    points = np.unique(analysis.data.response)
    if len(points) == 2:
        return float(np.ptp(points) * analysis.outcome.var())
    midway = (points[1:] + points[:-1]) / 2
    return float(np.ptp(midway) / np.ptp(analysis.thresholds["estimate"]))


def _model_sds(analysis: Analysis, is_word: np.ndarray) -> dict[str, float]:
    """On the model's scale. A term with several slopes gets their root mean square."""
    variances: dict[str, list[float]] = {}
    for block, covariance in zip(analysis.blocks, analysis.fit.random, strict=True):
        touches_words = block.effects.columns[is_word].any(axis=0)
        for column, sd, counts in zip(block.columns, covariance.sds, touches_words, strict=True):
            term = tuple(
                coding.label for coding in column.codings if coding.label != analysis.added_factor
            )
            if not column.codings:
                variances[covariance.group] = [sd**2]
            elif term and counts:
                variances.setdefault(own_slope(covariance.group, term), []).append(sd**2)
    sds = {name: float(np.mean(each)) ** 0.5 for name, each in variances.items()}
    return sds | {"residual": analysis.fit.residual_sd or LOGISTIC_SD}
