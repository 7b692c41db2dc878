"""The columns of a formula's random effects."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from orthonet.analysis.factorial.design import Design, DesignColumn, first_redundant
from orthonet.analysis.factorial.expressions import Expression
from orthonet.analysis.factorial.formula import INTERCEPT, RandomPart, Term, term_label
from orthonet.core import OrthonetError
from orthonet.stats.mixed import Family, RandomEffects
from orthonet.stats.slopes import MAX_CORRELATED


class RandomBlock(NamedTuple):
    """Random effects that may correlate. Those before a ``||`` are a block each."""

    part: RandomPart
    columns: list[DesignColumn]
    effects: RandomEffects


def random_blocks(design: Design, columns: pd.DataFrame, family: Family) -> list[RandomBlock]:
    """``columns`` has the groups. A factor's slopes are its contrasts, so that ``||`` makes them
    uncorrelated.

    As in lme4, a group with no intercept has one for each level of its first factor instead.
    """
    blocks = []
    with_intercepts = {part.group for part in design.formula.random if INTERCEPT in part.terms}
    for part in design.formula.random:
        slopes = []
        for term in part.terms:
            only_factors = bool(term) and all(map(design.levels, term))
            if only_factors and part.group not in with_intercepts:
                slopes += design.columns(term, as_indicators=term)
                with_intercepts.add(part.group)
            else:
                slopes += slope_columns(design, term)
        groups = group_numbers(part, columns)
        _check_part(part, groups, slopes, design.matrix(slopes))
        correlated_sets = [slopes] if part.correlated else [[column] for column in slopes]
        for together in correlated_sets:
            names = [column.name for column in together]
            effects = RandomEffects(part.group_name, groups, names, design.matrix(together))
            blocks.append(RandomBlock(part, together, effects))
    _check_repeats(blocks)
    for block in blocks:
        _check_size(block, family)
    return blocks


def slope_columns(design: Design, term: Term) -> list[DesignColumn]:
    """A nested term's slopes are nested as its fixed effects are."""
    for fixed in design.formula.effects:
        if len(term) > 1 and set(fixed) == set(term):
            return design.columns(term, design.nesting(fixed))
    return design.columns(term, as_indicators=())


def with_centred_slopes(part: RandomPart, design: Design) -> RandomPart:
    """A slope that cannot correlate with the intercept is underestimated unless it is centred."""

    def centred(variable: Expression) -> Expression:
        if design.levels(variable) or design.is_centred(variable) or variable.degree:
            return variable
        return replace(variable, source=f"center({variable.source})")

    if part.correlated:
        return part
    return replace(part, terms=tuple(tuple(map(centred, term)) for term in part.terms))


def group_numbers(part: RandomPart, columns: pd.DataFrame) -> np.ndarray:
    return columns.groupby(list(part.group)).ngroup().to_numpy()


def _check_part(
    part: RandomPart, groups: np.ndarray, columns: Sequence[DesignColumn], matrix: np.ndarray
) -> None:
    group = part.group_name
    if groups.max() == 0:
        raise OrthonetError(f"{part} needs at least two values of {group}, and there is one.")
    if part.correlated and len(columns) > MAX_CORRELATED:
        cause = f"{part} has {len(columns)} effects, and at most {MAX_CORRELATED} can correlate."
        raise OrthonetError(cause, "Write || for |, or take some out.")
    is_constant = pd.DataFrame(matrix).groupby(groups).nunique().max().to_numpy() < 2
    for term in part.terms:
        own = [place for place, column in enumerate(columns) if column.term == term]
        codings = [coding for place in own for coding in columns[place].codings]
        if is_constant[own].all() and not all(coding.is_indicator for coding in codings):
            raise OrthonetError(
                f"{term_label(term)} is the same in all trials of each {group}, so has no slope "
                "there.",
                f"Take it out of {part}.",
            )
    if redundant := first_redundant(columns, matrix):
        raise OrthonetError(f"In {part}, the other terms determine {redundant}.", "Take it out.")


def _check_repeats(blocks: Sequence[RandomBlock]) -> None:
    effects = [(block.effects.group, name) for block in blocks for name in block.effects.names]
    for group, name in effects:
        if effects.count((group, name)) > 1:
            raise OrthonetError(
                f"The formula has the random effect {name} of {group} twice.",
                "A bracket has an intercept unless it starts with 0 +.",
            )


def _check_size(block: RandomBlock, family: Family) -> None:
    """lme4's rule: with an effect for every trial, a linear model has no residual to tell apart."""
    trials, per_group = block.effects.columns.shape
    effect_count = (block.effects.groups.max() + 1) * per_group
    most = trials - 1 if family == "gaussian" else trials
    if effect_count > most:
        raise OrthonetError(
            f"{block.part} has {effect_count:,} random effects for {trials:,} trials.",
            "Take out a slope, or the whole bracket if each of its groups has one trial.",
        )
