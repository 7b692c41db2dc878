"""The simplest random effects that fit as well as the maximal ones."""

from collections.abc import Callable, Collection
from dataclasses import replace

from scipy import stats

from orthonet.analysis.factorial.design import Design
from orthonet.analysis.factorial.fitting import Fitted
from orthonet.analysis.factorial.formula import INTERCEPT, Term

# A liberal level keeps the tests of the fixed effects near theirs (Matuschek et al., 2017).
_ALPHA = 0.2
RULE = (
    "Slopes with an SD of 0 were dropped, and then each other slope in turn, from the smallest up, "
    "if a likelihood-ratio test gave p > .2 (Matuschek et al., 2017) or the fit had not converged."
)
Slope = tuple[tuple[str, ...], Term]
"""A group, and a term that varies over it."""


def simplest(maximal: Fitted, refit: Callable[[Design], Fitted]) -> Fitted:
    """By ``RULE``. Intercepts stay however small, since the design has participants and items."""
    sizes = _slope_sizes(maximal)
    current = maximal
    if zeros := [slope for slope, size in sizes.items() if size == 0]:
        current = refit(_without(maximal.design, zeros))
    for slope in sorted(sizes, key=sizes.__getitem__):
        if slope in zeros:
            continue
        simpler = refit(_without(current.design, [slope]))
        if not current.model.converged or (simpler.model.converged and _as_good(simpler, current)):
            current = simpler
    return current


def _slope_sizes(fitted: Fitted) -> dict[Slope, float]:
    """What each slope adds to a trial's variance."""
    sizes: dict[Slope, float] = {}
    for block, covariance in zip(fitted.blocks, fitted.model.random, strict=True):
        mean_squares = (block.effects.columns**2).mean(axis=0)
        for column, size in zip(block.columns, covariance.sds**2 * mean_squares, strict=True):
            if column.term != INTERCEPT:
                slope = block.part.group, column.term
                sizes[slope] = sizes.get(slope, 0) + size
    return sizes


def _without(design: Design, slopes: Collection[Slope]) -> Design:
    parts = []
    for part in design.formula.random:
        kept = tuple(term for term in part.terms if (part.group, term) not in slopes)
        parts.append(replace(part, terms=kept))
    return replace(design, formula=replace(design.formula, random=tuple(parts)))


def _as_good(simpler: Fitted, fuller: Fitted) -> bool:
    df = _parameter_count(fuller) - _parameter_count(simpler)
    return bool(stats.chi2.sf(simpler.model.deviance - fuller.model.deviance, df) > _ALPHA)


def _parameter_count(fitted: Fitted) -> int:
    """The variances and covariances."""
    return sum(len(block.columns) * (len(block.columns) + 1) // 2 for block in fitted.blocks)
