"""The model that the design calls for, for a user who writes no formula."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from orthonet.analysis.factorial.design import Design, check_fixed_effects
from orthonet.analysis.factorial.expressions import quoted
from orthonet.analysis.factorial.formula import (
    INTERCEPT,
    Formula,
    RandomPart,
    Term,
    as_variable,
    parse,
)
from orthonet.analysis.factorial.random_effects import slope_columns
from orthonet.analysis.factorial.variables import make_design
from orthonet.core import OrthonetError
from orthonet.stats.slopes import UNITS, are_correlated, has_slope, varies_within
from orthonet.tables.labels import are_equivalent

_INTERCEPTS = " + ".join(f"(1 | {unit})" for unit in UNITS)


def formula_to_read(response: str, factors: Sequence[str], covariates: Sequence[str]) -> Formula:
    """It names every column, before the data show what the model can have."""
    return _with_intercepts(response, [*map(_declared, factors), *map(_centred, covariates)])


def default_design(
    response: str,
    factors: Sequence[str],
    covariates: Sequence[str],
    lexicality: str | None,
    columns: pd.DataFrame,
    levels: str | Sequence[str],
) -> Design:
    """Crossed factors and centred covariates, with every slope that the trials allow.

    ``lexicality`` is the factor that tells words from pseudowords, if there are both. Every effect
    may then differ between them. ``columns`` also has the participants and the items.
    """

    def design_of(terms: Sequence[str]) -> Design:
        return make_design(_with_intercepts(response, terms), columns, levels)

    is_added = lexicality is not None and lexicality not in factors
    terms = _factor_terms(columns, factors, lexicality if is_added else None)
    for covariate in map(_centred, covariates):
        own_terms = [covariate]
        if lexicality is not None:
            interaction = f"{_written(columns[lexicality])}:{covariate}"
            by_kind = [interaction] if is_added else [covariate, interaction]
            if _can_estimate(design_of([*terms, *by_kind])):
                own_terms = by_kind
        terms += own_terms
    design = design_of(terms)
    check_fixed_effects(design)
    random = maximal_parts(design, {unit: columns[unit].to_numpy() for unit in UNITS})
    if not random:
        raise OrthonetError("A mixed model needs several trials of each participant or each item.")
    return replace(design, formula=replace(design.formula, random=random))


def lexicality_factor(factors: Sequence[str], lexicality: str, columns: pd.DataFrame) -> str:
    """The first of these that is lexicality under another name, or else ``lexicality``."""
    same = (name for name in factors if are_equivalent(columns[name], columns[lexicality]))
    return next(same, lexicality)


def constant_covariates(formula: Formula, columns: pd.DataFrame, kind: str) -> dict[str, pd.Series]:
    """Those that are constant in one kind of item, as frequency is in pseudowords.

    There they are set to the mean of the other items. Otherwise the kinds would be compared at a
    value between them, which no item has.
    """
    replaced = {}
    for variable in formula.variables:
        name, column = variable.names[0], columns[variable.names[0]]
        if variable.is_factor or len(variable.names) > 1 or not is_numeric_dtype(column):
            continue
        varies = column.groupby(columns[kind]).transform("nunique") > 1
        if varies.any() and not varies.all():
            values, inverse = variable.evaluate({name: column[varies].to_numpy(float)})
            typical = inverse(values.mean()) if inverse else column[varies].mean()
            replaced[name] = column.where(varies, typical)
    return replaced


def maximal_parts(design: Design, units: Mapping[str, np.ndarray]) -> tuple[RandomPart, ...]:
    """The random effects of participants and of items. Units that come only once have none."""
    parts = []
    for name, ids in units.items():
        numbers, distinct = pd.factorize(ids)
        if not 1 < len(distinct) < len(ids):
            continue
        slopes = slope_terms(design, numbers)
        columns = [column for term in slopes for column in slope_columns(design, term)]
        level_counts = [len(coding.among) for column in columns for coding in column.codings]
        correlated = are_correlated(level_counts, effect_count=1 + len(columns))
        parts.append(RandomPart((INTERCEPT, *slopes), (name,), correlated))
    return tuple(parts)


def slope_terms(design: Design, units: np.ndarray) -> list[Term]:
    """The fixed terms that vary within these participants or items."""
    terms = []
    for term in design.formula.effects:
        within = []
        for variable in term:
            values = design.variables[variable.labels[0]]
            # In b/a, the effect of a varies within the units even if b does not.
            if variable not in design.nesting(term) or varies_within(values, units):
                within.append(values)
        if within and has_slope(within, design.matrix(slope_columns(design, term)), units):
            terms.append(term)
    return terms


def _with_intercepts(response: str, terms: Sequence[str]) -> Formula:
    return parse(f"{response} ~ {' + '.join(terms) or '1'} + {_INTERCEPTS}")


def _factor_terms(columns: pd.DataFrame, factors: Sequence[str], added: str | None) -> list[str]:
    """The factors are nested in one that was added, so that the slopes of words and of pseudowords
    have variances of their own."""
    crossed = " * ".join(_written(columns[name]) for name in factors)
    if added is None:
        return [crossed] if factors else []
    kind = _written(columns[added])
    if not factors:
        return [kind]
    return [f"{kind} / ({crossed})" if len(factors) > 1 else f"{kind} / {crossed}"]


def _can_estimate(design: Design) -> bool:
    try:
        check_fixed_effects(design)
    except OrthonetError:
        return False
    return True


def _centred(covariate: str) -> str:
    variable = as_variable(covariate)
    return variable if variable.startswith("poly(") else f"center({variable})"


def _declared(name: str) -> str:
    return f"factor({quoted(name)})"


def _written(factor: pd.Series) -> str:
    """Its name in a formula, declared a factor if its levels could be read as numbers."""
    name = str(factor.name)
    looks_numeric = factor.drop_duplicates().astype(str).str.match(r"[-+.\d]").any()
    return _declared(name) if looks_numeric else quoted(name)
