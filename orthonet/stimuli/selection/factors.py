"""The factors of a design, and the words that fall in each of its cells."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from orthonet.core import OrthonetError, counted, examples, named, say
from orthonet.stimuli.limits import Bounds, between, read_bounds

Values = Callable[[str, pd.Index], pd.Series]
"""Gives a column's values for some words."""
_NAMES = {1: ("all",), 2: ("low", "high"), 3: ("low", "mid", "high")}


@dataclass(frozen=True)
class Level:
    """The words whose ``column`` is within ``bounds``, or else among ``texts``."""

    column: str
    name: str
    bounds: Bounds | None = None
    texts: tuple[str, ...] = ()

    def has(self, values: pd.Series) -> np.ndarray:
        if self.bounds:
            return between(values.to_numpy(float), self.bounds)
        return values.isin(self.texts).to_numpy()

    @property
    def rule(self) -> str:
        """In words, to follow its column's name."""
        if not self.bounds:
            return " or ".join(self.texts)
        low, high = self.bounds
        if math.isinf(low) or math.isinf(high):
            return f"at most {high:g}" if math.isinf(low) else f"at least {low:g}"
        return f"{low:g}" if low == high else f"{low:g} to {high:g}"


Cell = tuple[Level, ...]


def cell_name(cell: Cell) -> str:
    return "-".join(f"{level.column}_{level.name}" for level in cell)


def read_levels(text: str, values: pd.Series, option: str) -> list[Level]:
    """The levels in ``COLUMN=LEVELS``. ``values`` are some of that column's."""
    column, _, given = (part.strip() for part in text.partition("="))
    parts = [part.strip() for part in given.split(",")] if given else []
    if is_numeric_dtype(values):
        return _numeric_levels(column, parts or [""], option)
    known = {str(value).casefold(): str(value) for value in values.dropna().unique()}
    for part in parts:
        if part.casefold() not in known:
            cause = say("{}: {} is never {!r}.", named(option), column, part)
            raise OrthonetError(cause, f"Its values are {examples(known.values(), 20)}.")
    names = dict.fromkeys(known[part.casefold()] for part in parts) or sorted(known.values())
    return [Level(column, name, texts=(name,)) for name in names]


def _numeric_levels(column: str, ranges: Sequence[str], option: str) -> list[Level]:
    example = named(option, f"{column}=:3,4.5:" if option == "split" else f"{column}=4:8")
    bounds = sorted(read_bounds(text, named(option, column), example) for text in ranges)
    names: Sequence[str]
    if all(low == high for low, high in bounds):
        names = [f"{low:g}" for low, _ in bounds]
    else:
        names = _NAMES.get(len(bounds)) or [f"level{index + 1}" for index in range(len(bounds))]
    return [Level(column, name, ends) for name, ends in zip(names, bounds, strict=True)]


def as_range(levels: Sequence[Level]) -> Level:
    """One level for all of a limit's values."""
    first = levels[0]
    if first.bounds and len(levels) > 1:
        raise OrthonetError(say("{ranges} takes one range of {}, such as 4:8.", first.column))
    texts = tuple(text for level in levels for text in level.texts)
    return Level(first.column, "", first.bounds, texts)


def check_factor(levels: Sequence[Level]) -> None:
    """Refuse a factor with one level, or with levels that overlap by more than a bound."""
    if len(levels) < 2:
        raise OrthonetError(
            say("{split} has one level of {}.", levels[0].column),
            say("Separate the levels by commas, or use {ranges} to limit all the words."),
        )
    for lower, upper in combinations(levels, 2):
        if lower.bounds is None or upper.bounds is None:
            continue
        if upper.bounds[0] < lower.bounds[1] or lower.bounds == upper.bounds:
            template = "{split}: the levels {} and {} of {} overlap."
            cause = say(template, lower.rule, upper.rule, lower.column)
            raise OrthonetError(cause, "Move their bounds apart.")


def members(
    factors: Sequence[Sequence[Level]], words: pd.Index, values: Values, notes: list[str]
) -> dict[Cell, pd.Index]:
    """Each cell's words. One that is on a bound of two levels is in neither."""
    words_at: dict[Level, pd.Index] = {}
    for levels in factors:
        column = values(levels[0].column, words)
        is_at = {level: level.has(column) for level in levels}
        words_at |= {level: words[is_at[level]] for level in levels}
        n_levels = np.sum(list(is_at.values()), axis=0)
        if in_two := int((n_levels > 1).sum()):
            notes.append(f"Left out {counted(in_two, 'word')} in two levels of {levels[0].column}.")
        words = words[n_levels == 1]
    is_at = {level: words.isin(own) for level, own in words_at.items()}
    return {
        cell: words[np.all([is_at[level] for level in cell], axis=0)] for cell in product(*factors)
    }


def how_to_fill(rules: Sequence[Level], words: pd.Index, values: Values, wanted: int) -> list[str]:
    """Each bound that alone could be moved to give a cell enough words, the least move first."""
    meets = np.array([rule.has(values(rule.column, words)) for rule in rules])
    moves = []
    for position, rule in enumerate(rules):
        if rule.bounds is None:
            continue
        other_rules = np.delete(meets, position, axis=0)
        meets_the_rest = np.flatnonzero(other_rules.all(axis=0))
        column = np.sort(values(rule.column, words[meets_the_rest]).dropna().to_numpy(float))
        low, high = rule.bounds
        below_high, above_low = column[column <= high], column[column >= low]
        changes = []
        if math.isfinite(low) and len(below_high) >= wanted:
            changes.append(("lower", low, _round_down(below_high[-wanted])))
        if math.isfinite(high) and len(above_low) >= wanted:
            changes.append(("upper", high, _round_up(above_low[wanted - 1])))
        for side, old, new in changes:
            text = f"the {side} bound of {rule.column} from {old:g} to {new:g}"
            moves.append((abs(new - old) / (column.std() or 1), text))
    return [text for _, text in sorted(moves)]


def _round_down(value: float) -> float:
    """To two decimals, once any rounding error is gone."""
    return math.floor(round(value * 100, 6)) / 100


def _round_up(value: float) -> float:
    """To two decimals, once any rounding error is gone."""
    return math.ceil(round(value * 100, 6)) / 100
