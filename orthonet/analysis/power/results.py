"""The power of a planned study, and the samples that it needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from orthonet.analysis.power import sentences
from orthonet.analysis.power.curves import TARGETS, Curves
from orthonet.stats.planted import FactorTerm
from orthonet.stats.population import OF, default_population
from orthonet.stats.slopes import UNITS

# Unasked, a curve has about this many points. It ends here if no sample reaches a target.
_POINTS, _LONGEST = 12, 200


@dataclass(frozen=True, eq=False)
class Power:
    """The result of ``power``.

    Attributes
    ----------
    notes : tuple of Note
        What was read and assumed.
    curves : Curves
        The design, the effects and the population.
    participants, items : sequence of int
        The sizes that were asked for.
    """

    notes: tuple[str, ...] = field(repr=False)
    curves: Curves = field(repr=False)
    participants: Sequence[int]
    items: Sequence[int]

    @cached_property
    def table(self) -> pd.DataFrame:
        """The ``power`` of each ``term`` for each number of ``participants`` and ``items``."""
        return self.at(self.participants or self.balanced_samples, self.items)

    def at(self, participants: Sequence[int], items: Sequence[int]) -> pd.DataFrame:
        """``table`` for other sizes."""
        rows = [
            (":".join(term), sample, count, round(self.curves.power(sample, count)[term], 3))
            for term in self.curves.effects
            for count in items
            for sample in participants
        ]
        return pd.DataFrame(rows, columns=["term", "participants", "items", "power"])

    @cached_property
    def samples(self) -> pd.DataFrame:
        """The smallest balanced samples that reach 80% and 90%, as ``n_80`` and ``n_90``.

        They are missing where no sample will. ``ceiling`` is the most power that any gives.
        """
        return _sample_table(
            [
                _samples(self.curves, term, count)
                for term in self.curves.effects
                for count in self.items
            ]
        )

    @cached_property
    def balanced_samples(self) -> list[int]:
        """Evenly spaced ones up to the largest in ``samples``, and those in it."""
        layout = self.curves.layout
        needed = [int(n) for name in TARGETS for n in self.samples[name].dropna()]
        has_gaps = len(needed) < len(TARGETS) * len(self.samples)
        largest = max([*needed, _LONGEST if has_gaps else 2 * layout.fewest_participants])
        spacing = layout.step * int(np.ceil(largest / _POINTS / layout.step))
        spaced = range(spacing, largest + spacing, spacing)
        return sorted({*needed, *(n for n in spaced if n >= layout.fewest_participants)})

    @property
    def sds(self) -> pd.DataFrame:
        """Each SD that the design has, in the response's unit, and its ``source``."""
        population = self.curves.population
        names = [name for name in (*UNITS, "residual") if name in population.sds]
        names += self.curves.slope_names
        rows = [(name, population.sds[name], population.sources[name]) for name in names]
        return pd.DataFrame(rows, columns=["name", "sd", "source"])

    @cached_property
    def sensitivity(self) -> pd.DataFrame:
        """``samples`` for the first number of items, with no slopes and with twice their SDs.

        An SD of 0 cannot be doubled, so the default stands for its double.
        """
        population = self.curves.population
        assumed = {name: population.sds[name] for name in self.curves.slope_names}
        if not assumed:
            return pd.DataFrame()
        points = 7 if population.points is None else len(population.points)
        defaults = default_population(population.response, points).sds
        larger = {name: 2 * sd or defaults[name.partition(OF)[0]] for name, sd in assumed.items()}
        cases = {
            "none": self.curves.with_sds(dict.fromkeys(assumed, 0.0)),
            "as assumed": self.curves,
            "doubled": self.curves.with_sds(larger),
        }
        rows = [
            {"slopes": case} | _samples(curves, term, self.items[0])
            for term in self.curves.effects
            for case, curves in cases.items()
        ]
        return _sample_table(rows)

    @property
    def paragraph(self) -> str:
        """The method and its result, for a preregistration."""
        return " ".join(sentences.paragraph(self.curves, self.samples, self.sds))


def _samples(curves: Curves, term: FactorTerm, items: int) -> dict[str, object]:
    smallest = {name: curves.smallest_sample(term, items, power) for name, power in TARGETS.items()}
    return {
        "term": ":".join(term),
        "items": items,
        **smallest,
        "ceiling": curves.ceiling(term, items),
    }


def _sample_table(rows: list[dict[str, object]]) -> pd.DataFrame:
    return pd.DataFrame(rows).astype(dict.fromkeys(TARGETS, "Int64"))
