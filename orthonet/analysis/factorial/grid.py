"""The model's means and hypotheses, as weights on its fixed effects."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from orthonet.analysis.factorial.design import Coding, Design, DesignColumn
from orthonet.analysis.factorial.formula import Term

Levels = Mapping[str, str]
"""A level for each of some factors."""


class Grid:
    """The ``cells`` of the factors, with each covariate at its reference value.

    A nested factor's levels come only in the places where the data have them.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        cells = every_cell = design.every_cell()
        for term in filter(design.nesting, design.factor_terms):
            labels = [factor.label for factor in term]
            cells = cells.merge(design.factors[labels].drop_duplicates())
        self.cells = cells
        #: Whether every level of each factor goes with every level of the others.
        self.is_crossed = len(cells) == len(every_cell)
        #: Each cell's mean.
        self.rows = design.fixed_matrix(cells.assign(**design.reference))

    def has_all(self, means: Iterable[Levels]) -> bool:
        """Whether each of these has a cell."""
        return all(self.mean(levels) is not None for levels in means)

    def mean(self, levels: Levels) -> np.ndarray | None:
        """Over the other factors' levels alike. None if no cell has these levels."""
        weights = self._weights.copy()
        for name, level in levels.items():
            weights *= self._marks[name, level]
        return weights @ self.rows / weights.sum() if weights.any() else None

    def hypothesis(self, term: Term) -> np.ndarray:
        """A row for each of a term's effects, over the other factors' levels alike.

        With centred covariates, these are the term's own coefficients.
        """
        return self._effects([column.codings for column in self._columns(term)])

    def simple_hypothesis(self, term: Term, factor: str, level: str) -> np.ndarray:
        """The effects of the rest of a term, at one level of one of its factors."""
        held, effects = Coding(factor, level), []
        for column in self._columns(term):
            (own,) = (coding for coding in column.codings if coding.label == factor)
            if own == held or not own.is_indicator:
                effects.append((held, *(coding for coding in column.codings if coding != own)))
        return self._effects(list(dict.fromkeys(effects)))

    def _columns(self, term: Term) -> list[DesignColumn]:
        return [column for column in self.design.fixed_columns if column.term == term]

    def _effects(self, effects: Sequence[Sequence[Coding]]) -> np.ndarray:
        columns = self.design.fixed_columns
        return np.array(
            [[self._weight(effect, column) for column in columns] for effect in effects]
        )

    def _weight(self, effect: Sequence[Coding], column: DesignColumn) -> float:
        """What a column's coefficient adds to an effect, whose indicators say where it is taken.

        That is a product over the column's variables.
        """
        held = {coding.label: coding.level for coding in effect if coding.is_indicator}
        compared = {coding.label: coding for coding in effect if not coding.is_indicator}
        if not set(compared) <= {coding.label for coding in column.codings}:
            return 0.0
        weight = 1.0
        for coding in column.codings:
            if coding.label in compared:
                weight *= _change(coding, compared[coding.label])
            else:
                weight *= self._value(coding, held.get(coding.label))
        return weight

    def _value(self, coding: Coding, level: str | None) -> float:
        """At that level, or else on average."""
        if coding.level is None:
            return self.design.reference[coding.label]
        if level is not None:
            return coding.at(level)
        levels = coding.among or self.design.factors[coding.label].cat.categories
        return sum(map(coding.at, levels)) / len(levels)

    @cached_property
    def _weights(self) -> np.ndarray:
        """Each factor's levels count alike, within each cell of the factors before it."""
        weights = np.ones(len(self.cells))
        earlier: list[np.ndarray] = [np.zeros(len(self.cells))]
        for _, factor in self.cells.items():
            weights /= factor.groupby(earlier).transform("nunique").to_numpy()
            earlier.append(factor.cat.codes.to_numpy())
        return weights

    @cached_property
    def _marks(self) -> dict[tuple[str, str], np.ndarray]:
        return {
            (str(name), level): (factor == level).to_numpy()
            for name, factor in self.cells.items()
            for level in factor.cat.categories
        }


def _change(coding: Coding, comparison: Coding) -> float:
    """How a coding changes from a factor's first level to another, or with a covariate."""
    if comparison.level is None:
        return 1.0
    return coding.at(comparison.level) - coding.at(comparison.among[0])
