"""Numbers such as -999 that stand for "no value" in a table of norms."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, say
from orthonet.tables.keys import key

NONE = "none"

# 99, -999, 888, 998, 99.99 and their like, and the codes that a scale's own values come near.
_LONG_CODE = re.compile(r"-?(9+[789]|77+|88+|66+)(\.9+)?")
_SHORT_CODES = (0, -1, 9, -9)
# A code stands apart: by several of the column's usual steps, and by a good part of its range.
# A seventh takes in 0 beside ratings of 1 to 7, or beside norms of 100 to 700.
_STEPS_APART, _SHARE_OF_RANGE = 3, 1 / 7


def read_codes(texts: Iterable[str]) -> dict[str, list[float]]:
    """Each column's codes, by its ``key``, from the values of the option ``missing``."""
    codes: dict[str, list[float]] = {}
    for text in texts:
        column, _, given = text.rpartition("=")
        parts = [] if given.strip().lower() == NONE else given.split(",")
        if not column or not all(re.fullmatch(r"\s*-?\d+(\.\d+)?\s*", part) for part in parts):
            template = "{missing} takes a column and its codes, such as aoa=-999; got {!r}."
            raise OrthonetError(say(template, text))
        codes.setdefault(key(column), []).extend(map(float, parts))
    return codes


def likely_codes(values: pd.Series) -> list[float]:
    """The values at either end of a column that look like codes rather than measurements."""
    counts = values.value_counts().sort_index()
    codes: list[float] = []
    inside = counts
    # Codes come in runs, such as 998 and 999, and at both ends, so all are set aside first.
    while len(inside) and _looks_like_code(inside.index[0], inside.iloc[0]):
        inside = inside.iloc[1:]
    while len(inside) and _looks_like_code(inside.index[-1], inside.iloc[-1]):
        inside = inside.iloc[:-1]
    measured = inside.index.to_numpy(float)
    if len(measured) < 2:
        return codes
    low, high = measured[0], measured[-1]
    least_gap = max(_STEPS_APART * np.median(np.diff(measured)), _SHARE_OF_RANGE * (high - low))
    for value in counts.index.difference(inside.index):
        is_lone_negative = value < 0 < low
        if is_lone_negative or max(low - value, value - high) > least_gap:
            codes.append(float(value))
    return codes


def _looks_like_code(value: float, count: int) -> bool:
    if value in _SHORT_CODES:
        return value < 0 or count > 1
    return bool(_LONG_CODE.fullmatch(f"{value:.10g}"))
