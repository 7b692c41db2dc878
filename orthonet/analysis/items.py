"""What the analyses of human data share: one spelling for each item, and a name for each model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from orthonet.core import examples
from orthonet.exclusions.ratings import Ratings
from orthonet.lexicon.identification import other_language
from orthonet.measures import language
from orthonet.models.model import Model


def languages_and_items(ratings: Ratings) -> tuple[list[str] | None, list[str]]:
    """The column ``language``, if there is one, and the items, with each pair of them once."""
    cells = ratings.column(language.COLUMN)
    if cells is None or not language.stated(cells):
        kept = list(ratings.trials["item"].unique())
        # The words that a condition left out still show the language of the pseudowords.
        every = list(filter(None, ratings.log["item"].categories))
        shows_more = len(every) > len(kept) and other_language(every) is not None
        return None, every if shows_more else kept
    pairs = pd.DataFrame({"language": cells, "item": ratings.trials["item"]}).drop_duplicates()
    return pairs["language"].tolist(), pairs["item"].tolist()


def respelled(frame: pd.DataFrame, model: Model, notes: list[str]) -> pd.DataFrame:
    """Items as the model spells them. Any that it would spell alike keep their own spellings."""
    codes, written = pd.factorize(frame["item"])
    spelled = pd.Series([model.corpus.alphabet.normalise(item) for item in written], dtype=object)
    alike = spelled.duplicated(keep=False).to_numpy()
    if alike.any():
        items = examples(sorted(written[alike]))
        notes.append(f"These are different items, which the model reads alike: {items}.")
    return frame.assign(item=np.where(alike, written, spelled)[codes])


def distinct(names: Sequence[str], reserved: Sequence[str] = ()) -> list[str]:
    """The names, with a number for any that would be mistaken for another."""
    return [
        f"{name} ({number})" if [*names, *reserved].count(name) > 1 else name
        for number, name in enumerate(names, 1)
    ]
