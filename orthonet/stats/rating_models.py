"""The mixed model of ratings, with crossed random intercepts for participants and items."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from orthonet.stats.estimates import Undefined, residuals, varies
from orthonet.stats.mixed import Family, MixedModel, RandomEffects, fit_mixed_model
from orthonet.stats.mixed.equations import elimination_costs
from orthonet.stats.trials import Trials

# The model is one statistic among many, so it is skipped where it would take most of their time.
# That is this many multiplications an evaluation for each rating, within these limits in all.
_WORK_A_RATING, _WORK_LIMITS = 4e4, (4e9, 3e10)
_MOST_LOGISTIC_TRIALS = 100_000
# A predictor is redundant if those before it leave less than this share of its SD.
_REDUNDANT = 1e-7
_USE_R = "The report's R script will fit it."
_NOT_CONVERGED = {
    "gaussian": "It did not converge. The ratings may leave no residual variance.",
    "binomial": "It did not converge.",
}


def rating_model(
    trials: Trials, predictors: Mapping[str, np.ndarray], family: Family = "gaussian"
) -> MixedModel:
    """``rating ~ predictors + (1 | participant) + (1 | item)``, on every trial.

    Each predictor has a value for each item, or one for each trial. Those that are constant or
    redundant are dropped by name. A binomial model is of the odds of the higher of two responses.
    """
    _check_size(trials, family)
    kept = _independent(trials, predictors)
    items = len(trials.items)
    if items <= 1 + sum(len(values) == items for values in kept.values()):
        raise Undefined(f"There are too few items ({items}) for its fixed effects.")

    response = trials.rating
    if family == "binomial":
        response = (response == response.max()).astype(float)
    ones = np.broadcast_to(1.0, (len(response), 1))
    fixed = np.column_stack([ones, *map(trials.by_trial, kept.values())])
    random = [
        RandomEffects("participant", trials.rater, ["intercept"], ones),
        RandomEffects("item", trials.item, ["intercept"], ones),
    ]
    try:
        model = fit_mixed_model(response, fixed, ["intercept", *kept], random, family)
    except Undefined as error:
        raise Undefined(_NOT_CONVERGED[family]) from error
    if not (model.converged and model.identified):
        raise Undefined(_NOT_CONVERGED[family])
    return replace(model, dropped=tuple(name for name in predictors if name not in kept))


def work(trials: Trials) -> float:
    """Roughly the multiplications in one evaluation of the model's deviance."""
    raters, items = trials.shape
    more_numerous = trials.cells.rater if raters > items else trials.cells.item
    fewer = min(raters, items)
    return fewer**3 / 3 + min(elimination_costs(np.bincount(more_numerous), fewer))


def _check_size(trials: Trials, family: Family) -> None:
    raters, items = trials.shape
    count = len(trials.rating)
    if raters < 2:
        raise Undefined("There is only one rater.")
    if count <= max(raters, items):
        raise Undefined("It needs more ratings than there are items, and than there are raters.")
    if not varies(trials.rating):
        raise Undefined("Every rating is the same.")
    if work(trials) > np.clip(_WORK_A_RATING * count, *_WORK_LIMITS):
        size = f"{raters:,} raters by {items:,} items"
        raise Undefined(f"It was skipped as too slow for {size}. {_USE_R}")
    if family == "binomial" and count > _MOST_LOGISTIC_TRIALS:
        raise Undefined(f"It was skipped as too slow. {_USE_R}")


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
