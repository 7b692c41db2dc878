"""A comparison with ratings, section by section."""

from dataclasses import asdict
from functools import partial
from importlib import resources

import numpy as np
import pandas as pd

from orthonet.analysis.compare import figures
from orthonet.analysis.compare import sentences as text
from orthonet.analysis.compare.methods import methods
from orthonet.analysis.compare.results import Agreement, Comparison, term_table
from orthonet.analysis.exclusion_table import exclusion_block
from orthonet.analysis.share_blocks import share_blocks
from orthonet.core.document import Block, Bullets, Code, Document, Finding, Plot, Section, Table
from orthonet.report.methods import section
from orthonet.stats.anova import Anova
from orthonet.stats.rating_models import INTERCEPT_NAME

_WORST, _RATERS_SHOWN = 20, 12
_STATISTICS = {"alpha": "Cronbach's α", "split-half": "Split-half reliability"}
_PAIRS = {"r_first": "r, first", "r_second": "r, second", "difference": "Δr"}
_MEASURES = {
    "r_given_length": "r, length partialled out",
    "advantage": "Δr",
    "advantage_low": "95% CI, lower",
    "advantage_high": "95% CI, upper",
}


def describe(comparison: Comparison) -> Document:
    study = comparison.study
    sections = [
        Section("", [Finding(text.finding(comparison))]),
        Section("Data", text.data(comparison)),
        Section("Exclusions", _exclusions(comparison)),
        Section("Reliability", _reliability(comparison)),
        Section("Item regression", _regression(comparison)),
        Section("ANOVA", _anova(comparison)),
        Section("Mixed model", _mixed(comparison)),
        Section("Beside other measures", _measures(comparison)),
        Section("Models compared", _models(comparison)),
    ]
    title = f"{study.title(study.predictor, first=True)} compared with {text.response(study)}s"
    return Document(title, sections, partial(_appendix, comparison), comparison.to_dict)


def _appendix(comparison: Comparison) -> list[Section]:
    return [
        Section("Worst predictions", _worst(comparison)),
        Section("What was read", _data(comparison)),
        section(methods(comparison)),
        Section("In R", _script()),
    ]


def _exclusions(comparison: Comparison) -> list[Block]:
    study = comparison.study
    return [exclusion_block(comparison.exclusions, study.unit)] if study.exclusions else []


def _regression(comparison: Comparison) -> list[Block]:
    blocks: list[Block] = [*text.regression(comparison)]
    if fit := comparison.regression:
        marks = (
            "Hexagons count items"
            if comparison.items > figures.MOST_POINTS
            else "Each dot is an item"
        )
        caption = f"{marks}. The regression line has its 95% band (the paper's Figure 3)."
        row = asdict(fit) | {"share_of_ceiling": comparison.share_of_ceiling}
        blocks += [
            Plot("by_item", partial(figures.by_item, comparison.study, fit), caption),
            Table("regression", pd.DataFrame([row]), "The regression in full:", rows=0),
        ]
    return blocks


def _anova(comparison: Comparison) -> list[Block]:
    blocks: list[Block] = [*text.anova(comparison)]
    if found := comparison.anova:
        person = comparison.study.person
        caption = f"Means over {person}s, with 95% intervals (the paper's Figure 2)."
        if len(found.means) <= figures.MOST_LINES:
            caption += f" Each grey line is a {person}."
        means = found.means.rename_axis(index="participant", columns="level")
        blocks += [
            Plot("by_rating", partial(figures.by_rating, comparison.study, found), caption),
            Table("anova", _anova_table(found), "The ANOVA."),
            Table("anova_means", _long(means, "mean"), "The means it tests:", rows=0),
        ]
    return blocks


def _titles(comparison: Comparison) -> dict[str, str]:
    study = comparison.study
    names = {"mean_rating": f"Mean {study.noun}", "rating": study.noun.capitalize()}
    names["raters"] = f"{study.person.capitalize()}s"
    return names | {name: study.title(name, first=True) for name in study.measures.columns}


def _long(wide: pd.DataFrame, name: str) -> pd.DataFrame:
    return pd.Series(wide.stack(), name=name).reset_index()


def _anova_table(found: Anova) -> pd.DataFrame:
    rows: list[tuple] = [("level", found.F, found.df1, found.df2, found.p, found.p_permuted)]
    # With two levels, the other two are the same test.
    if found.df1 > 1:
        df1, df2 = found.df1 * found.epsilon, found.df2 * found.epsilon
        rows.append(("level, Greenhouse-Geisser", found.F, df1, df2, found.p_corrected, None))
        if trend := found.trend:
            rows.append(("linear trend", trend.F, trend.df1, trend.df2, trend.p, trend.p_permuted))
    return pd.DataFrame(rows, columns=["effect", "F", "df1", "df2", "p", "p_permuted"])


def _reliability(comparison: Comparison) -> list[Block]:
    blocks: list[Block] = [*text.reliability(comparison)]
    estimates = {"alpha": comparison.alpha} | (comparison.icc or {})
    rows = [{"statistic": name} | asdict(value) for name, value in estimates.items() if value]
    if comparison.split_half:
        rows.append({"statistic": "split-half", "value": comparison.split_half.reliability})
    if rows:
        caption = "With 95% intervals. The ICCs have the names of R's psych::ICC."
        blocks.append(
            Table(
                "reliability",
                pd.DataFrame(rows),
                caption,
                cells={"statistic": _STATISTICS},
                bounded=("value", "low", "high"),
            )
        )
    if comparison.participants:
        raters = comparison.rater_table.sort_values("r_with_others", na_position="first")
        if comparison.anova and comparison.anova.left_out:
            raters["in_anova"] = ~raters["participant"].isin(list(comparison.anova.left_out))
        study = comparison.study
        caption = f"The {study.person}s, those who agree least with the others first."
        headings = {
            "ratings": "Trials",
            "r_with_others": "r with the others",
            "in_anova": "In the ANOVA",
        }
        blocks.append(
            Table(
                "raters",
                raters,
                caption,
                _RATERS_SHOWN,
                digits=2,
                headings=headings,
                bounded=["r_with_others"],
            )
        )
    return blocks


def _mixed(comparison: Comparison) -> list[Block]:
    """The model that suits the responses comes before the linear one."""
    study = comparison.study
    names = {"term": _titles(comparison) | {INTERCEPT_NAME: "Intercept"}}
    blocks: list[Block] = [*text.logit(comparison)]
    for name, model in (("logistic", comparison.logistic), ("ordinal", comparison.ordinal)):
        if model:
            caption = f"Fixed effects of the {name} model, in log odds, with 95% intervals."
            blocks.append(Table(f"{name}_model", term_table(model), caption, cells=names))
    if ordinal := comparison.ordinal:
        thresholds = term_table(ordinal, ordinal.thresholds).drop(columns=["z", "p"])
        blocks.append(Table("thresholds", thresholds, "Its thresholds between ratings:", rows=0))
        blocks.append("The share of each rating that it predicts:")
        blocks += share_blocks(comparison.shares, study.title(study.predictor, first=True))
    blocks += text.mixed(comparison)
    if fit := comparison.mixed:
        caption = "Fixed effects, with 95% intervals and Satterthwaite's degrees of freedom."
        blocks.append(Table("mixed_model", term_table(fit), caption, cells=names))
    return blocks


def _measures(comparison: Comparison) -> list[Block]:
    blocks: list[Block] = [*text.measures(comparison)]
    if rows := [_measure_row(found) for found in comparison.measures if found.correlation]:
        study, table = comparison.study, pd.DataFrame(rows).infer_objects()
        caption = f"Correlations with the mean {study.noun}s."
        if study.trial_level:
            table = table.drop(columns=table.filter(like="advantage").columns)
        else:
            caption += " Δr is how far the predictor's exceeds each in size, with its 95% interval."
        blocks += [
            Plot(
                "by_measure",
                partial(figures.by_measure, study, comparison.measures),
                "Each measure's r, with its 95% interval.",
            ),
            Table(
                "measures",
                table,
                caption,
                digits=2,
                headings=_MEASURES,
                cells={"measure": _titles(comparison)},
                bounded=("r", "low", "high", *_MEASURES),
            ),
        ]
    return blocks


def _measure_row(measure: Agreement) -> dict[str, object]:
    plain, given, against = measure.correlation, measure.given_length, measure.against_predictor
    return {
        "measure": measure.measure,
        **{name: getattr(plain, name) for name in ("r", "low", "high", "p")},
        "r_given_length": given and given.r,
        "advantage": against and against.difference,
        "advantage_low": against and against.low,
        "advantage_high": against and against.high,
    }


def _models(comparison: Comparison) -> list[Block]:
    blocks: list[Block] = [*text.models(comparison)]
    if pairs := comparison.model_pairs:
        rows = [
            {"first": pair.first, "second": pair.second} | asdict(pair.difference) for pair in pairs
        ]
        wide = comparison.study.by_model.rename_axis(index="item", columns="model")
        scores = _long(wide, comparison.study.compared)
        blocks += [
            Table(
                "models",
                pd.DataFrame(rows),
                "The first correlation minus the second.",
                headings=_PAIRS,
                bounded=("r_first", "r_second", "difference", "low", "high"),
            ),
            Table("model_scores", scores, "Each model's score for each item:", rows=0),
        ]
    return blocks


def _worst(comparison: Comparison) -> list[Block]:
    if comparison.regression is None:
        return []
    table = comparison.item_table
    worst = table.loc[table["residual"].abs().nlargest(min(_WORST, len(table) // 2)).index]
    columns = ["item", comparison.study.predictor, "mean_rating", "fitted", "residual"]
    caption = "The items farthest from the line. A positive residual is a mean above it."
    return [Table("worst_items", worst[columns], caption, digits=2, headings=_titles(comparison))]


def _data(comparison: Comparison) -> list[Block]:
    study, trials = comparison.study, comparison.study.trials
    predictor = study.values[trials.item] if trials.predictor is None else trials.predictor
    table = pd.DataFrame(
        {
            "participant": trials.raters[trials.rater],
            "item": trials.items[trials.item],
            "rating": trials.rating,
            "predictor": predictor,
            "length": study.measures["length"].to_numpy(int)[trials.item],
        }
    )
    by_name = np.argsort(np.argsort(trials.raters))[trials.rater]
    blocks: list[Block] = [
        Bullets(comparison.notes),
        Table(
            "items",
            comparison.item_table,
            "Every item with its measures:",
            rows=0,
            headings=_titles(comparison),
        ),
        Table(
            "trials",
            table.iloc[np.argsort(by_name, kind="stable")],
            "Every trial:",
            rows=0,
            headings=_titles(comparison),
        ),
    ]
    if study.left_out:
        rows = [(item, reason) for reason, items in study.left_out.items() for item in items]
        left_out = pd.DataFrame(rows, columns=["item", "reason"])
        blocks.append(Table("items_left_out", left_out, "Every item left out:", rows=0))
    return blocks


def _script() -> list[Block]:
    script = resources.files(__package__).joinpath("analysis.R").read_text("utf-8")
    return [
        "This script repeats the regression and the mixed models from trials.csv.",
        Code(script, "analysis.R"),
    ]
