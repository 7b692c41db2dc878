"""The design matrix: the columns that a formula's terms stand for."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from orthonet.analysis.factorial.expressions import Expression
from orthonet.analysis.factorial.formula import INTERCEPT, Formula, Term
from orthonet.core import OrthonetError, examples

MAX_COLUMNS, MAX_CELLS = 200, 2000
# R's tolerance: a column is redundant if those before it leave less than this share of its length.
_REDUNDANT = 1e-7


class Coding(NamedTuple):
    """One variable's part in a column. A covariate has no ``level``.

    An indicator is 1 at its level and else 0. Any other level's is a contrast with the first level,
    which sums to zero over the levels. With two levels that is -0.5 and 0.5.
    """

    label: str
    level: str | None = None
    is_indicator: bool = False


class DesignColumn(NamedTuple):
    """The product of its ``codings``, one for each variable of the ``term``."""

    term: Term
    codings: tuple[Coding, ...]
    name: str


@dataclass(frozen=True, eq=False)
class Design:
    """``variables`` has a column for each label: numbers, or the levels of a factor."""

    formula: Formula
    variables: pd.DataFrame = field(repr=False)

    @property
    def factors(self) -> pd.DataFrame:
        """Those among the fixed effects."""
        labels = dict.fromkeys(variable.label for term in self.formula.fixed for variable in term)
        return self.variables[list(labels)].select_dtypes("category")

    @property
    def factor_terms(self) -> list[tuple[str, ...]]:
        """The labels in each fixed term that has only factors."""
        terms = [term for term in self.formula.fixed if term and all(map(self.levels, term))]
        return [tuple(variable.label for variable in term) for term in terms]

    def levels(self, variable: Expression) -> list[str]:
        """None at all for a covariate."""
        column = self.variables[variable.label]
        return [] if is_numeric_dtype(column) else list(column.cat.categories)

    @cached_property
    def fixed_columns(self) -> list[DesignColumn]:
        """As in R, a factor has an indicator for each level if the model lacks the term's margin,
        which is the term without that factor."""
        terms, columns = self.formula.fixed, []
        has_constant = INTERCEPT in terms
        for place, term in enumerate(terms):
            as_indicators = []
            for factor in filter(self.levels, term):
                if margin := set(term) - {factor}:
                    has_margin = any(margin <= set(earlier) for earlier in terms[:place])
                else:
                    has_margin = has_constant
                    has_constant = True  # If it was lacking, this factor's indicators sum to it.
                if not has_margin:
                    as_indicators.append(factor)
            columns += self.columns(term, as_indicators)
        return columns

    def fixed_matrix(self, rows: pd.DataFrame | None = None) -> np.ndarray:
        """The values of ``fixed_columns``, for the trials or for other ``rows`` of variables."""
        return self.matrix(self.fixed_columns, rows)

    def columns(self, term: Term, as_indicators: Collection[Expression]) -> list[DesignColumn]:
        """A term's columns. As in R, its first variable's level changes fastest."""
        choices = [self._codings(variable, variable in as_indicators) for variable in term]
        _check_width(math.prod(map(len, choices)))
        columns = []
        for backwards in product(*reversed(choices)):
            codings = backwards[::-1]
            name = ":".join(map(self._name, codings)) or "(Intercept)"
            columns.append(DesignColumn(term, codings, name))
        return columns

    def matrix(
        self, columns: Sequence[DesignColumn], rows: pd.DataFrame | None = None
    ) -> np.ndarray:
        rows = self.variables if rows is None else rows
        matrix = np.ones((len(rows), len(columns)))
        for place, column in enumerate(columns):
            for coding in column.codings:
                matrix[:, place] *= _coded(rows[coding.label], coding)
        return matrix

    def grid(self) -> pd.DataFrame:
        """Every cell of the factors, with each covariate at its mean."""
        factors = self.factors
        levels = [factors[name].cat.categories for name in factors]
        cells = pd.DataFrame(list(product(*levels)), columns=factors.columns)
        cells = cells.astype(factors.dtypes.to_dict())
        for label, mean in self.variables.select_dtypes("number").mean().items():
            cells[label] = mean
        return cells

    def _codings(self, variable: Expression, as_indicators: bool) -> list[Coding]:
        levels = self.levels(variable)
        if not levels:
            return [Coding(variable.label)]
        coded_levels = levels if as_indicators else levels[1:]
        return [Coding(variable.label, level, as_indicators) for level in coded_levels]

    def _name(self, coding: Coding) -> str:
        if coding.level is None:
            return coding.label
        has_two_levels = len(self.variables[coding.label].cat.categories) == 2
        if has_two_levels and not coding.is_indicator:
            return coding.label
        return f"{coding.label}[{coding.level}]"


def check_fixed_effects(design: Design) -> None:
    """Refuse fixed effects that the data cannot estimate."""
    factors = design.factors
    if math.prod(factors[name].nunique() for name in factors) > MAX_CELLS:
        raise OrthonetError(f"A design can have {MAX_CELLS:,} cells at most.")
    columns, trials = design.fixed_columns, len(design.variables)
    _check_width(len(columns))
    if trials < len(columns) + 2:
        raise OrthonetError(f"{trials} trials are too few for {len(columns)} fixed effects.")
    if redundant := first_redundant(columns, design.fixed_matrix()):
        cause = f"The data cannot tell {redundant} from the terms before it."
        if empty := _empty_cells(design):
            cause += f" No trial has {examples(empty, 3, 80)}."
        raise OrthonetError(cause, "Take it out of the model.")


def first_redundant(columns: Sequence[DesignColumn], matrix: np.ndarray) -> str | None:
    """The name of the first column that those before it determine."""
    lengths = np.linalg.norm(matrix, axis=0)
    triangle = np.linalg.qr(matrix / np.where(lengths > 0, lengths, 1), mode="r")
    unexplained = np.abs(np.diag(triangle))
    for place, column in enumerate(columns):
        if place >= len(unexplained) or unexplained[place] < _REDUNDANT:
            return column.name
    return None


def _coded(values: pd.Series, coding: Coding) -> np.ndarray:
    if coding.level is None:
        return values.to_numpy(float)
    indicator = (values == coding.level).to_numpy(float)
    return indicator if coding.is_indicator else indicator - 1 / len(values.cat.categories)


def _empty_cells(design: Design) -> list[str]:
    factors = design.factors
    if factors.columns.empty:
        return []
    filled = set(factors.itertuples(index=False, name=None))
    cells = design.grid()[factors.columns].itertuples(index=False, name=None)
    return [" and ".join(cell) for cell in cells if cell not in filled]


def _check_width(column_count: int) -> None:
    if column_count > MAX_COLUMNS:
        raise OrthonetError(f"A model can have {MAX_COLUMNS} fixed effects at most.")
