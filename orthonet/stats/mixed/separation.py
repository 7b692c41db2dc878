"""Separation: a logit model whose fixed effects foretell some responses for certain has no finite
estimates (Albert & Anderson, 1984)."""

import numpy as np
from scipy import optimize

from orthonet.stats.estimates import Undefined

# On standardised columns, a linear programme's answer below this is rounding error.
_ZERO = 1e-6


class Separated(Undefined):
    """The fixed effects separate the responses."""


def separating_columns(response: np.ndarray, fixed: np.ndarray) -> np.ndarray:
    """Marks the columns whose weights can grow without end, with no trial fitting worse.

    A constant column is never marked, since the thresholds stand for it.
    """
    varying = np.ptp(fixed, axis=0) > 0
    columns = fixed[:, varying]
    points, categories = np.unique(response, return_inverse=True)
    rows = np.unique(np.column_stack([columns / columns.std(axis=0), categories]), axis=0)
    columns, categories = rows[:, :-1], rows[:, -1].astype(int)

    # Each row's log odds must rise from the threshold below it, and fall from the one above.
    thresholds = np.eye(len(points), len(points) - 1)
    from_below = np.hstack([columns, -thresholds[categories - 1]])[categories > 0]
    from_above = np.hstack([-columns, thresholds[categories]])[categories < len(points) - 1]
    gains = np.vstack([from_below, from_above])
    best = optimize.linprog(-gains.sum(axis=0), -gains, np.zeros(len(gains)), bounds=(-1, 1))

    marked = np.zeros(fixed.shape[1], dtype=bool)
    if best.success and (gains @ best.x).max() > _ZERO:
        marked[varying] = np.abs(best.x[: columns.shape[1]]) > _ZERO
    return marked
