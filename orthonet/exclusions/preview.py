"""What the reader makes of some files, before anything is analysed."""

from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

from orthonet.core import counted, listed, public
from orthonet.core.document import Document, Finding, Section, Table
from orthonet.exclusions.ratings import read_ratings
from orthonet.exclusions.settings import PreviewSettings, RatingsFile
from orthonet.responses.trials import Reading
from orthonet.tables.writing import to_records

_FIRST = 10


@dataclass(frozen=True, eq=False)
class Preview:
    """What was read.

    Attributes
    ----------
    readings : tuple
        For each set of like files, the program that wrote them and the columns that were chosen.
    raters : DataFrame
        A row for each rater: the numbers of ratings and items, and the mean, lowest and highest.
    trials : DataFrame
        The trials that would be analysed, in the files' order.
    drop_log : DataFrame
        Every row that was read: its ``file``, ``line``, ``participant``, ``item``, ``response``
        and ``role``, and the ``reason`` that it was left out, which is empty if it stays.
    item_means : bool
        Whether the data name no raters.
    notes : tuple of str
        What was read and what was left out.
    timed : bool
        Whether the responses are response times.
    """

    readings: tuple[Reading, ...]
    raters: pd.DataFrame = field(repr=False)
    trials: pd.DataFrame = field(repr=False)
    drop_log: pd.DataFrame = field(repr=False)
    item_means: bool
    notes: tuple[str, ...] = field(repr=False)
    timed: bool = False

    def to_dict(self) -> dict[str, Any]:
        """As plain values for JSON, with the first trials only."""
        return {
            "participants": None if self.item_means else len(self.raters),
            "items": int(self.trials["item"].nunique()),
            "ratings": len(self.trials),
            "readings": [asdict(reading) for reading in self.readings],
            "raters": self.raters.to_dict("records"),
            "first_trials": to_records(self.trials.head(_FIRST)),
        }


@public(PreviewSettings)
def preview_ratings(settings: PreviewSettings) -> Preview:
    """Read files as ``rate_compare`` would, and analyse nothing.

    Parameters
    ----------
    ratings : path, list of paths or DataFrame
        A file, a folder, several of them, or a table in any shape that ``rate_compare`` reads.

    Returns
    -------
    Preview
        The trials, and every row that was left out, with its reason.

    Examples
    --------
    >>> import orthonet, pandas as pd
    >>> wide = pd.DataFrame({"item": ["blick", "bnick"], "p1": [5, 2], "p2": [4, 1]})
    >>> orthonet.preview_ratings(wide).raters["mean"].tolist()
    [3.5, 2.5]
    """
    found = read_ratings(
        settings.ratings, keep=listed(settings.predictor), **settings.part(RatingsFile)
    )
    kept = found.log.frame.loc[found.log.kept, ["participant", "item", "rating"]]
    by_rater = kept.groupby("participant", sort=False, observed=True)
    raters = by_rater["rating"].agg(ratings="size", mean="mean", lowest="min", highest="max")
    raters.insert(1, "items", [items.nunique() for _, items in by_rater["item"]])
    return Preview(
        found.log.readings,
        raters.reset_index().astype({"participant": object}),
        found.trials.reset_index(drop=True),
        found.log.drop_log(),
        found.item_means,
        found.notes,
        found.log.timed,
    )


def describe(preview: Preview) -> Document:
    sizes = preview.to_dict()
    what, who = ("response time", "participant") if preview.timed else ("rating", "rater")
    people = f"{who.capitalize()}s"
    raters = "item means" if preview.item_means else counted(len(preview.raters), who)
    summary = f"{counted(sizes['ratings'], what)} of {counted(sizes['items'], 'item')}: {raters}."
    sections = []
    for reading in preview.readings:
        title = f"{reading.source} ({reading.program})" if reading.program else reading.source
        columns = {
            "Items": reading.item,
            f"{what.capitalize()}s": reading.rating,
            people: reading.participant,
        }
        sections.append(Section(title, [f"{role}: {place}." for role, place in columns.items()]))
    by_rater = Table("raters", preview.raters, "", layout=_plain, headings={"ratings": "Trials"})
    first = preview.trials.head(_FIRST)
    trials = Table("trials", first, "", layout=_plain, headings={"rating": what.capitalize()})
    sections += [Section(people, [Finding(summary), by_rater]), Section("First trials", [trials])]
    return Document("What was read. Nothing was analysed", sections, data=preview.to_dict)


def _plain(table: pd.DataFrame) -> str:
    return table.to_string(index=False, float_format="{:.6g}".format)
