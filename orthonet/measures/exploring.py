"""All that there is to say of a few strings, at once, from a model that stays loaded."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from orthonet.lexicon.neighbours import nearest_words
from orthonet.measures import readings
from orthonet.measures.explanation import Explainer
from orthonet.measures.registry import Measurer, every
from orthonet.models.model import Model
from orthonet.tables.writing import to_records

SHOWN = ("wordlikeness", "P", "ipa", "homophone", "n", "old20", "zipf")
_NEAREST = 9


class Explorer:
    """``names`` are those of ``SHOWN`` that the model can give."""

    def __init__(self, model: Model) -> None:
        lacking = every(model)
        self.names = [name for name in SHOWN if not lacking[name]]
        self._measurer, self._explain = Measurer(model.corpus, None, model), Explainer(model)
        # The first strings take seconds, as they build every table. A nonword needs the most.
        self([model.corpus.words[0], model.corpus.words[len(model.corpus.words) // 2][::-1]])

    def __call__(self, items: Sequence[str]) -> list[dict[str, Any]]:
        """For each string its measures, ``letters`` and ``neighbours``, or else its ``fault``."""
        measurer, alphabet = self._measurer, self._measurer.corpus.alphabet
        spelling_of = {item: alphabet.normalise(item) for item in items}
        faults = readings.faults(spelling_of.values(), alphabet)
        found: dict[str, dict[str, Any]] = {string: {"fault": faults[string]} for string in faults}
        strings = [string for string in dict.fromkeys(spelling_of.values()) if string not in faults]
        if strings:
            letters = self._explain(strings).groupby("item")
            rows = to_records(pd.DataFrame(measurer(strings, self.names)))
            for string, row in zip(strings, rows, strict=True):
                found[string] = row | {
                    "letters": to_records(letters.get_group(string)[["letter", "oddness"]]),
                    "neighbours": nearest_words(string, measurer.lexicon, _NEAREST),
                }
        return [{"item": item} | found[spelling] for item, spelling in spelling_of.items()]
