"""The factors of a study's lists, among the trials that its effects are about."""

from collections.abc import Sequence

import pandas as pd

from orthonet.core import OrthonetError, examples, say
from orthonet.stats.planted import check_crossed
from orthonet.tables.keys import heading_for
from orthonet.tables.labels import are_equivalent, are_words, lexicality_among
from orthonet.tables.levels import as_factor, level_orders
from orthonet.tables.variables import as_cells, as_levels


def list_factors(
    trials: pd.DataFrame, names: Sequence[str], levels: str | Sequence[str], notes: list[str]
) -> pd.DataFrame:
    """A categorical column for each name, under the trials' own index.

    Pseudowords beside words are left out, unless lexicality is a factor. ``analyse`` estimates
    each effect for words alone, and that is the one that studies are planned for.
    """
    cells = pd.DataFrame(index=trials.index)
    for name in names:
        if (heading := heading_for(name, trials.columns)) is None:
            columns = examples(map(str, trials.columns), 30)
            raise OrthonetError(f"The lists have no column {name!r}.", f"They have {columns}.")
        cells[heading] = as_levels(as_cells(trials[heading]), notes)
    if names and (is_word := _words_apart(trials, cells)) is not None:
        cells = cells[is_word]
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


def _words_apart(trials: pd.DataFrame, cells: pd.DataFrame) -> pd.Series | None:
    """Marks the words, if there are pseudowords too and none of these factors is lexicality."""
    others = trials.drop(columns=["item", "response"], errors="ignore")
    column = lexicality_among(
        dict(enumerate(map(str, others.columns))),
        lambda place: as_cells(others.iloc[:, place]).to_numpy(),
        trials["item"].to_numpy(),
    )
    if column is None:
        return None
    is_word = are_words(as_cells(others.iloc[:, column]))
    complete = [name for name in cells.columns if cells[name].notna().all()]
    return None if any(are_equivalent(cells[name], is_word) for name in complete) else is_word
