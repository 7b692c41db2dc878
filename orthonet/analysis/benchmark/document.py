"""A benchmark as a page: who leads each study, the figure and the tables."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from orthonet.analysis.benchmark.baselines import BASELINE, ORDERS
from orthonet.analysis.benchmark.results import Benchmark
from orthonet.core.document import Bullets, Document, Finding, Plot, Section, Table
from orthonet.core.wording import in_words
from orthonet.measures.provenance import definitions
from orthonet.measures.registry import MEASURES, title
from orthonet.report import apa, figures, methods

TABLES, PLOTS = ("benchmark", "strongest", "differences", "items"), ("benchmark",)
_R = "Pearson's r with item means, and its 95% interval."
_DIFFERENCES = (
    "Each study's strongest measure's |r| less each other's, with Zou's 95% interval and "
    "Williams's t. No p is corrected for the number of comparisons."
)
_TITLES = {name: title(name, first=True) for name in MEASURES} | {
    f"{kind}_{order}gram": f"{order}-gram of {words}"
    for kind, words in (("corpus", "the corpus"), ("common", "common words"))
    for order in ORDERS
}
# With an r or an interval below this, the axis runs to -1, so that the negative ceiling shows.
_STRONGLY_NEGATIVE = -0.4
_CELLS = {"measure": _TITLES, "other_measure": _TITLES}


def describe(found: Benchmark) -> Document:
    table = found.table
    caption = f"{_R} A dashed line is the ceiling of |r|, and the baselines are grey."
    agreement = Section(
        "Agreement with people",
        [
            *map(Finding, _leaders(found)),
            Plot("benchmark", lambda: _figure(table), caption),
            Table(
                "benchmark",
                table,
                _R,
                len(table),
                2,
                headings={"partial": "Partialled out"},
                cells=_CELLS,
                bounded=("r", "low", "high", "ceiling"),
            ),
        ],
    )
    every, names = found.differences, ["model", "measure"]
    strongest = every.groupby("study")[names].transform("first")
    best = every[(every[names] == strongest).all(axis=1)]
    paired = Section(
        "Paired differences",
        [
            Table(
                "strongest",
                best,
                _DIFFERENCES,
                len(best),
                2,
                headings={"difference": "Δr"},
                cells=_CELLS,
                bounded=("difference", "low", "high"),
            ),
            Table("differences", every, "The same for every two measures.", rows=0),
        ],
    )

    def appendix() -> list[Section]:
        items = Table("items", _items(found), "Each item's mean response and scores.", rows=0)
        notes = Section("Items and notes", [items, Bullets(found.notes)])
        return [methods.section(_methods(found)), notes]

    return Document("Benchmark", [agreement, paired], appendix, found.to_dict)


def _label(model: str, measure: str) -> str:
    return measure if model == BASELINE else f"{measure} ({model})"


def _partialled(controls: str) -> str:
    return f", with {controls} partialled out" if controls else ""


def _leaders(found: Benchmark) -> Iterator[str]:
    for study, rows in found.table.dropna(subset=["r", "low"]).groupby("study", sort=False):
        best = rows.iloc[int(rows["r"].abs().argmax())]
        partial = _partialled(best["partial"])
        name = best["measure"]
        model = BASELINE if name in MEASURES and not MEASURES[name].of_model else best["model"]
        yield (
            f"{study}: the strongest is {_label(model, name)}, "
            f"r = {apa.estimate(best['r'], best['low'], best['high'])}{partial}."
        )


def _methods(found: Benchmark) -> list[str]:
    sentences = []
    for name, study in found.studies.items():
        given = _partialled(in_words(list(map(title, study.controls.columns))))
        sentences.append(f"The study {name} had {len(study.response):,} items{given}.")
        if study.exclusions:
            sentences.append(methods.exclusions(*study.exclusions))
    return [
        "Each measure was correlated with the items' mean responses.",
        *sentences,
        *definitions([name for name in found.table["measure"] if name in MEASURES]),
        *found.model_sentences,
        "The baselines were letter n-grams with Witten-Bell smoothing.",
        "Correlations were compared with the interval of Zou (2007) and Williams's t.",
        methods.versions(["torch", "numpy", "scipy", "pandas"]),
    ]


def _items(found: Benchmark) -> pd.DataFrame:
    parts = []
    for name, study in found.studies.items():
        columns = {"study": name, "item": study.response.index, "response": study.response}
        columns |= {f"partial: {control}": study.controls[control] for control in study.controls}
        columns |= {_label(*column): study.scores[column] for column in study.columns}
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)


def _figure(table: pd.DataFrame) -> Figure:
    studies = table.groupby("study", sort=False)
    first = next(iter(studies))[1]
    models = [model for model in first["model"].unique() if model != BASELINE]
    shown = first["model"] if len(models) > 1 else [BASELINE] * len(first)
    labels = list(map(_label, shown, first["measure"].replace(_TITLES)))
    *bright, grey = figures.COLOURS
    colours = [
        bright[models.index(model) % len(bright)] if model in models else grey
        for model in first["model"]
    ]
    width = 0.6 + 0.08 * max(map(len, labels)) + 2.3 * max(len(studies), 1.6)
    figure, panels = figures.panels(len(studies), size=(width, 1.3 + 0.26 * len(labels)))
    places = range(len(labels))
    least = min(0.0, table["r"].min(), table["low"].min())
    if least < _STRONGLY_NEGATIVE:
        least = -1.0
    for axes, (name, rows) in zip(panels, studies, strict=True):
        axes.axvline(0, color="0.85", linewidth=0.8, zorder=0)
        for ceiling in rows["ceiling"].iloc[0] * np.array([1, -1]):
            axes.axvline(ceiling, color="black", linestyle="--", linewidth=0.8)
        axes.hlines(places, rows["low"], rows["high"], colors=colours)
        axes.scatter(rows["r"], places, c=colours, s=18, zorder=3)
        axes.set_yticks(places, labels if axes is panels[0] else [""] * len(labels))
        axes.set(xlim=(least - 0.04, 1.02), ylim=(len(labels) - 0.5, -0.5))
        axes.set_xlabel("Partial correlation" if rows["partial"].iloc[0] else "Correlation")
        axes.set_title(f"{name}\n{rows['items'].iloc[0]:,} items", fontsize=10)
    return figure
