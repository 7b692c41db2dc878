"""Power as a function of a study's size."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from orthonet.analysis.power.chance import VarianceDraws
from orthonet.analysis.power.layout import Layout
from orthonet.analysis.power.precision import precision, true_model
from orthonet.stats.planted import Effects, FactorTerm
from orthonet.stats.population import Population

MAX_PARTICIPANTS = 100_000
TARGETS = {"n_80": 0.8, "n_90": 0.9}


class Curves:
    """Each term's power in one population."""

    def __init__(self, layout: Layout, population: Population, effects: Effects) -> None:
        self.layout, self.population, self.effects = layout, population, effects
        self._truth = true_model(layout, population, effects)
        self._indices = {term: layout.column_indices(term) for term in effects}
        self.power = cache(self._power)

    def _power(self, participants: int, items: int) -> dict[FactorTerm, float]:
        size = precision(self.layout, self._truth, participants, items)
        studies = VarianceDraws(self._truth, size)
        return {term: studies.power(indices) for term, indices in self._indices.items()}

    @property
    def slope_names(self) -> list[str]:
        """Those of the slopes' SDs that the design uses."""
        slopes = [(unit, term) for unit, terms in self.layout.slopes.items() for term in terms]
        return list(dict.fromkeys(self.population.slope_name(*slope) for slope in slopes))

    def with_sds(self, sds: Mapping[str, float]) -> "Curves":
        population = replace(self.population, sds={**self.population.sds, **sds})
        return Curves(self.layout, population, self.effects)

    def ceiling(self, term: FactorTerm, items: int) -> float:
        """The most that any number of participants gives with these items."""
        return self.power(MAX_PARTICIPANTS, items)[term]

    def smallest_sample(self, term: FactorTerm, items: int, target: float) -> int | None:
        """The fewest participants who fill the lists equally and reach the target, if any do."""
        if self.ceiling(term, items) < target:
            return None
        step = self.layout.step
        samples = range(self.layout.fewest_participants, MAX_PARTICIPANTS + step, step)

        def power_of(sample: int) -> float:
            return self.power(sample, items)[term]

        # Most answers are small, so the search widens from the start.
        end = 1
        while end < len(samples) and power_of(samples[end - 1]) < target:
            end *= 2
        last = min(end, len(samples)) - 1
        return samples[bisect_left(samples, target, end // 2, last, key=power_of)]
