"""What selection gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

CLOSE = 0.05
"""Cells are balanced if their means differ by no more than this many standard deviations."""
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Selection:
    """The words of a factorial design, and how well its cells are balanced.

    Attributes
    ----------
    table : DataFrame
        A row for each word: ``word``, ``cell``, ``set``, each factor and control, the level of each
        numeric factor, your other columns, and ``language``.
    cells : DataFrame
        Each cell's ``mean`` and ``sd`` on each ``variable``.
    balance : DataFrame
        A row for each control, and for each level of a numeric factor that several cells share.
        ``difference`` is the largest between two cells' means, in SDs of their words, and
        ``sd_ratio`` is their largest SD over their smallest.
    confounds : DataFrame
        A row for each other measure, or column of yours, in which two cells' means differ by half
        an SD or more: that ``difference``, and the ``lowest`` and ``highest`` means and cells.
    notes : tuple of str
        What was left out on the way, and any warnings.
    methods : tuple of str
        Sentences for a paper.
    titles : dict of str to str
        Each variable's name in words.
    """

    table: pd.DataFrame = field(repr=False)
    cells: pd.DataFrame = field(repr=False)
    balance: pd.DataFrame
    confounds: pd.DataFrame = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    methods: tuple[str, ...] = field(repr=False)
    titles: dict[str, str] = field(repr=False)

    @property
    def unbalanced(self) -> list[str]:
        """The variables on which cells that should agree differ by more than 0.05 SD."""
        return list(unbalanced_rows(self.balance)["variable"].unique())


def unbalanced_rows(balance: pd.DataFrame) -> pd.DataFrame:
    return balance[balance["difference"] > CLOSE + _ROUNDING]


def features(values: pd.Series) -> pd.DataFrame:
    """A column of numbers as it is, and one of levels as the share of each."""
    if is_numeric_dtype(values):
        return values.to_frame().astype(float)
    return pd.get_dummies(values, prefix=str(values.name), prefix_sep=": ", dtype=float)


def summarise(values: pd.DataFrame, cells: pd.Series, controls: Sequence[str]) -> pd.DataFrame:
    """Each cell's mean and SD on each variable, but for a factor that only names the cells."""
    varies = values.groupby(cells).nunique().max() > 1
    names = [name for name in values.columns if name in controls or varies[name]]
    rows = [
        (variable, cell, own.mean(), own.std())
        for name in names
        for variable, column in features(values[name]).items()
        for cell, own in column.groupby(cells, sort=False)
    ]
    return pd.DataFrame(rows, columns=["variable", "cell", "mean", "sd"])


def compare(
    values: pd.DataFrame, cells: pd.Series, levels: pd.DataFrame, controls: Sequence[str]
) -> pd.DataFrame:
    """The balance of the cells that should agree. ``levels`` has each numeric factor's."""
    comparisons = [(name, "all", np.ones(len(cells), dtype=bool)) for name in controls]
    for name in levels.columns:
        for level in levels[name].unique():
            comparisons.append((name, level, (levels[name] == level).to_numpy()))
    rows = []
    for name, level, is_compared in comparisons:
        table = features(values[name][is_compared])
        by_cell = table.groupby(cells[is_compared])
        is_only_a_code = name not in controls and values[name][is_compared].nunique() == 1
        if by_cell.ngroups < 2 or is_only_a_code:
            continue
        means, cell_sds, sd = by_cell.mean(), by_cell.std(), table.std()
        differences = ((means.max() - means.min()) / sd).where(sd > _ROUNDING, 0)
        least, most = cell_sds.min().min(), cell_sds.max().max()
        has_ratio = table.shape[1] == 1 and least > _ROUNDING
        rows.append((name, level, differences.max(), most / least if has_ratio else np.nan))
    return pd.DataFrame(rows, columns=["variable", "cells", "difference", "sd_ratio"])
