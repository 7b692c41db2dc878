"""A design as kinds of participant by kinds of item.

Participants of one list and group are alike, and so are items that have the same condition in
every list. A study of any size is therefore a few *blocks*, each with its number of trials.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError
from orthonet.stats.planted import FactorTerm, crossed_terms, term_columns
from orthonet.stats.slopes import UNITS, are_correlated, has_slope

MAX_BLOCKS, MAX_CELLS = 600, 64
# A slope can be told from the residual only with this many trials in a cell.
FEWEST_IN_A_CELL = 2


@dataclass(frozen=True, eq=False)
class Layout:
    """``cells`` has each block's levels, and ``kinds`` its kind of participant and of item.

    ``repeats`` is how often one participant meets one item in it. ``item_counts`` are the lists'
    items of each kind, and ``all_items`` all that they have. ``slopes`` are the terms that vary
    within participants and within items.
    """

    cells: pd.DataFrame
    kinds: dict[str, np.ndarray]
    repeats: np.ndarray
    item_counts: np.ndarray
    all_items: int
    slopes: dict[str, list[FactorTerm]]

    @property
    def step(self) -> int:
        """A balanced sample is a multiple of this: the lists times the groups."""
        return int(self.kinds["participant"].max()) + 1

    @property
    def fewest_participants(self) -> int:
        return max(FEWEST_IN_A_CELL * self.step, 4)

    @property
    def fewest_items(self) -> int:
        """With fewer, some kind of item has too few for its variance."""
        return min(
            self.all_items, int(np.ceil(FEWEST_IN_A_CELL * self.all_items / self.item_counts.min()))
        )

    @cached_property
    def fixed(self) -> np.ndarray:
        return self._columns(crossed_terms(list(map(str, self.cells))))

    @cached_property
    def random(self) -> dict[str, np.ndarray]:
        """The columns of each unit's random effects."""
        return {unit: self._columns(terms) for unit, terms in self.slopes.items()}

    def _columns(self, terms: list[FactorTerm]) -> np.ndarray:
        """Those of an intercept and of these terms, with a row for each block."""
        return np.hstack([term_columns(self.cells, term) for term in [(), *terms]])

    def column_indices(self, term: FactorTerm) -> np.ndarray:
        """Which columns of ``fixed`` are a term's."""
        terms = [(), *crossed_terms(list(map(str, self.cells)))]
        widths = [term_columns(self.cells[:1], each).shape[1] for each in terms]
        return np.flatnonzero(np.repeat([set(each) == set(term) for each in terms], widths))

    def correlated_sets(self, unit: str) -> list[list[int]]:
        """The columns of a unit's random effects, in the sets that the model lets correlate."""
        columns = list(range(self.random[unit].shape[1]))
        level_counts = [self.cells[name].nunique() for term in self.slopes[unit] for name in term]
        return [columns] if are_correlated(level_counts, len(columns)) else [[n] for n in columns]

    def counts(self, participants: int, items: int) -> dict[str, np.ndarray]:
        """How many there are of each kind. Participants take the lists in turn."""
        whole, rest = divmod(participants, self.step)
        return {
            "participant": whole + (np.arange(self.step) < rest),
            "item": self.item_counts * items / self.all_items,
        }


def lay_out(trials: pd.DataFrame, factors: pd.DataFrame, all_items: int) -> Layout:
    """From the trials of one participant of each kind."""
    ids = {unit: pd.factorize(trials[unit])[0] for unit in UNITS}
    cell = factors.groupby(list(factors), observed=True).ngroup().to_numpy()
    if cell.max() >= MAX_CELLS:
        raise OrthonetError(f"A design can have {MAX_CELLS} cells at most.")
    meetings = pd.Series(ids["participant"] * MAX_CELLS + cell)
    patterns = meetings.groupby(ids["item"]).agg(lambda met: str(sorted(met)))
    kind_of_item = pd.factorize(patterns)[0]
    item_counts = np.bincount(kind_of_item)

    keys = np.column_stack([ids["participant"], kind_of_item[ids["item"]], cell])
    blocks, first_trials, sizes = np.unique(keys, axis=0, return_index=True, return_counts=True)
    if len(blocks) > MAX_BLOCKS:
        cause = f"The design has {len(blocks):,} blocks of like trials, and can have {MAX_BLOCKS}."
        raise OrthonetError(cause, "Make fewer lists, or give fewer factors.")
    return Layout(
        cells=factors.iloc[first_trials].reset_index(drop=True),
        kinds={"participant": blocks[:, 0], "item": blocks[:, 1]},
        repeats=sizes / item_counts[blocks[:, 1]],
        item_counts=item_counts,
        all_items=all_items,
        slopes={unit: _slope_terms(factors, ids[unit], unit) for unit in UNITS},
    )


def _slope_terms(factors: pd.DataFrame, units: np.ndarray, unit: str) -> list[FactorTerm]:
    """An item's trials grow with the participants, of whom each kind has at least two."""
    if unit == "item":
        factors = pd.concat([factors] * FEWEST_IN_A_CELL, ignore_index=True)
        units = np.tile(units, FEWEST_IN_A_CELL)
    terms = crossed_terms(list(map(str, factors)))
    return [
        term
        for term in terms
        if has_slope([factors[name] for name in term], term_columns(factors, term), units)
    ]
