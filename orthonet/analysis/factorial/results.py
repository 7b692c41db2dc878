"""The mixed model of an experiment, and every table that follows from it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from orthonet.analysis.exclusion_table import exclusion_table
from orthonet.analysis.factorial.anovas import anova_table
from orthonet.analysis.factorial.contrasts import Contrast, contrast_table, pairwise
from orthonet.analysis.factorial.data import Data
from orthonet.analysis.factorial.design import Design
from orthonet.analysis.factorial.expressions import Inverse
from orthonet.analysis.factorial.formula import INTERCEPT
from orthonet.analysis.factorial.random_effects import RandomBlock
from orthonet.stats.cells import cell_means
from orthonet.stats.mixed import MixedModel
from orthonet.tables.carrying import carry
from orthonet.tables.writing import to_records

_TABLES = ("coefficients", "tests", "contrasts", "random", "cells", "anovas", "exclusions")


@dataclass(frozen=True, eq=False)
class Analysis:
    """The result of ``analyse``.

    Its tables are DataFrames. Those of a logistic model have z and chi-squared where a linear one
    has t and F.

    Attributes
    ----------
    formula : str
        The model that was fitted, in lme4's notation.
    family : {"gaussian", "binomial"}
        Whether it is linear or logistic.
    trials : int
        The number of trials analysed.
    warnings : tuple of Note
        What is wrong with the fit, and what to do.
    notes : tuple of Note
        What was read, and how.
    data : Data
        The trials analysed.
    design : Design
        The formula's variables, and the columns that its terms stand for.
    blocks : list of RandomBlock
        The columns of the random effects.
    fit : MixedModel
        The fitted model. Its ``effect`` and ``test`` take contrasts of your own.
    outcome : numpy.ndarray
        The response as the model has it, such as its logarithm.
    inverse : callable or None
        Turns the model's predictions back into the response's unit, if anything can.
    """

    formula: str
    family: str
    trials: int
    warnings: tuple[str, ...]
    notes: tuple[str, ...] = field(repr=False)
    data: Data = field(repr=False)
    design: Design = field(repr=False)
    blocks: list[RandomBlock] = field(repr=False)
    fit: MixedModel = field(repr=False)
    outcome: np.ndarray = field(repr=False)
    inverse: Inverse | None = field(repr=False)

    @property
    def singular(self) -> bool:
        """Whether a random effect has an SD of 0, or some determine one another."""
        return self.fit.singular

    @property
    def converged(self) -> bool:
        """Whether the fit ended at an optimum. If not, do not report its numbers."""
        return self.fit.converged

    @property
    def logistic(self) -> bool:
        """Whether the family is binomial."""
        return self.family == "binomial"

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """The fixed effects, with the intercept first."""
        return self.fit.table()

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Each term as a whole, given all the others (type III)."""
        columns, rows = self.design.fixed_columns, []
        for term in self.design.formula.fixed:
            if term != INTERCEPT:
                of_term = [column.term == term for column in columns]
                name = ":".join(variable.label for variable in term)
                rows.append((name, *self.fit.test(np.eye(len(columns))[of_term])))
        statistic = "chisq" if self.logistic else "F"
        table = pd.DataFrame(rows, columns=["term", statistic, "df1", "df2", "p"])
        return table.astype({"df2": float})

    @cached_property
    def comparisons(self) -> list[Contrast]:
        """Which levels each row of ``contrasts`` compares."""
        return pairwise(self.design)

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        """Pairwise contrasts and simple effects: the second level less the first.

        The means are the model's, over the other factors' levels alike and with each covariate at
        its mean. They and their ``difference`` are in the response's own unit.
        """
        return contrast_table(self.comparisons, self.design, self.fit, self.inverse)

    @cached_property
    def random(self) -> pd.DataFrame:
        """Each random effect's SD, and its correlations with those above it."""
        rows = []
        for covariance in self.fit.random:
            for place, name in enumerate(covariance.effects):
                row = {"group": covariance.group, "term": name, "sd": covariance.sds[place]}
                for number, r in enumerate(covariance.correlations[place, :place], 1):
                    row[f"r{number}"] = r
                rows.append(row)
        if self.fit.residual_sd is not None:
            rows.append({"group": "Residual", "term": "", "sd": self.fit.residual_sd})
        return pd.DataFrame(rows)

    @cached_property
    def means(self) -> pd.DataFrame:
        """Each cell's mean of participants' means in the response's own unit, indexed by levels."""
        if self.design.factors.columns.empty:
            return pd.DataFrame()
        values = self.outcome if self.logistic else self.data.response
        return cell_means(values, self.design.factors, self.data.participants)

    @property
    def cells(self) -> pd.DataFrame:
        """``means``, with the factors' levels as its last columns."""
        levels = self.means.index.to_frame(index=False).astype(str)
        return carry(self.means.reset_index(drop=True), levels[: len(self.means)])

    @property
    def anovas(self) -> pd.DataFrame:
        """F1 by participants, F2 by items and min F′, for each term that has only factors."""
        return self._anovas[0]

    @property
    def anova_notes(self) -> list[str]:
        """Who was left out of ``anovas``, and why F1 or F2 is missing."""
        return self._anovas[1]

    @property
    def exclusions(self) -> pd.DataFrame:
        """Each rule of exclusion in order, with the trials that it left out and that remained."""
        return exclusion_table(self.data.exclusions, self.trials)

    @property
    def drop_log(self) -> pd.DataFrame:
        """Every row that was read, with its role and the reason if it was left out."""
        return self.data.drop_log

    def to_dict(self) -> dict[str, Any]:
        """The whole result, as plain values for JSON."""
        factors = self.design.variables.select_dtypes("category")
        return {
            "formula": self.formula,
            "family": self.family,
            "trials": self.trials,
            "participants": len(set(self.data.participants)),
            "items": len(set(self.data.items)),
            "simulated": self.data.simulated,
            "levels": {name: list(factors[name].cat.categories) for name in factors},
            "converged": self.converged,
            "singular": self.singular,
            "warnings": list(self.warnings),
            **{name: to_records(getattr(self, name)) for name in _TABLES},
            "excluded": to_records(self.data.excluded),
        }

    @cached_property
    def _anovas(self) -> tuple[pd.DataFrame, list[str]]:
        return anova_table(self.design, self.data, self.outcome)
