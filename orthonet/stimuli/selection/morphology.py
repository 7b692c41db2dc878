"""Holding the cells level on morphology, which nobody asked for but every reader would notice."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from orthonet.core import say
from orthonet.lexicon.structure import structures
from orthonet.stimuli.selection.design import WordDesign
from orthonet.stimuli.selection.factors import Cell
from orthonet.stimuli.selection.pool import Pool
from orthonet.tables.keys import key

NOUNS = {"affixed": "affixed word", "compound": "compound", "capital": "capitalised word"}
# One of the user's own factors is about morphology if its levels differ this much in a share.
_MANIPULATED = 0.5


@dataclass(frozen=True)
class Morphology:
    """``shares`` has a column of 0 and 1 for each thing that the cells should have equally often.

    ``affixes`` has each word's affix or nothing, if no one affix may crowd a cell.
    """

    shares: pd.DataFrame
    affixes: pd.Series


def morphology_to_hold(
    cells: Mapping[Cell, pd.Index], design: WordDesign, pool: Pool, notes: list[str]
) -> Morphology:
    """All that the design does not already manipulate or control."""
    words = pd.Index([word for own in cells.values() for word in own])
    found = list(map(structures(pool.corpus), words))
    affixes = pd.Series([structure.affix for structure in found], words)
    shares = pd.DataFrame(
        {
            "affixed": affixes != "",
            "compound": [structure.is_compound for structure in found],
            # German nouns have one.
            "capital": pool.words[words].str[:1].str.isupper(),
        },
        dtype=float,
    )
    named = {key(name) for name in design.variables}
    if any(key(levels[0].column) == key("stem_zipf") for levels in design.factors):
        named |= {"affixed", "compound"}
    held = []
    for name, share in shares.items():
        if factor := _own_factor_of(share, cells, pool):
            template = "Your factor {} goes with {}s, so those were not balanced."
            notes.append(say(template, factor, NOUNS[str(name)]))
        elif name not in named:
            held.append(name)
    limits_affixes = "affixed" in held or "affixed" in map(key, design.controls)
    varied = [name for name in held if shares[name].nunique() > 1]
    return Morphology(shares[varied], affixes if limits_affixes else pd.Series("", words))


def _own_factor_of(share: pd.Series, cells: Mapping[Cell, pd.Index], pool: Pool) -> str | None:
    """The user's factor, such as simple against complex words, that stands for this property."""
    for levels in zip(*cells, strict=True):
        if pool.measure(levels[0].column):
            continue
        level_of_word = [
            level.name for level, own in zip(levels, cells.values(), strict=True) for _ in own
        ]
        by_level = share.groupby(level_of_word).mean()
        if by_level.max() - by_level.min() >= _MANIPULATED:
            return levels[0].column
    return None
