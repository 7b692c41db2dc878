"""What the analyses of human data share: one spelling for each item, and a name for each model."""

from collections.abc import Sequence

import pandas as pd

from orthonet.core import examples
from orthonet.models.model import Model


def respelled(frame: pd.DataFrame, model: Model, notes: list[str]) -> pd.DataFrame:
    codes, written = pd.factorize(frame["item"])
    spelled = pd.Series([model.corpus.alphabet.normalise(item) for item in written], dtype=object)
    if merged := sorted(set(spelled[spelled.duplicated()])):
        notes.append(f"Written in several ways, and taken for one item each: {examples(merged)}.")
    return frame.assign(item=spelled.to_numpy()[codes])


def distinct(names: Sequence[str], reserved: Sequence[str] = ()) -> list[str]:
    """The names, with a number for any that would be mistaken for another."""
    return [
        f"{name} ({number})" if [*names, *reserved].count(name) > 1 else name
        for number, name in enumerate(names, 1)
    ]
