"""Between the log odds of a logit model and the responses on its scale."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

# Few values, or whole numbers in a short range, are the points of a scale.
MAX_POINTS, MAX_WHOLE_RANGE = 11, 20
# A handful of times has few values too. A scale's points each come several times.
_TRIALS_A_POINT = 3
# Gauss-Hermite quadrature over a standard normal distribution.
_NODES, _WEIGHTS = special.roots_hermitenorm(41)
_WEIGHTS = _WEIGHTS / _WEIGHTS.sum()
# Trials whose log odds agree to this many decimals share one integral.
_DECIMALS = 3
_BANDS = 5


def scale_points(responses: np.ndarray) -> np.ndarray | None:
    """The points of the scale that were used, or None if the responses are continuous."""
    values = np.unique(responses)
    is_short_and_whole = np.ptp(values) <= MAX_WHOLE_RANGE and not (values % 1).any()
    return values if len(values) <= MAX_POINTS or is_short_and_whole else None


def is_rating_scale(responses: np.ndarray) -> bool:
    """Whether an ordinal model suits them."""
    points = scale_points(responses)
    return points is not None and 2 < len(points) <= len(responses) / _TRIALS_A_POINT


def bands(values: pd.Series) -> pd.Series:
    """A predictor's fifths, or its values if it has no more than five, each named by its range."""
    is_few = values.nunique() <= _BANDS
    numbers = values if is_few else pd.qcut(values, _BANDS, labels=False, duplicates="drop")
    places = max(0, 2 - int(np.floor(np.log10(values.std() or 1))))
    names = {}
    for number, band in values.groupby(numbers):
        ends = dict.fromkeys(f"{round(end, places):zg}" for end in (band.min(), band.max()))
        names[number] = " to ".join(ends)
    return numbers.map(names).astype(pd.CategoricalDtype(list(dict.fromkeys(names.values()))))


@dataclass(frozen=True, eq=False)
class Scale:
    """The responses that a logistic or ordinal model expects, over all participants and items.

    Its methods take the log odds of the fixed effects.

    Attributes
    ----------
    points : numpy.ndarray
        The possible responses, in order.
    thresholds : numpy.ndarray
        The log odds between each point and the next.
    sd : float
        The SD of the sum of a trial's random effects, which are averaged over.
    """

    points: np.ndarray
    thresholds: np.ndarray
    sd: float

    def shares(self, log_odds: ArrayLike) -> np.ndarray:
        """The share of each point, along a last axis."""
        cumulative = np.einsum("...nk,n->...k", self._cumulative(log_odds), _WEIGHTS)
        return np.diff(cumulative)

    def mean(self, log_odds: ArrayLike) -> np.ndarray:
        """The mean response."""
        return self.shares(log_odds) @ self.points

    def share_table(
        self, log_odds: np.ndarray, responses: np.ndarray, groups: pd.Series
    ) -> pd.DataFrame:
        """The ``predicted`` and ``observed`` share of each ``rating`` in each ``group``."""
        distinct, places = np.unique(log_odds.round(_DECIMALS), return_inverse=True)
        by_trial = {
            "predicted": self.shares(distinct)[places],
            "observed": responses[:, None] == self.points,
        }
        table = {}
        for name, shares in by_trial.items():
            trials = pd.DataFrame(shares, groups.index, self.points)
            table[name] = trials.groupby(groups, observed=True).mean().stack()
        return pd.DataFrame(table).rename_axis(["group", "rating"]).reset_index()

    def information(self, log_odds: ArrayLike) -> np.ndarray:
        """What one response tells of its log odds: Fisher's information."""
        cumulative = self._cumulative(log_odds)
        scores = cumulative[..., 1:] + cumulative[..., :-1] - 1
        return (np.diff(cumulative) * scores**2).sum(axis=-1) @ _WEIGHTS

    def _cumulative(self, log_odds: ArrayLike) -> np.ndarray:
        """At each node, the chances up to each point, from 0 to 1."""
        at_nodes = np.asarray(log_odds, float)[..., None] + self.sd * _NODES
        edges = np.r_[-np.inf, self.thresholds, np.inf]
        return special.expit(edges - at_nodes[..., None])
