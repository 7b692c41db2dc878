"""Weighted sums of the model's means: the user's own, and differences of differences."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
import pandas as pd

from orthonet.analysis.factorial.contrast_parser import Planned
from orthonet.analysis.factorial.contrasts import held_levels, held_text, level_pairs, with_holm
from orthonet.analysis.factorial.expressions import Inverse
from orthonet.analysis.factorial.grid import Grid
from orthonet.stats.mixed import MixedModel


def planned_table(
    contrasts: Sequence[Planned], grid: Grid, fit: MixedModel, inverse: Inverse | None
) -> pd.DataFrame:
    """``difference`` is in the response's unit, and the rest on the model's scale."""
    effects, differences = [], []
    for planned in contrasts:
        rows, weights = planned.rows(grid), np.array(planned.weights)
        effects.append(fit.effect(weights @ rows, planned.text))
        differences.append(weights @ inverse(rows @ fit.estimates) if inverse else np.nan)
    table = fit.table(effects).rename(columns={"term": "contrast"})
    table.insert(1, "difference", np.array(differences, float))
    return table


def interaction_table(
    grid: Grid, never_pooled: str | None, fit: MixedModel, inverse: Inverse | None
) -> pd.DataFrame:
    """How the difference between two levels of a factor differs between two of another."""
    rows, contrasts = [], []
    terms = [[factor.label for factor in term] for term in grid.design.factor_terms]
    for names in dict.fromkeys(pair for term in terms for pair in combinations(term, 2)):
        outer, inner = names
        outer_pairs, inner_pairs = (level_pairs(grid.design, name) for name in names)
        held = held_levels(names, grid, never_pooled)
        for at, (a, b), (x, y) in product(held, outer_pairs, inner_pairs):
            cells = [(b, y), (b, x), (a, y), (a, x)]
            means = [{outer: first, inner: second, **dict(at)} for first, second in cells]
            if grid.has_all(means):
                text = f"({b}:{y} - {b}:{x}) - ({a}:{y} - {a}:{x})"
                contrasts.append(Planned(text, means, [1, -1, -1, 1]))
                rows.append((":".join(names), held_text(at)))
    tests = planned_table(contrasts, grid, fit, inverse)
    table = pd.concat([pd.DataFrame(rows, columns=["term", "at"]), tests], axis=1)
    return with_holm(table, ["term", "at"])
