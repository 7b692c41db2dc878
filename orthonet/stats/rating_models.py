"""The mixed model of ratings, with crossed random effects of participants and items."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from orthonet.core import Progress, silent
from orthonet.stats.estimates import Undefined, residuals, varies
from orthonet.stats.mixed import Family, MixedModel, RandomEffects, Separated, fit_mixed_model
from orthonet.stats.mixed.equations import elimination_costs
from orthonet.stats.slopes import has_slope
from orthonet.stats.trials import Trials

INTERCEPT_NAME = "intercept"
# The model is one statistic among many, so it is skipped where it would take most of their time.
# That is this many multiplications an evaluation for each rating, within these limits in all.
_WORK_A_RATING, _WORK_LIMITS = 4e4, (4e9, 3e10)
_MOST_LOGIT_TRIALS = 100_000
# A predictor is redundant if those before it leave less than this share of its SD.
_REDUNDANT = 1e-7
_USE_R = "The report's R script will fit it."


def rating_model(
    trials: Trials,
    predictors: Mapping[str, np.ndarray],
    family: Family = "gaussian",
    progress: Progress = silent,
) -> MixedModel:
    """``rating ~ predictors``, with the random effects of ``random_effects``, on every trial.

    Each predictor has a value for each item, or one for each trial. Those that are constant or
    redundant are dropped by name. A binomial model is of the odds of the higher of two responses.
    """
    _check_size(trials, family)
    kept = _independent(trials, predictors)
    items = len(trials.items)
    if items <= 1 + sum(len(values) == items for values in kept.values()):
        raise Undefined(f"There are too few items ({items}) for its fixed effects.")
    random = random_effects(trials, kept)
    _check_work(trials, random)

    response = trials.rating
    if family == "binomial":
        response = (response == response.max()).astype(float)
    columns = {name: trials.by_trial(values) for name, values in kept.items()}
    if family != "ordinal":
        columns = {INTERCEPT_NAME: np.ones(len(response))} | columns
    fixed = np.reshape(list(columns.values()), (len(columns), len(response))).T
    not_converged = "It did not converge."
    if family == "gaussian":
        not_converged += " The ratings may leave no residual variance."
    try:
        model = fit_mixed_model(response, fixed, list(columns), random, family, progress)
    except Separated:
        raise
    except Undefined as error:
        raise Undefined(not_converged) from error
    if not (model.converged and model.identified):
        raise Undefined(not_converged)
    return replace(model, dropped=tuple(name for name in predictors if name not in kept))


def random_effects(trials: Trials, predictors: Mapping[str, np.ndarray]) -> list[RandomEffects]:
    """Intercepts, and an uncorrelated slope of each centred predictor where it varies."""
    ones = np.broadcast_to(1.0, (len(trials.rating), 1))
    effects = []
    for group, units in (("participant", trials.rater), ("item", trials.item)):
        effects.append(RandomEffects(group, units, [INTERCEPT_NAME], ones))
        for name, given in predictors.items():
            values = trials.by_trial(given).astype(float)
            if has_slope([pd.Series(values)], values[:, None], units):
                centred = values - values.mean()
                effects.append(RandomEffects(group, units, [name], centred[:, None]))
    return effects


def work(trials: Trials, per_rater: int = 1, per_item: int = 1) -> float:
    """Roughly the multiplications in one evaluation of the deviance, given the random effects of
    each rater and item."""
    raters, items = trials.shape
    fewer = min(raters * per_rater, items * per_item)
    if fewer < raters * per_rater:
        row_counts = np.bincount(trials.cells.rater).repeat(per_rater) * per_item
    else:
        row_counts = np.bincount(trials.cells.item).repeat(per_item) * per_rater
    return fewer**3 / 3 + min(elimination_costs(row_counts, fewer))


def _check_size(trials: Trials, family: Family) -> None:
    raters, items = trials.shape
    count = len(trials.rating)
    if raters < 2:
        raise Undefined("There is only one rater.")
    if count <= max(raters, items):
        raise Undefined("It needs more ratings than there are items, and than there are raters.")
    if not varies(trials.rating):
        raise Undefined("Every rating is the same.")
    if family != "gaussian" and count > _MOST_LOGIT_TRIALS:
        raise Undefined(f"It was skipped as too slow for {count:,} ratings. {_USE_R}")


def _check_work(trials: Trials, random: list[RandomEffects]) -> None:
    groups = [effects.group for effects in random]
    needed = work(trials, groups.count("participant"), groups.count("item"))
    if needed > np.clip(_WORK_A_RATING * len(trials.rating), *_WORK_LIMITS):
        size = "{:,} raters by {:,} items".format(*trials.shape)
        raise Undefined(f"It was skipped as too slow for {size}. {_USE_R}")


def _independent(trials: Trials, predictors: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The predictors that vary, and that those before them do not determine."""
    per_item = all(len(values) == len(trials.items) for values in predictors.values())
    kept = {}
    columns: list[np.ndarray] = []
    for name, given in predictors.items():
        values = given if per_item else trials.by_trial(given)
        if not varies(values):
            continue
        unexplained, _ = residuals(values, np.column_stack(columns) if columns else None)
        if unexplained.std() > _REDUNDANT * values.std():
            kept[name] = given
            columns.append(values)
    return kept
