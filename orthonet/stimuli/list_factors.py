"""The factors of a study's lists, among the trials that its effects are about."""

from collections.abc import Sequence

import pandas as pd

from orthonet.core import OrthonetError, examples, say
from orthonet.stats.planted import check_crossed
from orthonet.tables.keys import heading_for
from orthonet.tables.levels import as_factor, level_orders
from orthonet.tables.variables import as_cells, as_levels


def list_factors(
    trials: pd.DataFrame, names: Sequence[str], levels: str | Sequence[str], notes: list[str]
) -> pd.DataFrame:
    """A categorical column for each name, under the trials' own index.

    Pseudowords beside words are left out, unless a factor tells them apart. ``analyse`` estimates
    each effect for words alone, and that is the one that studies are planned for.
    """
    cells = pd.DataFrame(index=trials.index)
    for name in names:
        if (heading := heading_for(name, trials.columns)) is None:
            columns = examples(map(str, trials.columns), 30)
            raise OrthonetError(f"The lists have no column {name!r}.", f"They have {columns}.")
        cells[heading] = as_levels(as_cells(trials[heading]), notes)
    if names and _has_pooled_kinds(trials, cells):
        cells = cells[_is_word(trials)]
        notes.append("The effects are those among words. Pseudowords have none.")

    orders = {
        heading_for(name, cells) or name: order for name, order in level_orders(levels).items()
    }
    if unused := set(orders).difference(cells):
        raise OrthonetError(say("{levels} names {}, which is no factor.", examples(unused)))
    for name in cells.columns:
        if (is_empty := cells[name].isna()).any():
            items = examples(trials["item"][cells.index[is_empty]].unique())
            raise OrthonetError(f"These items have no level of {name}: {items}.", "Give each one.")
    factors = pd.DataFrame(
        {name: as_factor(cells[name], orders.get(str(name), [])) for name in cells}, cells.index
    )
    check_crossed(factors)
    return factors


def _is_word(trials: pd.DataFrame) -> pd.Series:
    return as_cells(trials[heading_for("lexicality", trials.columns)]).str.lower() == "word"


def _has_pooled_kinds(trials: pd.DataFrame, cells: pd.DataFrame) -> bool:
    if heading_for("lexicality", trials.columns) is None:
        return False
    is_word = _is_word(trials)
    tells_apart = [
        is_word.groupby(cells[name]).nunique().max() == 1 and not cells[name].isna().any()
        for name in cells
    ]
    return is_word.nunique() == 2 and not any(tells_apart)
