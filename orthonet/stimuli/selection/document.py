"""The balance of a selection, and its words."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from orthonet.core.document import Bullets, Document, Finding, Plot, Section, Table
from orthonet.core.wording import capital, in_words
from orthonet.measures.registry import title
from orthonet.report import methods
from orthonet.stimuli.selection.confounds import MUCH
from orthonet.stimuli.selection.results import CLOSE, Selection

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TABLES, PLOTS = ("cell_means", "cell_balance", "confounds", "selected"), ("cells",)
_MOST_PANELS = 6


def describe(found: Selection) -> Document:
    names = {"variable": {name: capital(title) for name, title in found.titles.items()}}
    means = Table("cell_means", found.cells, "Each cell's words.", 500, 2, True, cells=names)
    balance = Table(
        "cell_balance",
        found.balance,
        "The largest difference between two cells that should agree, in SDs of their words.",
        500,
        2,
        True,
        {"difference": "Largest d", "sd_ratio": "Ratio of SDs"},
        names,
    )
    confounds = Table(
        "confounds",
        found.confounds,
        f"Other measures in which two cells' means differ by {MUCH} SD or more.",
        rows=500,
        digits=2,
        layout=True,
        headings={"difference": "Largest d", "lowest": "M", "highest": "M"},
        cells={"variable": {name: title(name, first=True) for name in found.confounds["variable"]}},
    )
    sections = [Section("", [table]) for table in (means, balance, confounds) if len(table.frame)]
    sections.append(Section("", [Finding(_finding(found) + _on_confounds(found))]))
    return Document("Selected words", sections, partial(_appendix, found))


def _finding(found: Selection) -> str:
    if found.balance.empty:
        return "Nothing was controlled."
    if found.unbalanced:
        return f"The cells differ by more than {CLOSE} SD in {in_words(found.unbalanced)}."
    return f"The cells agree to {found.balance['difference'].max():.2f} SD wherever they should."


def _on_confounds(found: Selection) -> str:
    names = [title(name) for name in found.confounds["variable"]]
    if not names:
        return f" They differ by under {MUCH} SD in every other measure that was checked."
    return f" They also differ in {in_words(names)}, which the design does not name."


def _appendix(found: Selection) -> list[Section]:
    numeric = set(found.table.select_dtypes("number")).intersection(found.cells["variable"])
    names = [name for name in found.titles if name in numeric]
    plot = Plot(
        "cells", partial(_figure, found, names[:_MOST_PANELS]), "Each word, and each cell's mean."
    )
    words = found.table.pivot(index="set", columns="cell", values="word")
    words = words[found.table["cell"].unique()]
    headings = {name: name for name in words.columns}
    table = Table(
        "selected", words.reset_index(), "Each set of matched words.", 200, headings=headings
    )
    return [
        Section("Distributions", [plot] if names else []),
        Section("Words", [table]),
        methods.section(found.methods),
        Section("How they were chosen", [Bullets(found.notes)]),
    ]


def _figure(found: Selection, names: list[str]) -> "Figure":
    from orthonet.report import figures

    cells = found.table.groupby("cell", sort=False)
    figure, panels = figures.panels(len(names), size=(2 + 2.3 * len(names), 1.2 + 0.5 * len(cells)))
    for axes, name in zip(panels, names, strict=True):
        for row, (_, words) in enumerate(cells):
            jitter = np.linspace(-0.25, 0.25, len(words))
            axes.scatter(
                words[name], row + jitter, s=8, alpha=0.5, color=figures.COLOURS[0], linewidths=0
            )
            axes.vlines(words[name].mean(), row - 0.35, row + 0.35, color="black")
        labels = [str(cell) if axes is panels[0] else "" for cell, _ in cells]
        axes.set_yticks(range(len(cells)), labels)
        axes.set(xlabel=capital(found.titles[name]), ylim=(len(cells) - 0.5, -0.5))
    return figure
