"""The report of a probing study, with the paper's tables and figures."""

from collections.abc import Callable
from functools import partial
from operator import methodcaller

import pandas as pd
from matplotlib.figure import Figure

from orthonet.bee.probe.metrics import METRICS
from orthonet.bee.probe.paragraph import methods
from orthonet.bee.probe.results import LONGEST, Probing
from orthonet.core.document import Block, Bullets, Document, Finding, Plot, Section, Table
from orthonet.report import figures
from orthonet.report.methods import section

PLOTTED = ("em", "chrf")
# What a report may hold, which must be known before there is one.
_BY = ("size", "frequency", "length")
PLOTS = [f"{by}_{metric}" for by in _BY for metric in PLOTTED]
TABLES = ["spellings", *(f"spelling_by_{by}" for by in _BY)]
TABLES += [f"spelling_{name}" for name in ("summary", "means", "runs", "errors")]
_KEY = (
    "EM is the percentage spelled exactly. chrF and the Levenshtein ratio give partial credit, "
    "from 0 to 100. The similarity filter keeps each test token's 20 nearest neighbours out of "
    "training, and the lemma filter also every token that shares its lemma. The control has "
    "random vectors."
)


def describe(probing: Probing) -> Document:
    layout = methodcaller("to_string", index=False, col_space=8)
    summary = Table("spelling_summary", _summary_table(probing), "Each condition.", layout=layout)
    blocks: list[Block] = [Finding(_finding(probing)), summary, _method(probing)]
    sections = [Section("", [block]) for block in blocks]
    title = f"Spelling in {probing.name}"
    return Document(title, sections, partial(_appendix, probing), probing.to_dict)


def _summary_table(probing: Probing) -> pd.DataFrame:
    """A row for each condition, with each mean and its interval in one cell."""
    summary = probing.summary
    table = pd.DataFrame({"Condition": summary["condition"], "Splits": summary["splits"]})
    table["Training tokens"] = summary["train_tokens"]
    for metric, label in METRICS.items():
        cells = summary[[metric, f"{metric}_low", f"{metric}_high"]].itertuples(index=False)
        table[label] = [
            f"{mean:.1f}" if pd.isna(low) else f"{mean:.1f} [{low:.1f}, {high:.1f}]"
            for mean, low, high in cells
        ]
    return table


def _method(probing: Probing) -> str:
    settings = probing.settings
    probe = "the LSTM probe"
    if settings["probe"] == "transformer":
        whose = "authors'" if settings["schedule"] == "authors" else "paper's"
        probe = f"the transformer probe on the {whose} schedule"
    if settings["steps"]:
        probe += f" ({settings['steps']:,} steps)"
    vectors = "Random vectors for the " if settings["control"] else "The "
    text = (
        f"{vectors}{probing.vocabulary:,} tokens of {probing.name}, {probe}, "
        f"{probing.test_size:,} test tokens a split, seed {settings['seed']}."
    )
    intervals = " Brackets hold 95% intervals over splits." if settings["splits"] > 1 else ""
    return text + intervals


def _finding(probing: Probing) -> str:
    first = probing.summary.iloc[0]
    source = "random vectors" if probing.settings["control"] else "their vectors alone"
    name = probing.settings["filters"][0]
    return (
        f"From {source}, {first['em']:.1f}% of unseen tokens were spelled exactly "
        f"(chrF {first['chrf']:.1f}), with {'no' if name == 'none' else 'the ' + name} filter."
    )


def _appendix(probing: Probing) -> list[Section]:
    frequency, length = probing.by_frequency, probing.by_length
    ends = dict(zip(frequency["first_rank"], frequency["last_rank"], strict=True))
    result: list[Block] = [
        _KEY,
        Table("spelling_means", probing.summary, "The table above, as numbers.", rows=0),
        Table("spelling_runs", probing.runs, "Each run of the probe.", rows=0),
        Table("spellings", probing.spellings, "Each test token of each run.", rows=0),
    ]
    by_frequency = _breakdown(
        "frequency",
        frequency,
        "first_rank",
        lambda first: f"to {ends[first]:,}",
        "Rank in the vocabulary",
    )
    by_length = _breakdown(
        "length",
        length,
        "length",
        lambda count: f"{count}+" if count == LONGEST else str(count),
        "Length in symbols, with any marker",
    )
    errors = Table(
        "spelling_errors",
        probing.errors,
        "Misspelled tokens in random order. A leading Ġ is a space, and ## continues a word.",
        rows=20,
    )
    rank = "Rank stands for frequency, which most vocabularies follow only roughly."
    return [
        Section("", result),
        Section("By training size", _curve(probing.curve) if _has_curve(probing) else []),
        Section("By frequency", [rank, *by_frequency]),
        Section("By length", by_length),
        Section("Errors", [errors if len(errors.frame) else "Every test token was spelled right."]),
        section(methods(probing)),
        Section("Notes", [Bullets([*probing.notes, f"SHA-256: {probing.settings['sha256']}"])]),
    ]


def _has_curve(probing: Probing) -> bool:
    return not probing.spellings["full"].all()


def _curve(table: pd.DataFrame) -> list[Block]:
    def lines(metric: str) -> Figure:
        figure, axes = figures.canvas("Training tokens", METRICS[metric])
        for condition, rows in table.groupby("condition", sort=False):
            band = rows[f"{metric}_low"], rows[f"{metric}_high"]
            figures.line(axes, rows["train_tokens"], rows[metric], band).set_label(condition)
        axes.set_ylim(bottom=0)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.legend(frameon=False)
        return figure

    caption = f"by training size, on {_splits(table)}."
    plots = [
        Plot(f"size_{metric}", partial(lines, metric), f"{METRICS[metric]} {caption}")
        for metric in PLOTTED
    ]
    return [*plots, Table("spelling_by_size", table, "The curve, as numbers.", rows=0)]


def _splits(table: pd.DataFrame) -> str:
    count = table["splits"].max()
    return "the first split" if count == 1 else f"the first {count} splits"


def _breakdown(
    name: str, table: pd.DataFrame, key: str, label: Callable[[int], str], xlabel: str
) -> list[Block]:
    def bars(metric: str) -> Figure:
        conditions = list(table["condition"].unique())
        wide = table.pivot(index=key, columns="condition")
        return figures.bars(
            [label(value) for value in wide.index],
            {condition: wide[metric, condition] for condition in conditions},
            intervals={
                condition: (wide[f"{metric}_low", condition], wide[f"{metric}_high", condition])
                for condition in conditions
            },
            xlabel=xlabel,
            ylabel=METRICS[metric],
        )

    intervals = " Lines are 95% intervals over splits." if table["splits"].max() > 1 else ""
    plots = [
        Plot(f"{name}_{metric}", partial(bars, metric), f"{METRICS[metric]} by {name}.{intervals}")
        for metric in PLOTTED
    ]
    return [*plots, Table(f"spelling_by_{name}", table, "The bars, as numbers.", rows=0)]
