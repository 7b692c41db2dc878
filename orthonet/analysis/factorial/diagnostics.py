"""What is wrong with a fit, and the simpler model to try. Nothing is simplified unasked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from orthonet.analysis.factorial.design import Design
from orthonet.analysis.factorial.formula import INTERCEPT, Formula, RandomPart, Term, term_text
from orthonet.analysis.factorial.random_effects import RandomBlock
from orthonet.core import Note, examples, named, warning
from orthonet.stats.mixed import MixedModel, RandomCovariance


def fit_warnings(design: Design, blocks: Sequence[RandomBlock], fit: MixedModel) -> list[Note]:
    """That the fit is singular, or did not converge."""
    warnings = []
    estimated = list(zip(blocks, fit.random, strict=True))
    singular = [block for block, covariance in estimated if covariance.singular]
    if singular:
        reasons = "; ".join(map(_why_singular, singular))
        warnings.append(_with_advice(f"the fit is singular: {reasons}.", design, singular))
    if not fit.converged:
        weakest, _ = min(estimated, key=lambda pair: _importance(*pair))
        cause = "the fit did not converge, so do not report its numbers."
        warnings.append(_with_advice(cause, design, [weakest]))
    return warnings


def separation_warnings(design: Design, outcome: np.ndarray) -> list[Note]:
    """A logistic model has no finite estimate for a cell in which every response is the same."""
    uniform_cells = []
    for term in design.factor_terms:
        factors = [design.variables[label] for label in term]
        distinct = pd.Series(outcome).groupby(factors, observed=True).nunique()
        for levels in distinct.index[distinct < 2].to_frame().astype(str).to_numpy():
            uniform_cells.append(" and ".join(levels))
    if not uniform_cells:
        return []
    cells = examples(dict.fromkeys(uniform_cells), 3, 80)
    cause = (
        f"every response is the same for {cells}, so the estimates and standard errors that "
        "involve it mean nothing."
    )
    return [warning(cause, "Leave that level out, or take its term out of the model.")]


def _importance(block: RandomBlock, covariance: RandomCovariance) -> tuple[bool, bool, float]:
    """Correlations are dropped before slopes, and those before intercepts. Among equals, the effect
    that adds least to the responses' variance is the hardest to estimate."""
    is_single = len(block.columns) == 1
    is_intercept = is_single and block.columns[0].term == INTERCEPT
    values = block.effects.columns
    return is_single, is_intercept, float(np.trace(covariance.matrix @ values.T @ values))


def _why_singular(block: RandomBlock) -> str:
    if len(block.columns) > 1:
        return f"in {block.part}, an SD is 0 or the effects determine one another"
    (column,) = block.columns
    effect = "intercept" if column.term == INTERCEPT else f"slope of {column.name}"
    return f"the {effect} has an SD of 0 over {block.part.group_name}"


def _with_advice(cause: str, design: Design, at_fault: Sequence[RandomBlock]) -> Note:
    simpler, dropped = design.formula, []
    for part in design.formula.random:
        blocks = [block for block in at_fault if block.part is part]
        has_correlations = any(len(block.columns) > 1 for block in blocks)
        level_counts = [len(design.levels(variable)) for term in part.terms for variable in term]
        # With three levels, which contrasts were uncorrelated would depend on the levels' order.
        if has_correlations and max(level_counts) <= 2:
            simpler = simpler.changed(part, replace(part, correlated=False))
            dropped.append(f"the correlations of {part}")
            continue
        if has_correlations:
            slopes = [part.terms[-1]]
        else:
            # A design has its participants and items, so their intercepts stay however small.
            faulty = {block.columns[0].term for block in blocks} - {INTERCEPT}
            slopes = [term for term in part.terms if term in faulty]
        if slopes:
            simpler = _without(simpler, part, slopes)
            dropped.append(f"{', '.join(map(term_text, slopes))} from {part}")
    if not dropped:
        remedy = "There is no slope to drop. An intercept with an SD of 0 changes nothing."
        return warning(cause, remedy)
    remedy = f"Drop {', and '.join(dropped)}. In place of this model, try"
    return warning(cause, remedy, [named("formula", str(simpler))])


def _without(formula: Formula, part: RandomPart, slopes: Sequence[Term]) -> Formula:
    """A group that would have no random effect left gets an intercept."""
    kept = tuple(term for term in part.terms if term not in slopes)
    other_groups = [other.group for other in formula.random if other is not part]
    if not kept and part.group not in other_groups:
        kept = (INTERCEPT,)
    return formula.changed(part, replace(part, terms=kept))
