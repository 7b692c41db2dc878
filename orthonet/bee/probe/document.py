"""The report of a probing study, with the paper's tables and figures."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from orthonet.bee.probe import sentences as text
from orthonet.bee.probe.metrics import METRICS
from orthonet.bee.probe.results import LONGEST, Probing
from orthonet.core.files import PathLike
from orthonet.report import figures
from orthonet.report.page import Block, Bullets, Plot, Section, Table, write_report

PLOTTED = ("em", "chrf")
_KEY = (
    "EM is the percentage spelled exactly. chrF and the Levenshtein ratio give partial credit, "
    "from 0 to 100. The similarity filter keeps each test token's 20 nearest neighbours out of "
    "training, and the lemma filter also every token that shares its lemma. The control has "
    "random vectors."
)


def write_probe_report(probing: Probing, out: PathLike) -> Path:
    frequency, length = probing.by_frequency, probing.by_length
    ends = dict(zip(frequency["first_rank"], frequency["last_rank"], strict=True))
    result: list[Block] = [
        Table("spelling_summary", text.summary_table(probing), text.method(probing)),
        _KEY,
        Table("spelling_means", probing.summary, "The same, as numbers.", rows=0),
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
    sections = [
        Section("Result", result),
        Section("By training size", _curve(probing.curve) if _has_curve(probing) else []),
        Section("By frequency", [rank, *by_frequency]),
        Section("By length", by_length),
        Section("Errors", [errors if len(errors.frame) else "Every test token was spelled right."]),
        Section("Notes", [Bullets([*probing.notes, f"SHA-256: {probing.settings['sha256']}"])]),
    ]
    return write_report(
        out,
        title=f"Spelling in {probing.name}",
        lead=text.finding(probing),
        sections=[section for section in sections if section.blocks],
    )


def _has_curve(probing: Probing) -> bool:
    return not probing.spellings["full"].all()


def _curve(table: pd.DataFrame) -> list[Block]:
    blocks: list[Block] = []
    for metric in PLOTTED:
        figure, axes = figures.canvas("Training tokens", METRICS[metric])
        for condition, rows in table.groupby("condition", sort=False):
            x = rows["train_tokens"]
            (line,) = axes.plot(x, rows[metric], marker="o", ms=4, label=condition)
            low, high = rows[f"{metric}_low"], rows[f"{metric}_high"]
            axes.fill_between(x, low, high, color=line.get_color(), alpha=0.18, linewidth=0)
        axes.set_ylim(bottom=0)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.legend(frameon=False)
        caption = f"{METRICS[metric]} by training size, on {_splits(table)}."
        blocks.append(Plot(f"size_{metric}", figure, caption))
    return [*blocks, Table("spelling_by_size", table, "The curve, as numbers.", rows=0)]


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
                c: (wide[f"{metric}_low", c], wide[f"{metric}_high", c]) for c in conditions
            },
            xlabel=xlabel,
            ylabel=METRICS[metric],
        )

    intervals = " Lines are 95% intervals over splits." if table["splits"].max() > 1 else ""
    plots = [Plot(f"{name}_{m}", bars(m), f"{METRICS[m]} by {name}.{intervals}") for m in PLOTTED]
    return [*plots, Table(f"spelling_by_{name}", table, "The bars, as numbers.", rows=0)]
