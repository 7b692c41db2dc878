"""The analyses of variance by participants and by items."""

import numpy as np
import pandas as pd

from orthonet.analysis.factorial.data import Data
from orthonet.analysis.factorial.design import Design
from orthonet.core import examples
from orthonet.stats import cells
from orthonet.stats.estimates import Undefined
from orthonet.stats.mixed import Test


def anova_table(design: Design, data: Data, outcome: np.ndarray) -> tuple[pd.DataFrame, list[str]]:
    """F1, F2 and min F′ for each term that has only factors, and notes on what they leave out."""
    terms = design.factor_terms
    if not terms:
        return pd.DataFrame({"term": []}), []
    tests: dict[str, list[Test]] = {}
    notes = []
    analyses = [("F1", "participants", data.participants), ("F2", "items", data.items)]
    for name, noun, units in analyses:
        if len(set(units)) == len(units):
            notes.append(f"There is no {name}, since the {noun} have one trial each.")
            continue
        means = cells.unit_means(outcome, design.factors, units)
        try:
            tests[name] = cells.anova(means, design.factors, terms)
        except Undefined as reason:
            notes.append(f"There is no {name} by {noun}. {reason}")
            continue
        if means.incomplete:
            some = examples(means.incomplete, 10)
            notes.append(f"{name} leaves out {noun} with an empty cell: {some}.")
    if len(tests) == 2:
        tests["min_F"] = list(map(cells.min_f, tests["F1"], tests["F2"]))

    table = pd.DataFrame({"term": [":".join(term) for term in terms] if tests else []})
    for name, by_term in tests.items():
        table["df1"] = [test.df1 for test in by_term]
        table[name] = [test.statistic for test in by_term]
        table[f"df_{name}"] = np.array([test.df2 for test in by_term], dtype=float)
        table[f"p_{name}"] = [test.p for test in by_term]
    return table, notes
