"""The tables of the fixed effects, term by term."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from orthonet.analysis.factorial.design import Design
from orthonet.analysis.factorial.formula import INTERCEPT, Term, term_label
from orthonet.analysis.factorial.grid import Grid
from orthonet.stats.mixed import MixedModel


def coefficient_table(design: Design, fit: MixedModel) -> pd.DataFrame:
    places = [_where_zero(design, column.term) for column in design.fixed_columns]
    return fit.table().assign(at=places) if any(places) else fit.table()


def test_table(grid: Grid, fit: MixedModel) -> pd.DataFrame:
    terms = grid.design.formula.effects
    tests = _tests([grid.hypothesis(term) for term in terms], fit)
    tests.insert(0, "term", list(map(term_label, terms)))
    return tests


def tests_within(factor: str | None, grid: Grid, fit: MixedModel) -> pd.DataFrame:
    """The terms that interact with a factor, at each of its levels. One of a single effect has its
    ``estimate`` too, on the model's scale."""
    rows, hypotheses = [], []
    levels = list(grid.cells[factor].cat.categories) if factor in grid.cells else []
    for level in levels:
        for term in grid.design.formula.effects:
            rest = tuple(variable for variable in term if variable.label != factor)
            if not rest or rest == term:
                continue
            hypothesis = grid.simple_hypothesis(term, str(factor), level)
            if len(hypothesis):
                estimate = hypothesis[0] @ fit.estimates if len(hypothesis) == 1 else np.nan
                rows.append((level, term_label(rest), estimate))
                hypotheses.append(hypothesis)
    named = pd.DataFrame(rows, columns=["level", "term", "estimate"])
    return pd.concat([named, _tests(hypotheses, fit)], axis=1)


def _tests(hypotheses: Sequence[np.ndarray], fit: MixedModel) -> pd.DataFrame:
    statistic = "F" if fit.family == "gaussian" else "chisq"
    table = pd.DataFrame(map(fit.test, hypotheses), columns=["statistic", "df1", "df2", "p"])
    return table.rename(columns={"statistic": statistic}).astype({"df2": float})


def _where_zero(design: Design, term: Term) -> str:
    """The covariates that interact with a term and are not centred, in the form ``x = 0``."""
    if term == INTERCEPT:
        return ""
    higher = [other for other in design.formula.effects if set(term) < set(other)]
    others = dict.fromkeys(
        variable for other in higher for variable in other if variable not in term
    )
    covariates = [variable for variable in others if not design.levels(variable)]
    return ", ".join(f"{each.label} = 0" for each in covariates if not design.is_centred(each))
