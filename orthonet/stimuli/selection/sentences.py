"""What there is to say of a selection: its warnings, and its methods paragraph."""

from collections.abc import Mapping

import pandas as pd

from orthonet.core import counted, examples, say, warning
from orthonet.core.wording import in_words, span
from orthonet.stimuli.selection.candidates import is_plain
from orthonet.stimuli.selection.design import WordDesign
from orthonet.stimuli.selection.morphology import NOUNS, Morphology
from orthonet.stimuli.selection.results import unbalanced_rows


def diagnostics(words: pd.Series, balance: pd.DataFrame, capitals_mark_names: bool) -> list[str]:
    """Notes on cells that are not level, and on chosen words that may be names."""
    notes: list[str] = []
    remedy = "Few of their words are alike. Widen the levels, drop a control, or change {per_cell}."
    for variable, cells, difference, _ in unbalanced_rows(balance).itertuples(index=False):
        where = "" if cells == "all" else f" where it is {cells}"
        cause = f"cells differ by {difference:.2f} SD in {variable}{where}."
        notes.append(warning(cause, say(remedy)))
    marked = [word for word in words if not is_plain(word, capitals_mark_names)]
    if 0 < len(marked) < len(words) / 2:
        notes.append(f"Check these, which have capitals or signs: {examples(marked, 20)}.")
    return notes


def methods(
    source: str, size: int, design: WordDesign, balance: pd.DataFrame, titles: Mapping[str, str]
) -> list[str]:
    """``source`` describes the pool, and ``titles`` has each variable's name in words."""
    factors = [
        f"{titles[levels[0].column]} ({in_words([level.rule for level in levels], 'or')})"
        for levels in design.factors
    ]
    sentences = [f"From {source}, we selected {size:,} for each cell of {' by '.join(factors)}."]
    if design.limits:
        limits = [f"{titles[limit.column]} was {limit.rule}" for limit in design.limits]
        sentences.append(f"For all of them, {in_words(limits)}.")
    if not balance.empty:
        matched = in_words([titles[name] for name in balance["variable"].unique()])
        sentences.append(
            f"Words were matched in sets on {matched}, and the means of cells that were meant to "
            f"agree differed by at most {balance['difference'].max():.2f} SD."
        )
    return sentences


def on_morphology(morphology: Morphology, cells: pd.Series) -> list[str]:
    """The counts that were held level. ``cells`` has each chosen word's."""
    counts = morphology.shares.loc[cells.index].groupby(cells).sum().astype(int)
    parts = []
    for name, own in counts.items():
        plural = "" if (own == 1).all() else "s"
        parts.append(f"{span(own)} {NOUNS[str(name)]}{plural}")
    if not parts:
        return []
    sentence = f"Going by their spelling, each cell had {in_words(parts)}"
    affixes = morphology.affixes[cells.index]
    if (affixes != "").any():
        most = affixes[affixes != ""].groupby(cells).value_counts().max()
        sentence += f", and at most {counted(most, 'word')} with any one affix"
    return [f"{sentence}."]
