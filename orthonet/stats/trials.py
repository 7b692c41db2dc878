"""Ratings as arrays, in an order that depends on neither row order nor raters' names."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from orthonet.stats.scale import scale_points


@dataclass(frozen=True, eq=False)
class Trials:
    """One entry a rating. ``rater`` and ``item`` index into ``raters`` and ``items``."""

    raters: np.ndarray
    items: np.ndarray
    rater: np.ndarray
    item: np.ndarray
    rating: np.ndarray
    #: Each rating's value of a predictor that varies within items.
    predictor: np.ndarray | None = None

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, predictor: np.ndarray | None = None) -> "Trials":
        """From a long table with the columns ``participant``, ``item`` and ``rating``."""
        rater, raters = pd.factorize(frame["participant"], sort=True)
        item, items = pd.factorize(frame["item"], sort=True)
        rating = frame["rating"].to_numpy(float)
        first = np.lexsort((rating, item) if predictor is None else (predictor, rating, item))
        rater, item, rating = rater[first], item[first], rating[first]
        # Raters are numbered by a fingerprint of their answers, so that a seed picks the same
        # split halves whatever they are called and wherever the scale starts.
        rank = np.unique(rating, return_inverse=True)[1]
        by_answers = np.argsort(np.bincount(rater, np.sin(1 + item + rank * math.e)), kind="stable")
        rater = np.argsort(by_answers)[rater]
        order = np.argsort(rater, kind="stable")
        return cls(
            np.asarray(raters, object)[by_answers],
            np.asarray(items, object),
            rater[order],
            item[order],
            rating[order],
            None if predictor is None else predictor[first][order],
        )

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.raters), len(self.items)

    @property
    def missing(self) -> int:
        """How many pairs of a rater and an item have no rating."""
        return len(self.raters) * len(self.items) - len(self.cells.rating)

    @property
    def repeats(self) -> int:
        """How many ratings repeat one that the same rater gave to the same item."""
        return len(self.rating) - len(self.cells.rating)

    @cached_property
    def cells(self) -> "Trials":
        """The same, with a rater's repeated ratings of an item averaged."""
        first = np.r_[True, (np.diff(self.rater) != 0) | (np.diff(self.item) != 0)]
        if first.all():
            return Trials(self.raters, self.items, self.rater, self.item, self.rating)
        means = means_by(np.cumsum(first) - 1, self.rating)
        return Trials(self.raters, self.items, self.rater[first], self.item[first], means)

    @cached_property
    def item_means(self) -> np.ndarray:
        """Each item's mean rating, in which every rater counts once."""
        return means_by(self.cells.item, self.cells.rating)

    @cached_property
    def levels(self) -> np.ndarray | None:
        """The points of the scale that were used, or None if the responses are continuous."""
        return scale_points(self.rating)

    def by_trial(self, values: np.ndarray) -> np.ndarray:
        """A row for each rating, from a row for each item or for each rating."""
        return values[self.item] if len(values) == len(self.items) else values

    def matrix(self, values: np.ndarray | None = None) -> sparse.csr_array:
        """Raters by items: the sum of ``values`` in each cell, or else the count of ratings."""
        values = np.ones(len(self.rating)) if values is None else values
        return sparse.csr_array((values, (self.rater, self.item)), shape=self.shape)


def means_by(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The mean of each group, numbered from 0 with none empty."""
    return np.bincount(group, values) / np.bincount(group)
