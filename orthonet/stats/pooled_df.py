"""The denominator's degrees of freedom of an F test in a mixed model."""

import numpy as np


def pooled_df(dfs: np.ndarray) -> np.ndarray:
    """Those at which F has the mean of independent squared t's, whose ``dfs`` lie along the last
    axis. With 2 or fewer for any of them, that mean is infinite and the answer is 2."""
    count = dfs.shape[-1]
    if count == 1:
        return dfs[..., 0]
    above_two = dfs.clip(2 + 1e-12)
    expected_sum = (above_two / (above_two - 2)).sum(axis=-1)
    return 2 * expected_sum / (expected_sum - count)
