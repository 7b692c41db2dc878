"""A model's accuracy on each set of strings."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

SETS = {
    "words": "words",
    "legal": "legal nonwords",
    "legal_5": "legal, 5 rounds",
    "illegal": "illegal nonwords",
}
PUBLISHED = {"words": 0.89, "legal": 0.76, "legal_5": 0.71, "illegal": 0.24}


@dataclass(frozen=True)
class Accuracy:
    """Shares from 0 to 1, and None for a set that this model has no strings for.

    ``counts`` are the sizes of the sets. ``by_length`` and ``by_syllables`` have a row for each set
    and level. A model of pairs also has ``held_out``, its share of exact outputs for the pairs
    that it never trained on, and ``error_rate``, its edits for each of their target symbols.
    """

    words: float
    legal: float | None
    legal_5: float | None
    illegal: float | None
    counts: dict[str, int]
    by_length: pd.DataFrame = field(repr=False)
    by_syllables: pd.DataFrame = field(repr=False)
    held_out: float | None = None
    error_rate: float | None = None

    def shares(self) -> dict[str, float | None]:
        names = [*SETS, *(() if self.held_out is None else ("held_out", "error_rate"))]
        return {name: getattr(self, name) for name in names}

    def to_dict(self) -> dict[str, Any]:
        return self.shares() | {
            "counts": self.counts,
            "by_length": self.by_length.to_dict("records"),
            "by_syllables": self.by_syllables.to_dict("records"),
        }
