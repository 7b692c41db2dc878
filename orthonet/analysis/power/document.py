"""A power analysis, section by section."""

import math
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from orthonet.analysis.power import sentences
from orthonet.analysis.power.curves import TARGETS
from orthonet.analysis.power.results import Power
from orthonet.core.document import Block, Bullets, Document, Finding, Plot, Section, Table
from orthonet.report import methods

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# What a report may hold, which must be known before there is one.
TABLES, PLOTS = ("power", "samples", "sds", "sensitivity"), ("power_curves",)
_HEADINGS = {name: f"Participants for {power:.0%}" for name, power in TARGETS.items()}
_HEADINGS["ceiling"] = "Most power"
_MOST_PANELS = 4


def describe(power: Power) -> Document:
    paragraph = methods.section([power.paragraph])
    sds = Table(
        "sds", power.sds, "The SDs, in the response's unit.", digits=_places(power), layout=True
    )
    sections = [
        Section("", [Finding(" ".join(sentences.findings(power.samples)))]),
        Section("Power", _curves(power)),
        Section("What was assumed", [sds]),
        Section("How much depends on the slopes", _sensitivity(power)),
        Section("For a preregistration", paragraph.blocks),
    ]
    return Document("Power", sections, lambda: [Section("What was read", [Bullets(power.notes)])])


def _places(power: Power) -> int:
    return 1 if power.curves.population.response == "rt" else 3


def _curves(power: Power) -> list[Block]:
    caption = "The chance of p < .05. Dotted lines mark 80% and 90%."
    smallest = "The smallest balanced samples."
    return [
        Plot("power_curves", partial(_figure, power), caption),
        Table(
            "samples",
            _worded(power.samples),
            smallest,
            digits=2,
            headings=_HEADINGS,
            bounded=["ceiling"],
        ),
        Table("power", power.table, "Power at each size.", digits=2, bounded=["power"]),
    ]


def _sensitivity(power: Power) -> list[Block]:
    if power.sensitivity.empty:
        return ["Nothing varies within participants or items, so there are no slopes."]
    caption = "The smallest samples with other SDs of the slopes. The default is the double of 0."
    table = _worded(power.sensitivity)
    return [
        Table(
            "sensitivity",
            table,
            caption,
            digits=2,
            layout=True,
            headings=_HEADINGS,
            bounded=["ceiling"],
        )
    ]


def _worded(samples: pd.DataFrame) -> pd.DataFrame:
    return samples.assign(
        **{name: samples[name].astype("string").fillna("no number") for name in TARGETS}
    )


def _figure(power: Power) -> "Figure":
    """A panel for each term. Unless several were asked for, it adds half and twice the items."""
    # Text needs no matplotlib, which takes longer to load than the whole analysis.
    from orthonet.report import figures

    counts = list(power.items)
    if len(counts) == 1:
        nearby = [counts[0] // 2, counts[0], 2 * counts[0]]
        counts = [count for count in nearby if count >= power.curves.layout.fewest_items]
    table = power.at(sorted({*power.participants, *power.balanced_samples}), counts)
    terms = list(table["term"].unique())
    columns = min(len(terms), _MOST_PANELS)
    rows = math.ceil(len(terms) / columns)
    figure, panels = figures.panels(len(terms), rows=rows, size=(2.6 + 3 * columns, 3.6 * rows))
    for axes, term in zip(panels, terms, strict=True):
        curves = table[table["term"] == term].groupby("items", sort=False)
        lines = [figures.line(axes, curve["participants"], curve["power"]) for _, curve in curves]
        for target in TARGETS.values():
            axes.axhline(target, color="0.5", linestyle=":", linewidth=1)
        axes.set(
            xlabel="Participants", ylabel="Power", title=term.replace(":", " × "), ylim=(0, 1.02)
        )
        axes.set_xlim(left=0)
    figure.legend(lines, map(str, counts), title="Items", loc="outside right upper", frameon=False)
    return figure
