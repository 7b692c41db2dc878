"""Each measure's agreement with each study, and the differences between measures."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from orthonet.analysis.benchmark.study import BenchmarkStudy
from orthonet.stats.estimates import Undefined, correlation, residuals
from orthonet.stats.regression import compare_correlations
from orthonet.stats.reliability import SplitHalf, split_half
from orthonet.tables.writing import to_records

COLUMNS = ["study", "model", "measure", "r", "low", "high", "ceiling", "items", "partial"]
PAIR = ["study", "model", "measure", "other_model", "other_measure"]
DIFFERENCE = ["difference", "low", "high", "t", "df", "p"]


@dataclass(frozen=True, eq=False)
class Scored:
    """A study's items, a row each.

    Attributes
    ----------
    response : pandas.Series
        The mean response, negated if the study is reversed.
    scores : pandas.DataFrame
        A column for each model and measure.
    controls : pandas.DataFrame
        A column for each thing that is partialled out.
    exclusions : tuple or None
        The trials left out in reading, by reason, and how many that left.
    """

    response: pd.Series = field(repr=False)
    scores: pd.DataFrame = field(repr=False)
    controls: pd.DataFrame = field(repr=False)
    exclusions: tuple[dict[str, int], int] | None = None

    @property
    def columns(self) -> list[tuple[str, str]]:
        """The model and the measure of each column of ``scores``."""
        return [(column[0], column[1]) for column in self.scores.columns]


@dataclass(frozen=True, eq=False)
class Benchmark:
    """The result of ``benchmark``.

    Attributes
    ----------
    table : pandas.DataFrame
        A row for each study, model and measure: ``r``, its 95% interval and the ``ceiling``.
    studies : dict of str to Scored
        Each study's items, with their responses and scores.
    notes : tuple of Note
        What was read, scored and left out.
    model_hashes : dict of str to str
        The hash of each model's weights.
    model_sentences : tuple of str
        Each model, the language and the word lists, described for a methods section.
    """

    table: pd.DataFrame
    studies: dict[str, Scored] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    model_hashes: dict[str, str]
    model_sentences: tuple[str, ...] = field(default=(), repr=False)

    @cached_property
    def differences(self) -> pd.DataFrame:
        """For every two rows of a study, the stronger one's |r| less the other's. A measure that
        is the same for two models, such as OLD20, is not compared with itself."""
        rows = []
        for name, found in self.table.dropna(subset="r").groupby("study", sort=False):
            study = self.studies[str(name)]
            ranked = found.sort_values("r", key=abs, ascending=False, kind="stable")
            upright = {
                (model, measure): np.copysign(1, r) * study.scores[model, measure].to_numpy()
                for model, measure, r in ranked[["model", "measure", "r"]].to_numpy()
            }
            for one, other in combinations(upright, 2):
                if one[1] == other[1] and np.array_equal(upright[one], upright[other]):
                    continue
                pair = dict(zip(PAIR, (name, *one, *other), strict=True))
                rows.append(pair | _difference(study, upright[one], upright[other]))
        table = pd.DataFrame(rows, columns=PAIR + DIFFERENCE)
        return table.astype(dict.fromkeys(DIFFERENCE, float) | {"df": "Int64"})

    def to_dict(self) -> dict[str, Any]:
        """The whole result, as plain values for JSON."""
        return {
            "results": to_records(self.table),
            "differences": to_records(self.differences),
            "model_hashes": self.model_hashes,
        }


def _difference(study: Scored, one: np.ndarray, other: np.ndarray) -> dict[str, Any]:
    try:
        return asdict(
            compare_correlations(study.response.to_numpy(), one, other, controls=study.controls)
        )
    except Undefined:
        return {}


def agreement(name: str, study: Scored, ceiling: float | None, notes: list[str]) -> pd.DataFrame:
    """A study's rows of the table. One whose correlation is undefined is left empty."""
    rows, partial = [], ", ".join(study.controls.columns)
    for model, measure in study.columns:
        row = {"study": name, "model": model, "measure": measure, "ceiling": ceiling}
        try:
            values = study.scores[model, measure]
            row |= asdict(correlation(values, study.response, controls=study.controls))
        except Undefined as error:
            beyond = " Partialling out may leave nothing." if partial else ""
            notes.append(f"No r for {measure} of {model}. {error}{beyond}")
        rows.append(row | {"items": len(study.response), "partial": partial})
    numbers = ("r", "low", "high", "ceiling")
    return pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(numbers, float))


def halves_of(study: BenchmarkStudy, seed: int, notes: list[str]) -> SplitHalf | None:
    try:
        if not study.item_means:
            return split_half(study.trials, seed=seed)
        notes.append("No ceiling, since these are item means.")
    except Undefined as error:
        notes.append(f"No ceiling. {error}")
    return None


def ceiling_of(study: Scored, halves: SplitHalf, notes: list[str]) -> float | None:
    """The r of a perfect predictor: the root of the reliability of what the controls leave.

    Controls take away true variance and leave the noise, which so becomes a greater share.
    """
    response = study.response.to_numpy()
    unexplained = residuals(response, study.controls)[0].var()
    noise = (1 - halves.reliability) * response.var()
    if unexplained > noise:
        return float(np.sqrt(1 - noise / unexplained))
    notes.append("No ceiling, since what is partialled out leaves nothing but noise.")
    return None
