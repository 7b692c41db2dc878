"""The analyses of variance by participants and by items."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from orthonet.analysis.factorial.data import Data
from orthonet.analysis.factorial.design import Design
from orthonet.core import examples
from orthonet.stats import cells
from orthonet.stats.estimates import Undefined
from orthonet.stats.mixed import Test

ANOVA_UNITS = {"F1": "participant", "F2": "item"}


class Factorial(NamedTuple):
    """One ANOVA, of the trials that have the levels of ``place``."""

    place: dict[str, str]
    factors: pd.DataFrame
    terms: list[list[str]]

    @property
    def names(self) -> list[str]:
        place = [f"{name}[{level}]" for name, level in self.place.items()]
        return [":".join([*place, *term]) for term in self.terms]


def factorials(design: Design) -> list[Factorial]:
    """One for the crossed terms, and one for each place that a nested term has."""
    terms_by_place: dict[tuple, dict[tuple[str, ...], None]] = {}
    for column in design.fixed_columns:
        if column.term not in design.factor_terms:
            continue
        nesting = [coding for coding in column.codings if coding.is_indicator]
        compared = [coding for coding in column.codings if not coding.is_indicator]
        if not compared:
            nesting, compared = [], nesting
        place = tuple((coding.label, coding.level) for coding in nesting)
        terms_by_place.setdefault(place, {})[tuple(coding.label for coding in compared)] = None
    return [
        _factorial(design, dict(place), list(map(list, terms)))
        for place, terms in terms_by_place.items()
    ]


def _factorial(design: Design, place: dict[str, str], terms: list[list[str]]) -> Factorial:
    factors = design.factors
    for name, level in place.items():
        factors = factors[factors[name] == level]
    names = list(dict.fromkeys(name for term in terms for name in term))
    present = {name: factors[name].cat.remove_unused_categories() for name in names}
    return Factorial(place, pd.DataFrame(present), terms)


def anova_table(design: Design, data: Data, outcome: np.ndarray) -> tuple[pd.DataFrame, list[str]]:
    """F1, F2 and min F′ for each term that has only factors, and notes on what they leave out."""
    anovas = factorials(design)
    if not anovas:
        return pd.DataFrame({"term": []}), []
    tests: dict[str, list[Test]] = {}
    notes: list[str] = []
    for (name, unit), ids in zip(ANOVA_UNITS.items(), (data.participants, data.items), strict=True):
        if len(set(ids)) == len(ids):
            notes.append(f"There is no {name}, since the {unit}s have one trial each.")
            continue
        try:
            tests[name], incomplete = _by_unit(anovas, outcome, ids)
        except Undefined as reason:
            notes.append(f"There is no {name} by {unit}s. {reason}")
            continue
        if incomplete:
            some = examples(dict.fromkeys(incomplete), 10)
            notes.append(f"{name} leaves out {unit}s with an empty cell: {some}.")
    if len(tests) == 2:
        tests["min_F"] = list(map(cells.min_f, tests["F1"], tests["F2"]))

    terms = [term for anova in anovas for term in anova.names]
    table = pd.DataFrame({"term": terms if tests else []})
    for name, by_term in tests.items():
        table["df1"] = [test.df1 for test in by_term]
        table[name] = [test.statistic for test in by_term]
        table[f"df_{name}"] = np.array([test.df2 for test in by_term], dtype=float)
        table[f"p_{name}"] = [test.p for test in by_term]
    return table, notes


def _by_unit(
    anovas: list[Factorial], outcome: np.ndarray, ids: np.ndarray
) -> tuple[list[Test], list[str]]:
    """Every term's test, and the participants or items that lack a cell."""
    tests, incomplete = [], []
    for _, factors, terms in anovas:
        means = cells.unit_means(outcome[factors.index], factors, ids[factors.index])
        tests += cells.anova(means, factors, terms)
        incomplete += means.incomplete
    return tests, incomplete
