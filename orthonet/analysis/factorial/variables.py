"""The formula's variables: a covariate's numbers, or a factor's levels in order."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from orthonet.analysis.factorial.design import Design
from orthonet.analysis.factorial.expressions import Expression, quoted
from orthonet.analysis.factorial.formula import Formula
from orthonet.core import Note, OrthonetError, say
from orthonet.tables.levels import as_factor, level_orders

# A column with no more numbers than this may be a factor's codes.
_FEW_VALUES = 4


def make_design(formula: Formula, columns: pd.DataFrame, levels: str | Sequence[str]) -> Design:
    """``columns`` has the formula's names. ``levels`` is the option that orders their levels."""
    orders, variables = level_orders(levels), {}
    reference: dict[str, float] = {}
    for variable in formula.variables:
        label, column = variable.label, columns[variable.names[0]]
        with_text = [name for name in variable.names if not is_numeric_dtype(columns[name])]
        if with_text and not variable.is_column:
            raise OrthonetError(f"{variable} needs numbers, and {with_text[0]} has text.")
        if with_text:
            variables[label] = as_factor(column, orders.pop(label, []))
        elif variable.is_factor:
            variables[label] = as_factor(column.map("{:g}".format), orders.pop(label, []))
        else:
            values, typical = _covariate(variable, formula, columns)
            variables |= dict(zip(variable.labels, values.T, strict=True))
            reference |= dict(zip(variable.labels, typical, strict=True))
    if unused := list(orders):
        raise OrthonetError(say("{levels} names {}, which is no factor of the model.", unused[0]))
    return Design(formula, pd.DataFrame(variables, index=columns.index), reference)


def coding_notes(design: Design) -> list[Note]:
    """That a column of a few numbers may have been meant as a factor."""
    notes = []
    for variable in design.formula.variables:
        if design.levels(variable) or not variable.is_column:
            continue
        values = set(design.variables[variable.label].unique())
        if len(values) <= _FEW_VALUES and values != {-0.5, 0.5}:
            cause = f"{variable} has numbers, so it is a covariate as it stands."
            notes.append(Note(cause, f"If it is a factor, write factor({quoted(variable.label)})."))
    return notes


def _covariate(
    variable: Expression, formula: Formula, columns: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray]:
    """Its values, with a column for each label, and where it is held for means and tests.

    That is at its mean. But x and x² cannot both be at theirs, so a column that the model has in
    several forms is itself held at its mean.
    """
    forms = {other for term in formula.fixed for other in term if other.names == variable.names}
    numbers = {name: columns[name].to_numpy(float) for name in variable.names}
    values, _ = variable.evaluate(numbers)
    typical = values.mean(axis=0)
    if variable.degree or len(forms) > 1:
        with_means = {name: np.append(column, column.mean()) for name, column in numbers.items()}
        typical = variable.evaluate(with_means, basis=slice(-1))[0][-1]
    return values.reshape(len(values), -1), np.atleast_1d(typical)
