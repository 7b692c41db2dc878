"""An experiment's analysis, section by section."""

from functools import partial

import numpy as np
import pandas as pd

from orthonet.analysis.exclusion_table import exclusion_block
from orthonet.analysis.factorial import figures, sentences
from orthonet.analysis.factorial.results import Analysis
from orthonet.analysis.factorial.script import for_r
from orthonet.core.document import Block, Bullets, Code, Document, Finding, Plot, Section, Table
from orthonet.report import methods

# What a report may hold, which must be known before there is one.
TABLES = (
    "exclusions", "excluded", "cell_means", "coefficients", "tests", "random_effects", "contrasts",
    "anovas", "trials", "drop_log",
)  # fmt: skip
PLOTS, SCRIPT = ("interaction", "residuals"), "analysis.R"
# No table of an analysis is cut short on the page, unless it has more rows than this.
_ALL = 500


def describe(analysis: Analysis) -> Document:
    sections = [
        Section("", [Finding(sentences.finding(analysis)), *analysis.warnings]),
        Section("Exclusions", _exclusions(analysis)),
        Section("Cell means", _means(analysis)),
        Section("Mixed model", _model(analysis)),
        Section("Contrasts and simple effects", _contrasts(analysis)),
        Section("By participants and by items", _anovas(analysis)),
    ]
    title = f"Analysis of {sentences.response(analysis)}"
    return Document(title, sections, partial(_appendix, analysis), analysis.to_dict)


def _places(analysis: Analysis) -> int:
    """Decimals that suit the response's own unit."""
    return int(np.clip(3 - np.floor(np.log10(np.abs(analysis.data.response).mean())), 1, 3))


def _exclusions(analysis: Analysis) -> list[Block]:
    table, excluded = analysis.exclusions, analysis.data.excluded
    if len(table) == 1:
        return ["No trial was excluded."]
    blocks: list[Block] = [exclusion_block(table)]
    if len(excluded):
        caption = "Participants and items excluded for their accuracy."
        blocks.append(
            Table("excluded", excluded, caption, layout=True, digits=2, bounded=["accuracy"])
        )
    return blocks


def _means(analysis: Analysis) -> list[Block]:
    if analysis.means.empty:
        return []
    table, size = analysis.cells, analysis.means.shape[1]
    factors = list(table.columns[size:])
    caption = (
        f"{sentences.response(analysis, first=True)}: means of participants' means, with "
        f"{sentences.intervals(analysis)}."
    )
    blocks: list[Block] = [
        Table(
            "cell_means",
            table[[*factors, *table.columns[:size]]],
            caption,
            _ALL,
            _places(analysis),
            layout=True,
            headings={name: sentences.worded(name) for name in factors},
        )
    ]
    panel_count = len(table[factors[2:]].drop_duplicates()) if len(factors) > 2 else 1
    if panel_count <= figures.MOST_PANELS:
        blocks.insert(0, Plot("interaction", partial(figures.interaction, analysis), caption))
    return blocks


def _model(analysis: Analysis) -> list[Block]:
    def shown(table: pd.DataFrame) -> pd.DataFrame:
        return table.drop(columns=["df", "df2"], errors="ignore") if analysis.logistic else table

    scale = "log odds" if analysis.logistic else str(analysis.design.formula.response)
    digits = 3 if analysis.logistic else int(np.clip(3 - np.log10(analysis.outcome.std()), 1, 6))
    correlations = {name: f"r with effect {name[1:]}" for name in analysis.random.columns[3:]}
    blocks: list[Block] = [
        f"{'Logistic' if analysis.logistic else 'Linear'} model: {analysis.formula}",
        *sentences.coding(analysis),
        Table(
            "coefficients",
            shown(analysis.coefficients),
            f"Fixed effects, in {scale}.",
            _ALL,
            digits,
            layout=True,
        ),
        Table(
            "random_effects",
            analysis.random,
            "Random effects.",
            _ALL,
            digits,
            layout=True,
            headings=correlations,
            bounded=correlations,
        ),
    ]
    if len(analysis.tests):
        headings = {"chisq": "χ²", "df1": "df"} if analysis.logistic else {}
        caption = "Each term as a whole (type III)."
        # With one degree of freedom each, the text has these tests twice already.
        several = bool((analysis.tests["df1"] > 1).any())
        tests = Table(
            "tests", shown(analysis.tests), caption, _ALL, layout=several, headings=headings
        )
        blocks.insert(-1, tests)
    return blocks


def _contrasts(analysis: Analysis) -> list[Block]:
    if not analysis.comparisons:
        return []
    table = analysis.contrasts.drop(columns=["low", "high"]).dropna(axis=1, how="all")
    if analysis.inverse is not None:
        table = table.drop(columns=["estimate", "se"])
    if table["p"].equals(table["p_holm"]):
        table = table.drop(columns="p_holm")
    if not table["at"].any():
        table = table.drop(columns="at")
    caption = (
        f"The second level less the first, in {sentences.response(analysis)}. The means are the "
        "model's, and the tests are on its scale."
    )
    headings = {
        "mean_first": "M, first",
        "mean_second": "M, second",
        "difference_low": "95% CI, lower",
        "difference_high": "95% CI, upper",
    }
    places = _places(analysis)
    return [Table("contrasts", table, caption, _ALL, places, layout=True, headings=headings)]


def _anovas(analysis: Analysis) -> list[Block]:
    if analysis.anovas.empty:
        return [*analysis.anova_notes]
    caption = (
        f"Analyses of variance on mean {analysis.design.formula.response}, by participants (F1) "
        "and by items (F2). They have no covariates, and no correction for sphericity."
    )
    headings = {"min_F": "min F′", "df1": "df"}
    for name in ("F1", "F2", "min_F"):
        headings |= {f"df_{name}": "df, error", f"p_{name}": "p"}
    table = Table("anovas", analysis.anovas, caption, _ALL, layout=True, headings=headings)
    return [table, *analysis.anova_notes]


def _appendix(analysis: Analysis) -> list[Section]:
    caption = (
        "Mean residuals of trials with a like fit. About 95% should lie in the grey band."
        if analysis.logistic
        else "Residuals should be evenly spread (left), and lie along the line (right)."
    )
    trials, script = for_r(analysis)
    records = [
        Table("trials", trials, "Every trial analysed:", rows=0),
        Table("drop_log", analysis.drop_log, "Every row read, and why any was left out:", rows=0),
    ]
    return [
        Section("Residuals", [Plot("residuals", partial(figures.residuals, analysis), caption)]),
        methods.section(sentences.methods(analysis)),
        Section("What was read", [Bullets(analysis.notes), *records]),
        Section(
            "In R", ["This script gives the same numbers from trials.csv.", Code(script, SCRIPT)]
        ),
    ]
