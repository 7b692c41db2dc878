"""An experiment's analysis, section by section."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from orthonet.analysis.exclusion_table import exclusion_block
from orthonet.analysis.factorial import figures, sentences
from orthonet.analysis.factorial.results import Analysis
from orthonet.analysis.factorial.script import for_r
from orthonet.analysis.factorial.simplest import RULE
from orthonet.analysis.share_blocks import share_blocks
from orthonet.core.document import Block, Bullets, Code, Document, Finding, Plot, Section, Table
from orthonet.report import methods

# What a report may hold, which must be known before there is one.
TABLES = (
    "exclusions", "excluded", "cell_means", "shares", "predicted_shares",
    "coefficients", "thresholds", "tests",
    "by_lexicality", "random_effects", "simplest_coefficients", "simplest_random_effects",
    "contrasts", "interactions", "planned", "anovas", "trials", "drop_log",
)  # fmt: skip
PLOTS, SCRIPT = ("interaction", "rating_shares", "residuals"), "analysis.R"
# No table of an analysis is cut short on the page, unless it has more rows than this.
_ALL = 500
_MODELS = {"gaussian": "Linear", "binomial": "Logistic", "ordinal": "Cumulative logit"}


def describe(analysis: Analysis) -> Document:
    sections = [
        Section("", [Finding(sentences.finding(analysis)), *analysis.warnings]),
        Section("Exclusions", _exclusions(analysis)),
        Section("Cell means", _means(analysis)),
        Section("Predicted share of each rating", _shares(analysis)),
        Section("Mixed model", _model(analysis)),
        Section("The simplest model that fits as well", _simplest(analysis)),
        Section("Planned contrasts", _sums(analysis, "planned", analysis.planned)),
        Section("Contrasts and simple effects", _contrasts(analysis)),
        Section(
            "Differences of differences", _sums(analysis, "interactions", analysis.interactions)
        ),
        Section("By participants and by items", _anovas(analysis)),
    ]
    title = f"Analysis of {sentences.response(analysis)}"
    return Document(title, sections, partial(_appendix, analysis), analysis.to_dict)


def _table(name: str, frame: pd.DataFrame, caption: str, digits: int = 3, **details: Any) -> Table:
    """Less the columns that say nothing, such as a logistic model's degrees of freedom."""
    empty = [column for column in frame if frame[column].isna().all()]
    if "at" in frame and not frame["at"].any():
        empty.append("at")
    if "p_holm" in frame and frame["p"].equals(frame["p_holm"]):
        empty.append("p_holm")
    details.setdefault("layout", True)
    return Table(name, frame.drop(columns=empty), caption, _ALL, digits, **details)


def _scale(analysis: Analysis) -> str:
    return str(analysis.design.formula.response) if analysis.linear else "log odds"


def _model_decimals(analysis: Analysis) -> int:
    """Decimals that suit the model's scale."""
    return int(np.clip(3 - np.log10(analysis.outcome.std()), 1, 6)) if analysis.linear else 3


def _decimals(analysis: Analysis) -> int:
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
    table, numbers = analysis.cells, list(analysis.means)
    factors = list(table.columns[len(numbers) :])
    headings = {"mean": "M, model", "observed": "M, observed", "low": "Lower", "high": "Upper"}
    if len(factors) > 1:
        numbers = [name for name in numbers if name not in ("low", "high")]
    for name in analysis.design.factors:
        headings |= {f"low_{name}": f"Lower, {name}", f"high_{name}": f"Upper, {name}"}
    headings |= {name: sentences.worded(name) for name in factors}
    caption = (
        f"{sentences.response(analysis, first=True)} by the model, and the observed means of "
        "participants' means."
    )
    shown = table[[*factors, *numbers]]
    blocks: list[Block] = [
        Table(
            "cell_means", shown, caption, _ALL, _decimals(analysis), layout=True, headings=headings
        ),
        sentences.intervals(analysis),
    ]
    if figures.panel_count(analysis) <= figures.MOST_PANELS:
        draw = partial(figures.interaction, analysis)
        blocks.insert(0, Plot("interaction", draw, f"{caption} {sentences.intervals(analysis)}"))
    return blocks


def _shares(analysis: Analysis) -> list[Block]:
    if analysis.shares.empty:
        return []
    grouped_by = ", ".join(analysis.shares_grouped_by) or "trials"
    return share_blocks(analysis.shares, sentences.worded(grouped_by))


def _model(analysis: Analysis) -> list[Block]:
    blocks: list[Block] = [f"{_MODELS[analysis.family]} model: {analysis.formula}"]
    blocks += [*sentences.coding(analysis), *_coefficients(analysis, "coefficients")]
    if analysis.fit.thresholds:
        caption = "The thresholds between ratings, in log odds."
        blocks.append(_table("thresholds", analysis.thresholds.drop(columns=["z", "p"]), caption))
    headings = {} if analysis.linear else {"chisq": "χ²", "df1": "df"}
    if len(analysis.tests):
        caption = "Each term as a whole (type III), with any covariates at their means."
        # The text has these tests in its first sentence.
        blocks.append(_table("tests", analysis.tests, caption, layout=False, headings=headings))
    if len(apart := analysis.by_lexicality):
        caption = f"The effects for each kind of item, in {_scale(analysis)}."
        headings = headings | {"level": sentences.worded(str(analysis.data.lexicality))}
        blocks.append(
            _table("by_lexicality", apart, caption, _model_decimals(analysis), headings=headings)
        )
    return [*blocks, _random_effects(analysis, "random_effects")]


def _simplest(analysis: Analysis) -> list[Block]:
    if (simpler := analysis.simplest) is None:
        return []
    return [
        RULE,
        simpler.formula,
        sentences.effects(simpler, "Its effects were"),
        *simpler.warnings,
        *_coefficients(simpler, "simplest_coefficients"),
        _random_effects(simpler, "simplest_random_effects"),
    ]


def _coefficients(analysis: Analysis, name: str) -> list[Block]:
    table = analysis.coefficients
    if table.empty:
        return []
    caption = f"Fixed effects, in {_scale(analysis)}."
    blocks: list[Block] = [_table(name, table, caption, _model_decimals(analysis))]
    if "at" in table:
        blocks.append(
            "A coefficient at a covariate's 0 is no main effect. The tests of whole terms and the "
            "contrasts are at its mean."
        )
    return blocks


def _random_effects(analysis: Analysis, name: str) -> Table:
    correlations = {column: f"r with effect {column[1:]}" for column in analysis.random.columns[3:]}
    decimals = _model_decimals(analysis)
    return _table(
        name,
        analysis.random,
        "Random effects.",
        decimals,
        headings=correlations,
        bounded=correlations,
    )


def _contrasts(analysis: Analysis) -> list[Block]:
    if not analysis.comparisons:
        return []
    table = analysis.contrasts.drop(columns=["low", "high"])
    if analysis.inverse is not None:
        table = table.drop(columns=["estimate", "se"])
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
    return [_table("contrasts", table, caption, _decimals(analysis), headings=headings)]


def _sums(analysis: Analysis, name: str, table: pd.DataFrame) -> list[Block]:
    """A table of weighted sums of means."""
    if table.empty:
        return []
    caption = f"The estimates are in {_scale(analysis)}."
    if np.allclose(table["difference"], table["estimate"]):
        table = table.drop(columns="difference")
    elif analysis.inverse is not None:
        caption += f" The differences are in {sentences.response(analysis)}."
    return [_table(name, table, caption, _model_decimals(analysis))]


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


def _residuals(analysis: Analysis) -> list[Block]:
    """An ordinal model is checked by its shares instead."""
    if analysis.linear:
        caption = "Residuals should be evenly spread (left), and lie along the line (right)."
    elif analysis.logistic:
        caption = "Mean residuals of trials with a like fit. About 95% should lie in the grey band."
    else:
        return []
    return [Plot("residuals", partial(figures.residuals, analysis), caption)]


def _appendix(analysis: Analysis) -> list[Section]:
    trials, script = for_r(analysis)
    records = [
        Table("trials", trials, "Every trial analysed:", rows=0),
        Table("drop_log", analysis.drop_log, "Every row read, and why any was left out:", rows=0),
    ]
    return [
        Section("Residuals", _residuals(analysis)),
        methods.section(sentences.methods(analysis)),
        Section("What was read", [Bullets(analysis.notes), *records]),
        Section(
            "In R",
            [
                "This script repeats the model and its main tests from trials.csv.",
                Code(script, SCRIPT),
            ],
        ),
    ]
