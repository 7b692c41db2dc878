"""Finding the nonword to take a struck one's place."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

import numpy as np
import pandas as pd

from orthonet.stimuli.nonwords.drawing import Draw
from orthonet.stimuli.spreading import OLD20_STEP, SPAN_STEP

_SMALLEST_BATCH = 20


class Replacer:
    """Gives a nonword of the same length, or with ``one_each`` of the same source.

    ``lengths`` has every source word. A ``spread`` set was chosen from a ``pool``, which then
    gives the nonword that is nearest on that measure.
    """

    def __init__(
        self,
        draw: Draw,
        lengths: Mapping[str, int],
        *,
        one_each: bool,
        pool: pd.DataFrame,
        spread: str | None,
    ) -> None:
        self._draw = draw
        self._lengths = lengths
        self._one_each = one_each
        self._pool = pool.set_index("nonword")
        self._spread = spread
        self._spares_by_length: dict[int, list[tuple[str, str]]] = defaultdict(list)
        self._n_drawn = 0

    def replace(self, items: list[str], struck: Collection[str]) -> tuple[list[str], list[str]]:
        """The items, with replacements in the places of the struck ones, and notes on them."""
        taken, items = self._draw.taken, list(items)
        places = {item: place for place, item in enumerate(items)}
        for unused in taken.items.keys() - places.keys():
            taken.remove(unused)

        def another(item: str, source: str) -> str:
            place = places.pop(item)
            items[place] = ""
            for nonword, its_source in self._candidates(item, source):
                if not taken.refuses(nonword, its_source):
                    taken.add(nonword, its_source)
                    items[place], places[nonword] = nonword, place
                    break
            return items[place]

        notes = taken.replace(struck, another)
        return [item for item in items if item], notes

    def _candidates(self, item: str, source: str) -> Iterator[tuple[str, str]]:
        """Nonwords with their sources, the most suitable first."""
        length = self._lengths[source]
        if self._spread:
            yield from self._nearest_in_pool(item, length, self._spread)
            return
        spares = [] if self._one_each else self._spares_by_length[length]
        while True:
            if not spares:
                spares += self._draw_spares(source)
            if not spares:
                return
            yield spares.pop()

    def _nearest_in_pool(self, item: str, length: int, measure: str) -> Iterator[tuple[str, str]]:
        pool = self._pool[self._pool["length"] == length]
        gaps = pool[[measure, "old20"]] - pool.loc[item, [measure, "old20"]]
        steps = np.array([SPAN_STEP * np.ptp(pool[measure]) or 1, OLD20_STEP])
        costs = ((gaps / steps) ** 2).sum(axis=1)
        nearest = pool.iloc[np.argsort(costs.to_numpy())]
        return zip(nearest.index, nearest["source"], strict=True)

    def _draw_spares(self, source: str) -> list[tuple[str, str]]:
        if self._one_each:
            spares = self._draw.each([source])
        else:
            length = self._lengths[source]
            sources = [word for word in self._lengths if self._lengths[word] == length]
            # Each batch doubles what was drawn, so that a long list takes few.
            spares = self._draw.sample(sources, max(_SMALLEST_BATCH, self._n_drawn))
            self._n_drawn += len(spares)
        for nonword, _ in spares:
            self._draw.taken.remove(nonword)
        return spares
