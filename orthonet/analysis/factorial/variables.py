"""The formula's variables: a covariate's numbers, or a factor's levels in order."""

from collections.abc import Sequence

import pandas as pd
from pandas.api.types import is_numeric_dtype

from orthonet.analysis.factorial.data import Data
from orthonet.analysis.factorial.design import Design
from orthonet.analysis.factorial.expressions import quoted
from orthonet.analysis.factorial.formula import Formula
from orthonet.core import Note, OrthonetError, examples, listed, say, warning
from orthonet.tables.numbers import is_number, value_of

MAX_LEVELS = 30
# A column with no more numbers than this may be a factor's codes.
_FEW_VALUES = 4
# If a covariate's mean is more SDs than this from 0, effects at 0 are not its typical ones.
_OFF_CENTRE = 0.5


def model_variables(formula: Formula, data: Data, levels: str | Sequence[str]) -> pd.DataFrame:
    """A column for each variable, under its label. ``levels`` is the option that orders them."""
    orders, variables = _level_orders(levels), {}
    for variable in formula.variables:
        label, column = variable.label, data.columns[variable.names[0]]
        with_text = [name for name in variable.names if not is_numeric_dtype(data.columns[name])]
        if with_text and not variable.is_column:
            raise OrthonetError(f"{variable} needs numbers, and {with_text[0]} has text.")
        if with_text:
            variables[label] = _as_factor(column, orders.pop(label, []))
        elif variable.is_factor:
            variables[label] = _as_factor(column.map("{:g}".format), orders.pop(label, []))
        else:
            numbers = {name: data.columns[name].to_numpy(float) for name in variable.names}
            values, _ = variable.evaluate(numbers)
            variables[label] = pd.Series(values)
    if unused := list(orders):
        raise OrthonetError(say("{levels} names {}, which is no factor of the model.", unused[0]))
    return pd.DataFrame(variables, index=data.columns.index)


def coding_notes(design: Design) -> list[Note]:
    """What a reader of the covariates' coefficients must know."""
    notes = []
    interacting = {variable for term in design.formula.fixed if len(term) > 1 for variable in term}
    for variable in design.formula.variables:
        if design.levels(variable):
            continue
        values = design.variables[variable.label]
        off_centre = variable in interacting and abs(values.mean()) > _OFF_CENTRE * values.std()
        is_contrast = set(values.unique()) == {-0.5, 0.5}
        if variable.is_column and values.nunique() <= _FEW_VALUES and not is_contrast:
            cause = f"{variable} has numbers, so it is a covariate as it stands."
            remedy = f"If it is a factor, write factor({quoted(variable.label)})."
            notes.append(warning(cause, remedy) if off_centre else Note(cause, remedy))
        elif off_centre:
            cause = f"the terms that interact with {variable} are estimated where it is 0."
            remedy = f"For their effects at its mean, write center({variable})."
            notes.append(warning(cause, remedy))
    return notes


def _level_orders(given: str | Sequence[str]) -> dict[str, list[str]]:
    orders: dict[str, list[str]] = {}
    for text in listed(given):
        name, _, levels = text.partition("=")
        if not levels.strip():
            cause = say("{levels} takes such as type=unrelated,related; got {!r}.", text)
            raise OrthonetError(cause)
        orders.setdefault(name.strip(), []).extend(map(str.strip, levels.split(",")))
    return orders


def _as_factor(cells: pd.Series, first_levels: list[str]) -> pd.Series:
    """With these levels first, and the rest in numerical or alphabetical order."""
    levels = list(cells.unique())
    levels.sort(key=value_of if all(map(is_number, levels)) else str.casefold)
    if not 1 < len(levels) <= MAX_LEVELS:
        raise OrthonetError(
            f"A factor needs 2 to {MAX_LEVELS} levels, and in the trials that are left "
            f"{cells.name} has {len(levels):,}: {examples(levels)}.",
            "Take it out of the model's fixed effects.",
        )
    by_folded_case = {level.casefold(): level for level in levels}
    ordered = []
    for level in first_levels:
        if level.casefold() not in by_folded_case:
            cause = say("{levels}: {} has no level {!r}.", cells.name, level)
            raise OrthonetError(cause, f"It has {examples(levels, MAX_LEVELS)}.")
        ordered.append(by_folded_case[level.casefold()])
    return cells.astype(pd.CategoricalDtype(list(dict.fromkeys([*ordered, *levels]))))
