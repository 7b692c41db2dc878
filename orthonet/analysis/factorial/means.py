"""Each cell's mean by the model, with intervals that agree with the model's tests."""

from itertools import combinations

import numpy as np
import pandas as pd

from orthonet.analysis.factorial.expressions import Inverse
from orthonet.analysis.factorial.grid import Grid
from orthonet.stats.mixed import MixedModel
from orthonet.tables.labels import determines


def model_means(grid: Grid, fit: MixedModel, inverse: Inverse) -> pd.DataFrame:
    """Indexed by the levels. Two cells that differ in one factor differ at p < .05 if their
    intervals for that factor do not overlap. ``low`` and ``high`` are the widest of those."""
    means = grid.rows @ fit.estimates
    margins = {str(name): _margins(grid, str(name), fit) for name in grid.cells}

    def interval(margin: np.ndarray) -> np.ndarray:
        return np.sort([inverse(means - margin), inverse(means + margin)], axis=0)

    table = {"mean": inverse(means)}
    table["low"], table["high"] = interval(np.fmax.reduce(list(margins.values())))
    if len(margins) > 1:
        for name, margin in margins.items():
            table[f"low_{name}"], table[f"high_{name}"] = interval(margin)
    return pd.DataFrame(table, grid.cells.set_index(list(grid.cells)).index)


def _margins(grid: Grid, factor: str, fit: MixedModel) -> np.ndarray:
    """Two cells' margins add up to that of their difference, as do emmeans's comparison arrows.

    That is exact for up to three levels, and by least squares for more. A cell that has nothing to
    be compared with has none.
    """
    margins = np.full(len(grid.cells), np.nan)
    held = [
        name
        for name in grid.cells.columns
        if name != factor and not _lies_within(name, factor, grid)
    ]
    comparable = grid.cells.groupby(held, observed=True) if held else [((), grid.cells)]
    for _, cells in comparable:
        rows, levels = grid.rows[cells.index], cells[factor].to_numpy()
        pairs = [(a, b) for a, b in combinations(range(len(cells)), 2) if levels[a] != levels[b]]
        if not pairs:
            continue
        effects = [fit.effect(rows[second] - rows[first]) for first, second in pairs]
        needed = np.array([effect.high - effect.estimate for effect in effects])
        members = np.eye(len(cells))[pairs, :].sum(axis=1)
        margins[cells.index] = np.linalg.lstsq(members, needed, rcond=None)[0].clip(0)
    return margins


def _lies_within(inner: str, outer: str, grid: Grid) -> bool:
    """Then the outer factor cannot be compared with the inner one held fixed."""
    return determines(grid.cells[inner], grid.cells[outer])
