"""The kind of model that suits the response, and the response as that model has it."""

from typing import cast

import numpy as np

from orthonet.analysis.factorial.data import Data
from orthonet.analysis.factorial.expressions import Inverse
from orthonet.analysis.factorial.formula import INTERCEPT, Formula
from orthonet.core import Choice, OrthonetError, examples, say
from orthonet.stats.estimates import varies
from orthonet.stats.mixed import Family
from orthonet.stats.scale import MAX_POINTS, MAX_WHOLE_RANGE, is_rating_scale, scale_points

LINEAR = Choice({"family": "gaussian"}, "a linear model")


def choose_family(given: str | None, formula: Formula, data: Data) -> Family:
    if given is not None:
        return cast(Family, given)
    if not formula.response.is_column:
        return "gaussian"
    if len(np.unique(data.response)) == 2:
        return "binomial"
    return "ordinal" if is_rating_scale(data.response) and not data.timed else "gaussian"


def model_outcome(
    formula: Formula, data: Data, family: Family, notes: list[str]
) -> tuple[np.ndarray, Inverse | None]:
    """The response as the model has it, and the way back from that to the file's unit."""
    name = formula.response.names[0]
    values, inverse = formula.response.evaluate({name: data.response})
    if not varies(values):
        cause = f"In the trials that are left, {name} is always {data.response[0]:g}."
        raise OrthonetError(cause, say("Check {where}."))
    if family == "ordinal":
        _check_ordinal(formula, values)
    if family != "binomial":
        return values, inverse
    distinct = np.unique(values)
    if len(distinct) != 2:
        found = examples(f"{value:g}" for value in distinct)
        cause = f"A logistic model needs a response of two values, and {name} has {found}."
        raise OrthonetError(cause, say("Leave out {family}."))
    lower, higher = distinct
    if (lower, higher) != (0, 1):
        notes.append(f"The model is of the odds that {name} is {higher:g} and not {lower:g}.")
    return (values == higher).astype(float), None


def _check_ordinal(formula: Formula, values: np.ndarray) -> None:
    if not formula.response.is_column:
        cause = f"An ordinal model uses only the ratings' order, so cannot have {formula.response}."
    elif scale_points(values) is None:
        cause = (
            f"An ordinal model needs at most {MAX_POINTS} values, or whole numbers within "
            f"{MAX_WHOLE_RANGE} of each other."
        )
    elif INTERCEPT not in formula.fixed:
        cause = "An ordinal model has thresholds for an intercept, and cannot do without them."
    else:
        return
    raise OrthonetError(cause, "Change the model, or use", [LINEAR])
