"""The design matrix: the columns that a formula's terms stand for."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from orthonet.analysis.factorial.expressions import Expression
from orthonet.analysis.factorial.formula import Formula, Term, term_label
from orthonet.core import OrthonetError, examples

MAX_COLUMNS, MAX_CELLS = 200, 2000
# R's tolerance: a column is redundant if those before it leave less than this share of its length.
_REDUNDANT = 1e-7
# A reference value under this share of its covariate's SD is 0 but for rounding.
_CENTRED = 1e-9


class Coding(NamedTuple):
    """One variable's part in a column. A covariate has no ``level``.

    An indicator is 1 at its level and else 0. A contrast compares its level with the first of
    those that it is ``among``, and sums to zero over them. With two levels that is -0.5 and 0.5.
    """

    label: str
    level: str | None = None
    among: tuple[str, ...] = ()

    @property
    def is_indicator(self) -> bool:
        return self.level is not None and not self.among

    def at(self, level: str) -> float:
        """A factor's code for one of its levels."""
        centre = 1 / len(self.among) if self.among else 0.0
        return (level == self.level) - centre

    def values(self, variable: pd.Series) -> np.ndarray:
        if self.level is None:
            return variable.to_numpy(float)
        codes = np.array([self.at(level) for level in variable.cat.categories])
        return codes[variable.cat.codes.to_numpy()]


class DesignColumn(NamedTuple):
    """The product of its ``codings``, one for each variable of the ``term``."""

    term: Term
    codings: tuple[Coding, ...]
    name: str


@dataclass(frozen=True, eq=False)
class Design:
    """``variables`` has a column for each label: numbers, or the levels of a factor.

    ``reference`` has the value at which each covariate is held for means and tests. A model that
    ``has_thresholds`` has those in place of the intercept.
    """

    formula: Formula
    variables: pd.DataFrame = field(repr=False)
    reference: Mapping[str, float]
    has_thresholds: bool = False

    @cached_property
    def factors(self) -> pd.DataFrame:
        """Those among the fixed effects."""
        variables = (variable for term in self.formula.fixed for variable in term)
        labels = dict.fromkeys(variable.label for variable in variables if self.levels(variable))
        return self.variables[list(labels)]

    @property
    def factor_terms(self) -> list[Term]:
        """The fixed terms that have only factors."""
        return [term for term in self.formula.effects if all(map(self.levels, term))]

    def levels(self, variable: Expression) -> list[str]:
        """None at all for a covariate."""
        column = self.variables[variable.labels[0]]
        return [] if is_numeric_dtype(column) else list(column.cat.categories)

    def is_centred(self, covariate: Expression) -> bool:
        """Whether its reference value is 0."""
        sizes = [
            abs(self.reference[label]) / self.variables[label].std() for label in covariate.labels
        ]
        return bool(max(sizes) < _CENTRED)

    def nesting(self, term: Term) -> list[Expression]:
        """The factors within whose levels a fixed term lies, as ``a:b`` does within b in ``b/a``.

        As in R, they are those whose margin the model lacks: the term without that factor.
        """
        earlier = self.formula.fixed[: self.formula.fixed.index(term)]
        if len(term) == 1:
            # The first factor's indicators sum to a constant, if the model has no intercept.
            has_constant = any(all(map(self.levels, other)) for other in earlier)
            return [] if has_constant else list(filter(self.levels, term))
        return [
            factor
            for factor in filter(self.levels, term)
            if not any(set(term) - {factor} <= set(other) for other in earlier)
        ]

    @cached_property
    def fixed_columns(self) -> list[DesignColumn]:
        terms = self.formula.effects if self.has_thresholds else self.formula.fixed
        return [column for term in terms for column in self.columns(term, self.nesting(term))]

    def fixed_matrix(self, rows: pd.DataFrame | None = None) -> np.ndarray:
        """The values of ``fixed_columns``, for the trials or for other ``rows`` of variables."""
        return self.matrix(self.fixed_columns, rows)

    def columns(self, term: Term, as_indicators: Collection[Expression]) -> list[DesignColumn]:
        """A term's columns. As in R, its first variable's level changes fastest."""
        choices = [self._codings(variable, variable in as_indicators) for variable in term]
        _check_width(math.prod(map(len, choices)))
        columns = []
        for backwards in product(*reversed(choices)):
            if (codings := self._among_those_present(backwards[::-1])) is not None:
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
                matrix[:, place] *= coding.values(rows[coding.label])
        return matrix

    def every_cell(self) -> pd.DataFrame:
        """Each combination of the factors' levels."""
        levels = [self.factors[name].cat.categories for name in self.factors]
        cells = pd.DataFrame(list(product(*levels)), columns=self.factors.columns)
        return cells.astype(self.factors.dtypes.to_dict())

    def _codings(self, variable: Expression, as_indicators: bool) -> list[Coding]:
        levels = self.levels(variable)
        if not levels:
            return list(map(Coding, variable.labels))
        if as_indicators:
            return [Coding(variable.label, level) for level in levels]
        return [Coding(variable.label, level, tuple(levels)) for level in levels[1:]]

    def _among_those_present(self, codings: tuple[Coding, ...]) -> tuple[Coding, ...] | None:
        """A nested factor may have other levels in each place, and is compared among those.

        None if there is nothing for the column to compare.
        """
        places = [coding for coding in codings if coding.is_indicator]
        if not places:
            return codings
        in_place = np.all([self.variables[place.label] == place.level for place in places], axis=0)
        restricted = []
        for coding in codings:
            present = set(self.variables[coding.label][in_place].unique()) if coding.among else ()
            among = tuple(level for level in coding.among if level in present)
            if coding.among and coding.level not in among[1:]:
                return None
            restricted.append(coding._replace(among=among))
        return tuple(restricted)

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
            remedy = "Take it out of the model or, if a lies within b, write b / a in a formula."
            raise OrthonetError(cause, remedy)
        raise OrthonetError(cause, "Take it out of the model.")
    for term in design.formula.effects:
        if all(column.term != term for column in columns):
            cause = f"The data cannot tell {term_label(term)} from the terms before it."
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


def _empty_cells(design: Design) -> list[str]:
    factors = design.factors
    if factors.columns.empty:
        return []
    filled = set(factors.itertuples(index=False, name=None))
    cells = design.every_cell().itertuples(index=False, name=None)
    return [" and ".join(cell) for cell in cells if cell not in filled]


def _check_width(column_count: int) -> None:
    if column_count > MAX_COLUMNS:
        raise OrthonetError(f"A model can have {MAX_COLUMNS} fixed effects at most.")
