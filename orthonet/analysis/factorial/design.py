"""From a formula and the trials to the columns of the model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from orthonet.analysis.factorial.data import Data
from orthonet.analysis.factorial.expressions import Expression, quoted
from orthonet.analysis.factorial.formula import Formula, RandomPart, Term
from orthonet.core import Note, OrthonetError, examples, listed, say, warning
from orthonet.stats.fits import Random
from orthonet.tables.numbers import is_number, value_of

MAX_LEVELS, MAX_COLUMNS, MAX_CORRELATED, MAX_CELLS = 30, 200, 12, 2000


class Column(NamedTuple):
    """``levels`` has, for each variable of the ``term``, a factor's level or None. Those that are
    ``full`` are 1 at that level and else 0, and the others are centred."""

    term: Term
    levels: tuple[str | None, ...]
    name: str
    full: tuple[bool, ...]


class Block(NamedTuple):
    """Random effects that may correlate. Those of ``||`` are a block each."""

    part: RandomPart
    columns: list[Column]
    random: Random


@dataclass(frozen=True, eq=False)
class Design:
    """``variables`` has a column for each label: numbers, or the levels of a factor."""

    formula: Formula
    variables: pd.DataFrame = field(repr=False)

    @property
    def factors(self) -> pd.DataFrame:
        """Those among the fixed effects."""
        labels = dict.fromkeys(it.label for term in self.formula.fixed for it in term)
        return self.variables[list(labels)].select_dtypes("category")

    @property
    def fixed_columns(self) -> list[Column]:
        """Those of ``fixed``, without building their values."""
        return self.fixed(self.variables.head(0))[0]

    def levels(self, variable: Expression) -> list[str]:
        """None at all for a covariate."""
        column = self.variables[variable.label]
        return [] if is_numeric_dtype(column) else list(column.cat.categories)

    def fixed(self, rows: pd.DataFrame | None = None) -> tuple[list[Column], np.ndarray]:
        """As in R, a factor has a column for each level if the model lacks the term's margin."""
        terms, parts, spanned = self.formula.fixed, [], () in self.formula.fixed
        for place, term in enumerate(terms):
            full = []
            for it in term:
                margin = set(term) - {it}
                has = any(margin <= set(other) for other in terms[:place]) if margin else spanned
                full.append(not has)
                spanned |= not margin and bool(self.levels(it))
            parts += self._columns(term, full, self.variables if rows is None else rows)
        return [it for it, _ in parts], np.column_stack([it for _, it in parts])

    def blocks(self, data: Data) -> list[Block]:
        """A factor's slopes are its contrasts, so that ``||`` parts them as it should. As in lme4,
        a group with no intercept has one for each level of its first factor instead."""
        blocks, spanned = [], {it.group for it in self.formula.random if () in it.terms}
        for part in self.formula.random:
            groups = data.columns.groupby(list(part.group)).ngroup().to_numpy()
            parts = []
            for term in part.terms:
                full = part.group not in spanned and bool(term) and all(map(self.levels, term))
                spanned |= {part.group} if full else set()
                parts += self._columns(term, [full] * len(term), self.variables)
            _check_part(part, groups, parts)
            for own in [parts] if part.correlated else [[it] for it in parts]:
                effects = np.column_stack([it for _, it in own])
                blocks.append(Block(part, [it for it, _ in own], Random(groups, effects)))
        seen = [(it.part.group, column.name) for it in blocks for column in it.columns]
        for group, name in (it for it in seen if seen.count(it) > 1):
            raise OrthonetError(
                f"The formula has the random effect {name} of {':'.join(group)} twice.",
                "A bracket has an intercept unless it starts with 0 +.",
            )
        return blocks

    def grid(self) -> pd.DataFrame:
        """Every cell of the factors, with each covariate at its mean."""
        factors = self.factors
        levels = [factors[it].cat.categories for it in factors]
        cells = pd.DataFrame(list(product(*levels)), columns=factors.columns)
        covariates = {str(k): v for k, v in self.variables.select_dtypes("number").mean().items()}
        return cells.astype(factors.dtypes.to_dict()).assign(**covariates)

    def _columns(
        self, term: Term, full: Sequence[bool], rows: pd.DataFrame
    ) -> list[tuple[Column, np.ndarray]]:
        """Each level but the first is compared with the first, in columns that sum to zero over
        the levels. With two levels that is -0.5 and 0.5."""
        options: list[list[tuple[str | None, str, np.ndarray]]] = []
        for variable, every in zip(term, full, strict=True):
            levels, label = self.levels(variable), variable.label
            options.append(
                [
                    (
                        level,
                        label if len(levels) == 2 and not every else f"{label}[{level}]",
                        (rows[label] == level).to_numpy() - (0 if every else 1 / len(levels)),
                    )
                    for level in levels[not every :]
                ]
                or [(None, label, rows[label].to_numpy(float))]
            )
        _check_width(np.prod([len(it) for it in options], dtype=float))
        found = []
        # As in R, the first variable's level changes fastest.
        for chosen in (it[::-1] for it in product(*options[::-1])):
            name = ":".join(it[1] for it in chosen) or "(Intercept)"
            values = np.prod([np.ones(len(rows)), *(it[2] for it in chosen)], axis=0)
            found.append((Column(term, tuple(it[0] for it in chosen), name, tuple(full)), values))
        return found


def make_design(
    formula: Formula, data: Data, levels: str | Sequence[str], notes: list[str]
) -> Design:
    orders, variables = _orders(levels), {}
    for it in formula.variables:
        column = data.columns[it.names[0]]
        if text := [name for name in it.names if not is_numeric_dtype(data.columns[name])]:
            if not it.is_column:
                raise OrthonetError(f"{it} needs numbers, and {text[0]} has text.")
            variables[it.label] = _factor(column, orders.pop(it.label, []))
        elif it.is_factor:
            variables[it.label] = _factor(column.map("{:g}".format), orders.pop(it.label, []))
        else:
            values = it.evaluate({name: data.columns[name].to_numpy(float) for name in it.names})
            variables[it.label] = pd.Series(values[0])
    for name in orders:
        raise OrthonetError(say("{levels} names {}, which is no factor of the model.", name))
    design = Design(formula, pd.DataFrame(variables, index=data.columns.index))
    if np.prod([design.factors[it].nunique() for it in design.factors], dtype=float) > MAX_CELLS:
        raise OrthonetError(f"A design can have {MAX_CELLS:,} cells at most.")
    _check_fixed(design)
    notes += _coding(design)
    return design


def _orders(given: str | Sequence[str]) -> dict[str, list[str]]:
    orders: dict[str, list[str]] = {}
    for text in listed(given):
        name, _, levels = text.partition("=")
        if not levels.strip():
            raise OrthonetError(
                say("{levels} takes such as type=unrelated,related; got {!r}.", text)
            )
        orders.setdefault(name.strip(), []).extend(map(str.strip, levels.split(",")))
    return orders


def _factor(cells: pd.Series, order: list[str]) -> pd.Series:
    found = list(cells.unique())
    found.sort(key=value_of if all(map(is_number, found)) else str.casefold)
    if not 1 < len(found) <= MAX_LEVELS:
        raise OrthonetError(
            f"A factor needs 2 to {MAX_LEVELS} levels, and in the trials that are left "
            f"{cells.name} has {len(found):,}: {examples(found)}.",
            "Take it out of the model's fixed effects.",
        )
    by_case = {level.casefold(): level for level in found}
    for level in (it for it in order if it.casefold() not in by_case):
        cause = say("{levels}: {} has no level {!r}.", cells.name, level)
        raise OrthonetError(cause, f"It has {examples(found, MAX_LEVELS)}.")
    ordered = dict.fromkeys([*(by_case[it.casefold()] for it in order), *found])
    return cells.astype(pd.CategoricalDtype(list(ordered)))


def _redundant(names: Sequence[str], matrix: np.ndarray) -> list[str]:
    """The columns that those before them determine."""
    sizes = np.linalg.norm(matrix, axis=0)
    left = np.abs(np.diag(np.linalg.qr(matrix / np.where(sizes > 0, sizes, 1), mode="r")))
    return [name for place, name in enumerate(names) if place >= len(left) or left[place] < 1e-7]


def _check_width(columns: float) -> None:
    if columns > MAX_COLUMNS:
        raise OrthonetError(f"A model can have {MAX_COLUMNS} fixed effects at most.")


def _check_fixed(design: Design) -> None:
    columns, matrix = design.fixed()
    _check_width(len(columns))
    if len(matrix) < len(columns) + 2:
        raise OrthonetError(f"{len(matrix)} trials are too few for {len(columns)} fixed effects.")
    if redundant := _redundant([it.name for it in columns], matrix):
        factors = design.factors
        seen = set(factors.itertuples(index=False, name=None))
        cells = design.grid()[factors.columns].itertuples(index=False, name=None)
        empty = [" and ".join(cell) for cell in cells if cell not in seen] * bool(
            len(factors.columns)
        )
        raise OrthonetError(
            f"The data cannot tell {redundant[0]} from the terms before it."
            + f" No trial has {examples(empty, 3, 80)}." * bool(empty),
            "Take it out of the model.",
        )


def _check_part(
    part: RandomPart, groups: np.ndarray, parts: Sequence[tuple[Column, np.ndarray]]
) -> None:
    count, group = groups.max() + 1, ":".join(part.group)
    if count < 2:
        raise OrthonetError(f"{part} needs at least two values of {group}, and there is one.")
    if part.correlated and len(parts) > MAX_CORRELATED:
        cause = f"{part} has {len(parts)} effects, and at most {MAX_CORRELATED} can correlate."
        raise OrthonetError(cause, "Write || for |, or take some out.")
    for column, values in parts:
        if (
            column.term
            and not all(column.full)
            and pd.Series(values).groupby(groups).nunique().max() < 2
        ):
            raise OrthonetError(
                f"{column.name} is the same in all trials of each {group}, so has no slope there.",
                f"Take it out of {part}.",
            )
    if redundant := _redundant([it.name for it, _ in parts], np.array([it for _, it in parts]).T):
        raise OrthonetError(f"In {part}, the other terms determine {redundant[0]}.", "Take it out.")


def _coding(design: Design) -> list[str]:
    """What a reader of the coefficients must know."""
    notes: list[str] = []
    crossed = {it for term in design.formula.fixed if len(term) > 1 for it in term}
    for it in design.formula.variables:
        values = design.variables[it.label]
        if design.levels(it):
            continue
        off = it in crossed and abs(values.mean()) > 0.5 * values.std()
        if it.is_column and values.nunique() <= 4 and set(values) != {-0.5, 0.5}:
            cause = f"{it} has numbers, so it is a covariate as it stands."
            remedy = f"If it is a factor, write factor({quoted(it.label)})."
            notes.append(warning(cause, remedy) if off else Note(cause, remedy))
        elif off:
            cause = f"the terms that interact with {it} are estimated where it is 0."
            notes.append(warning(cause, f"For their effects at its mean, write center({it})."))
    return notes
