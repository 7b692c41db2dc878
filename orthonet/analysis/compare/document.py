"""A comparison with ratings, section by section."""

from dataclasses import asdict
from functools import partial
from importlib import resources

import numpy as np
import pandas as pd

from orthonet.analysis.compare import figures
from orthonet.analysis.compare import sentences as text
from orthonet.analysis.compare.results import Agreement, Comparison
from orthonet.core.document import Block, Bullets, Code, Document, Finding, Plot, Section, Table
from orthonet.stats.anova import Anova

_WORST = 20


def describe(comparison: Comparison) -> Document:
    ratings = "simulated ratings" if comparison.study.simulated else "ratings"
    sections = [
        Section("", [Finding(text.finding(comparison))]),
        Section("Data", text.data(comparison)),
        Section("Reliability", _reliability(comparison)),
        Section("Item regression", _regression(comparison)),
        Section("ANOVA", _anova(comparison)),
        Section("Mixed model", _mixed(comparison)),
        Section("Beside other measures", _measures(comparison)),
        Section("Models compared", _models(comparison)),
    ]
    title = f"{comparison.study.predictor} compared with {ratings}"
    return Document(title, sections, partial(_appendix, comparison), comparison.to_dict)


def _appendix(comparison: Comparison) -> list[Section]:
    return [
        Section("Worst predictions", _worst(comparison)),
        Section("What was read", _data(comparison)),
        Section("Methods", [text.methods(comparison)]),
        Section("In R", _script()),
    ]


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
        caption = "Means over raters, with 95% intervals (the paper's Figure 2)."
        caption += " Each grey line is a rater." * (len(found.means) <= figures.MOST_LINES)
        means = found.means.rename_axis(index="participant", columns="level")
        blocks += [
            Plot("by_rating", partial(figures.by_rating, comparison.study, found), caption),
            Table("anova", _anova_table(found), "The ANOVA."),
            Table("anova_means", _long(means, "mean"), "The means it tests:", rows=0),
        ]
    return blocks


def _long(wide: pd.DataFrame, name: str) -> pd.DataFrame:
    return pd.Series(wide.stack(), name=name).reset_index()


def _anova_table(found: Anova) -> pd.DataFrame:
    corrected = (found.df1 * found.epsilon, found.df2 * found.epsilon, found.p_corrected, None)
    rows = [("level", found.F, found.df1, found.df2, found.p, found.p_permuted)]
    tests: list[tuple] = [*rows, ("level, Greenhouse-Geisser", found.F, *corrected)]
    if it := found.trend:
        tests.append(("linear trend", it.F, it.df1, it.df2, it.p, it.p_permuted))
    # With two levels, all three are the same test.
    shown = tests if found.df1 > 1 else rows
    return pd.DataFrame(shown, columns=["effect", "F", "df1", "df2", "p", "p_permuted"])


def _reliability(comparison: Comparison) -> list[Block]:
    blocks: list[Block] = [*text.reliability(comparison)]
    estimates = {"alpha": comparison.alpha} | (comparison.icc or {})
    rows = [{"statistic": name} | asdict(value) for name, value in estimates.items() if value]
    if comparison.split_half:
        rows.append({"statistic": "split-half", "value": comparison.split_half.reliability})
    if rows:
        caption = "With 95% intervals. The ICCs have the names of R's psych::ICC."
        blocks.append(Table("reliability", pd.DataFrame(rows), caption))
    if comparison.participants:
        raters = comparison.rater_table.sort_values("r_with_others", na_position="first")
        if comparison.anova and comparison.anova.left_out:
            raters["in_anova"] = ~raters["participant"].isin(list(comparison.anova.left_out))
        caption = "The raters, those who agree least with the others first."
        blocks.append(Table("raters", raters, caption, rows=12))
    return blocks


def _mixed(comparison: Comparison) -> list[Block]:
    blocks: list[Block] = [*text.mixed(comparison)]
    if fit := comparison.mixed:
        caption = "Fixed effects, with 95% intervals and Satterthwaite's degrees of freedom."
        blocks.append(Table("mixed_model", pd.DataFrame(map(asdict, fit.terms)), caption))
    return blocks


def _measures(comparison: Comparison) -> list[Block]:
    blocks: list[Block] = [*text.measures(comparison)]
    if rows := [_measure_row(it) for it in comparison.measures if it.correlation]:
        study, table = comparison.study, pd.DataFrame(rows).infer_objects()
        caption = "Correlations with the mean ratings."
        if study.trial_level:
            table = table.drop(columns=table.filter(like="advantage").columns)
        else:
            caption += (
                f" The advantage is how far {study.predictor}'s exceeds each in size, "
                "with its 95% interval."
            )
        blocks += [
            Plot(
                "by_measure",
                partial(figures.by_measure, comparison.measures),
                "Each measure's r, with its 95% interval.",
            ),
            Table("measures", table, caption),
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
        rows = [{"first": it.first, "second": it.second} | asdict(it.difference) for it in pairs]
        wide = comparison.study.by_model.rename_axis(index="item", columns="model")
        scores = _long(wide, comparison.study.compared)
        blocks += [
            Table("models", pd.DataFrame(rows), "The first correlation minus the second."),
            Table("model_scores", scores, "Each model's score for each item:", rows=0),
        ]
    return blocks


def _worst(comparison: Comparison) -> list[Block]:
    if comparison.regression is None:
        return []
    table = comparison.item_table
    worst = table.loc[table["residual"].abs().nlargest(min(_WORST, len(table) // 2)).index]
    columns = ["item", comparison.study.predictor, "mean_rating", "fitted", "residual"]
    caption = "The items farthest from the line. A positive residual is a rating above it."
    return [Table("worst_items", worst[columns], caption, digits=2)]


def _data(comparison: Comparison) -> list[Block]:
    study, trials = comparison.study, comparison.study.trials
    table = pd.DataFrame(
        {
            "participant": trials.raters[trials.rater],
            "item": trials.items[trials.item],
            "rating": trials.rating,
            "predictor": study.values[trials.item]
            if trials.predictor is None
            else trials.predictor,
            "length": study.measures["length"].to_numpy(int)[trials.item],
        }
    )
    by_name = np.argsort(np.argsort(trials.raters))[trials.rater]
    blocks: list[Block] = [
        Bullets(comparison.notes),
        Table("items", comparison.item_table, "Every item with its measures:", rows=0),
        Table("trials", table.iloc[np.argsort(by_name, kind="stable")], "Every trial:", rows=0),
    ]
    if study.left_out:
        rows = [(item, reason) for reason, items in study.left_out.items() for item in items]
        left_out = pd.DataFrame(rows, columns=["item", "reason"])
        blocks.append(Table("items_left_out", left_out, "Every item left out:", rows=0))
    return blocks


def _script() -> list[Block]:
    script = resources.files(__package__).joinpath("analysis.R").read_text("utf-8")
    return [
        "This script repeats the regression and the mixed model from trials.csv, then fits the "
        "logistic version to yes/no judgments or the ordinal version to a rating scale.",
        Code(script, "analysis.R"),
    ]
