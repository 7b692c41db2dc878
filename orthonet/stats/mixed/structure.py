"""The random effects of a model, laid out for its equations.

The symbols are those of Bates, Mächler, Bolker and Walker (2015). Z has a column for each effect of
each group. The effects are Λu, where u are independent with the residual's variance. Λ repeats one
lower-triangular *template* for every group of a grouping factor, and θ are the templates' entries.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse


class RandomEffects(NamedTuple):
    """Effects that may correlate, as in one bracket of lme4's ``(1 + a | participant)``.

    ``groups`` numbers each trial's participant, say, from 0 with no number unused. ``columns`` has
    a row for each trial, and a column for each of the ``names``.
    """

    group: str
    groups: np.ndarray
    names: Sequence[str]
    columns: np.ndarray


@dataclass(frozen=True, eq=False)
class GroupingFactor:
    """All the random effects of one grouping factor. ``span`` is their place among Z's columns.

    ``theta_places`` says where in θ each entry of its template is, with -1 for those that are 0.
    """

    groups: np.ndarray
    columns: np.ndarray
    span: slice
    theta_places: np.ndarray

    @property
    def effect_count(self) -> int:
        return self.columns.shape[1]

    @property
    def group_count(self) -> int:
        return (self.span.stop - self.span.start) // self.effect_count

    def template(self, theta: np.ndarray) -> np.ndarray:
        return np.where(self.theta_places >= 0, theta[self.theta_places], 0)

    def by_group(self, rows: np.ndarray) -> np.ndarray:
        """Its own rows of a matrix, as groups by effects by the matrix's columns."""
        return rows[self.span].reshape(self.group_count, self.effect_count, -1)

    def z_columns(self) -> np.ndarray:
        """For each entry of ``columns``, the column of Z that it stands in."""
        first = self.span.start + self.groups * self.effect_count
        return first[:, None] + np.arange(self.effect_count)


class Structure:
    """The grouping factors, of which the one with the most effects in all is set apart.

    That one is the ``largest``. The effects of the ``others`` come first in Z, and its own last.
    """

    def __init__(self, random: Sequence[RandomEffects]) -> None:
        self.theta_places = _theta_places(random)
        self.theta_count = int(self.theta_places[-1].max()) + 1
        by_group: dict[str, list[int]] = {}
        for number, effects in enumerate(random):
            by_group.setdefault(effects.group, []).append(number)

        def size(numbers: list[int]) -> int:
            return sum((int(random[n].groups.max()) + 1) * len(random[n].names) for n in numbers)

        self.factors: list[GroupingFactor] = []
        self.size = 0
        for numbers in sorted(by_group.values(), key=size):
            sets = [random[number].columns for number in numbers]
            columns = np.hstack(sets) if len(sets) > 1 else sets[0]
            span = slice(self.size, self.size + size(numbers))
            places = linalg.block_diag(*(self.theta_places[number] + 1 for number in numbers)) - 1
            self.factors.append(GroupingFactor(random[numbers[0]].groups, columns, span, places))
            self.size = span.stop
        *self.others, self.largest = self.factors
        self.z = self._z()

    def theta_gradient(self, by_template: Sequence[np.ndarray]) -> np.ndarray:
        """The derivatives by θ, from those by every entry of each factor's template."""
        gradient = np.zeros(self.theta_count)
        for factor, derivatives in zip(self.factors, by_template, strict=True):
            free = factor.theta_places >= 0
            gradient[factor.theta_places[free]] = derivatives[free]
        return gradient

    def product_gradient(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The derivatives by θ of the trace of left′ Λ right."""
        return self.theta_gradient(
            [summed_over_groups(factor, left, right) for factor in self.factors]
        )

    def _z(self) -> sparse.csr_array:
        values = np.hstack([factor.columns for factor in self.factors])
        places = np.hstack([factor.z_columns() for factor in self.factors], dtype=np.int32)
        trials, per_trial = values.shape
        row_starts = np.arange(0, values.size + 1, per_trial, dtype=np.int32)
        return sparse.csr_array((values.ravel(), places.ravel(), row_starts), (trials, self.size))


class Lambda:
    """Λ at one θ. Given only the other factors' rows, it is their part of Λ."""

    def __init__(self, structure: Structure, theta: np.ndarray) -> None:
        self._factors = structure.factors
        self.templates = [factor.template(theta) for factor in structure.factors]

    def times(self, rows: np.ndarray) -> np.ndarray:
        return self._apply(self.templates, rows)

    def transposed_times(self, rows: np.ndarray) -> np.ndarray:
        return self._apply([template.T for template in self.templates], rows)

    def _apply(self, templates: Sequence[np.ndarray], rows: np.ndarray) -> np.ndarray:
        product = np.empty(rows.shape)
        for factor, template in zip(self._factors, templates, strict=True):
            if factor.span.stop <= len(rows):
                np.matmul(template, factor.by_group(rows), out=factor.by_group(product))
        return product


def summed_over_groups(factor: GroupingFactor, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The sum of a factor's diagonal blocks of left right′."""
    return np.einsum("gac,gbc->ab", factor.by_group(left), factor.by_group(right))


def _theta_places(random: Sequence[RandomEffects]) -> list[np.ndarray]:
    """For each set of effects, a square whose lower triangle counts on through θ."""
    squares, used = [], 0
    for effects in random:
        size = len(effects.names)
        rows, columns = np.tril_indices(size)
        square = np.full((size, size), -1)
        square[rows, columns] = used + np.arange(len(rows))
        squares.append(square)
        used += len(rows)
    return squares
