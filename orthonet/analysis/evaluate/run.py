"""How many words and nonwords a model reproduces exactly."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from orthonet.core import defaults
from orthonet.core.errors import OrthonetError
from orthonet.core.progress import Progress, silent
from orthonet.lexicon.pairs import split_pairs, translates
from orthonet.lexicon.syllables import count_syllables
from orthonet.measures import translation
from orthonet.measures.readings import count_letters, read_all
from orthonet.models.loading import ModelSource, load_model
from orthonet.stimuli.nonwords.evaluation import evaluation_sets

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


def evaluate(
    model: ModelSource = None,
    *,
    count: int = defaults.NONWORDS_TESTED,
    seed: int = defaults.SEED,
    progress: Progress = silent,
) -> Accuracy:
    """Test the first member on all its words, and on ``count`` nonwords of each kind.

    A string is exact if the right unit wins in both banks at every step, its end included.
    """
    if count < 1:
        raise OrthonetError(f"count must be at least 1; got {count}.")
    model = load_model(model)
    corpus, counts, extra = model.corpus, {}, {}
    if corpus.targets is not None:
        corpus, held = split_pairs(corpus)
        extra["held_out"], extra["error_rate"] = translation.compare(model, held, progress)
        counts["held_out"] = len(held.words)

    sets = {"words": list(corpus.words)}
    if not translates(corpus):
        sets |= evaluation_sets(model.corpus, count=count, seed=seed)
    parts = []
    for name, items in sets.items():
        if not items:
            continue
        if translates(corpus):
            exact = translation.spell(model, items, progress) == np.array(corpus.targets, object)
        else:
            network = model.members[0].network
            exact = read_all(network, items, corpus.alphabet, SETS[name], progress).correct
        length, syllables = count_letters(items, corpus.alphabet), count_syllables(items, corpus)
        columns = {"set": name, "length": length, "syllables": syllables, "exact": exact}
        parts.append(pd.DataFrame(columns))
    table = pd.concat(parts)
    shares = table.groupby("set")["exact"].mean().to_dict()
    return Accuracy(
        shares["words"],
        shares.get("legal"),
        shares.get("legal_5"),
        shares.get("illegal"),
        {name: len(items) for name, items in sets.items()} | counts,
        _by(table, "length"),
        _by(table, "syllables"),
        **extra,
    )


def _by(table: pd.DataFrame, level: str) -> pd.DataFrame:
    groups = table.astype({"set": pd.CategoricalDtype(list(SETS))}).groupby(
        ["set", level], observed=True
    )
    return groups["exact"].agg(count="size", exact="mean").reset_index().astype({"set": str})
