"""The order of a factor's levels."""

from collections.abc import Sequence

import pandas as pd

from orthonet.core import OrthonetError, examples, listed, say
from orthonet.tables.numbers import is_number, value_of

MAX_LEVELS = 30


def level_orders(given: str | Sequence[str]) -> dict[str, list[str]]:
    """The option ``levels``, by factor."""
    orders: dict[str, list[str]] = {}
    for text in listed(given):
        name, _, levels = text.partition("=")
        if not levels.strip():
            cause = say("{levels} takes values such as type=unrelated,related; got {!r}.", text)
            raise OrthonetError(cause)
        orders.setdefault(name.strip(), []).extend(map(str.strip, levels.split(",")))
    return orders


def as_factor(cells: pd.Series, first_levels: list[str]) -> pd.Series:
    """With these levels first, and the rest in numerical or alphabetical order."""
    levels = list(cells.unique())
    levels.sort(key=value_of if all(map(is_number, levels)) else str.casefold)
    if not 1 < len(levels) <= MAX_LEVELS:
        raise OrthonetError(
            f"A factor needs 2 to {MAX_LEVELS} levels, and in the trials that are left "
            f"{cells.name} has {len(levels):,}: {examples(levels)}.",
            "Take it out of the model's fixed effects.",
        )
    by_folded_case = {level.casefold(): level for level in levels}
    ordered = []
    for level in first_levels:
        if level.casefold() not in by_folded_case:
            cause = say("{levels}: {} has no level {!r}.", cells.name, level)
            raise OrthonetError(cause, f"It has {examples(levels, MAX_LEVELS)}.")
        ordered.append(by_folded_case[level.casefold()])
    return cells.astype(pd.CategoricalDtype(list(dict.fromkeys([*ordered, *levels]))))
