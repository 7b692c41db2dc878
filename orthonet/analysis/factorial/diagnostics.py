"""What is wrong with a fit, and the simpler model to try. Nothing is simplified unasked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from orthonet.analysis.factorial.design import Block, Design
from orthonet.core import Note, examples, named, warning
from orthonet.stats.fits import Fit

_INSTEAD = "In place of this model, try"


def fit_warnings(design: Design, blocks: Sequence[Block], fit: Fit) -> list[str]:
    found: list[str] = []
    singular = [block for block, flat in zip(blocks, fit.singular, strict=True) if flat]
    if singular:
        what = "; ".join(map(_flat, singular))
        found.append(_advice(f"the fit is singular: {what}.", design, singular))
    if not fit.converged:
        cause = "the fit did not converge, so do not report its numbers."
        # The effect that adds least to the responses' variance is the hardest to estimate.
        sizes = [
            np.trace(covariance @ block.random.columns.T @ block.random.columns)
            for block, covariance in zip(blocks, fit.covariances, strict=True)
        ]
        order = sorted(zip(sizes, blocks, strict=True), key=lambda it: (_rank(it[1]), it[0]))
        found.append(_advice(cause, design, [order[0][1]]))
    return found


def separation(design: Design, outcome: np.ndarray) -> list[str]:
    """A logistic model has no finite estimate for a cell in which every response is the same."""
    found: dict[str, None] = {}
    for term in design.formula.fixed:
        if term and all(design.levels(it) for it in term):
            keys = [design.variables[it.label] for it in term]
            kinds = pd.Series(outcome).groupby(keys, observed=True).nunique()
            cells = kinds.index[kinds < 2].to_frame().astype(str).to_numpy()
            found |= dict.fromkeys(" and ".join(cell) for cell in cells)
    if not found:
        return []
    cause = (
        f"every response is the same for {examples(found, 3, 80)}, so the estimates and "
        "standard errors that involve it mean nothing."
    )
    return [warning(cause, "Leave that level out, or take its term out of the model.")]


def _rank(block: Block) -> int:
    return 0 if len(block.columns) > 1 else 1 if block.columns[0].term else 2


def _flat(block: Block) -> str:
    group = ":".join(block.part.group)
    if len(block.columns) > 1:
        return f"in {block.part}, an SD is 0 or the effects determine one another"
    effect = f"slope of {block.columns[0].name}" if block.columns[0].term else "intercept"
    return f"the {effect} has an SD of 0 over {group}"


def _advice(cause: str, design: Design, blocks: Sequence[Block]) -> Note:
    simpler, steps = design.formula, []
    for part in design.formula.random:
        own = [block for block in blocks if block.part is part]
        whole = any(len(block.columns) > 1 for block in own)
        if whole and all(len(design.levels(it)) <= 2 for term in part.terms for it in term):
            simpler = simpler.changed(part, replace(part, correlated=False))
            steps.append(f"the correlations of {part}")
        # A design has its participants and items, so their intercepts stay however small.
        elif terms := {part.terms[-1]} if whole else {it.columns[0].term for it in own} - {()}:
            left = tuple(term for term in part.terms if term not in terms)
            alone = not any(it.group == part.group for it in simpler.random if it is not part)
            left = left or ((),) * alone
            simpler = simpler.changed(part, replace(part, terms=left))
            names = (":".join(map(str, it)) for it in part.terms if it in terms)
            steps.append(f"{', '.join(names)} from {part}")
    if not steps:
        return warning(
            cause, "There is no slope to drop. An intercept with an SD of 0 changes nothing."
        )
    remedy = f"Drop {', and '.join(steps)}. {_INSTEAD}"
    return warning(cause, remedy, [named("formula", str(simpler))])
