"""What the user has said about the files, and the one shape that every table is brought to."""

from collections.abc import Sequence
from dataclasses import dataclass

from orthonet.core import OrthonetError, examples, named, say
from orthonet.responses.scales import Scale
from orthonet.responses.selection import Condition
from orthonet.responses.trimming import Trim
from orthonet.tables.table import Table

#: The columns of a tidy table. SOURCE is the heading that the rating stood under.
PARTICIPANT, ITEM, RATING, SOURCE, TIME, KEPT = range(6)
ROLES = ("participant", "item", "rating")


@dataclass(frozen=True)
class Request:
    item: str | None
    rating: str | None
    participant: str | None
    scale: Scale
    where: Sequence[Condition]
    trim: Trim | None
    keep: Sequence[str]
    optional: bool
    as_is: bool


@dataclass(frozen=True)
class Reading:
    """Where a table's items, ratings and raters were found, in words."""

    source: str
    program: str
    item: str
    rating: str
    participant: str


@dataclass(frozen=True)
class Tidy:
    table: Table
    reading: Reading
    rating_name: str = "rating"
    #: Whether it could be item means: nothing says that these are one rater's trials.
    anonymous: bool = False
    #: Whether the ratings are response times, as measured.
    timed: bool = False
    #: The conditions on participant, item or rating that no column of the file could settle.
    later: Sequence[Condition] = ()


class NoSuchColumn(OrthonetError):
    """Unlike ``NothingToRead``, this never has a file of ratings passed over."""


def no_column(table: Table, name: str, option: str) -> NoSuchColumn:
    return NoSuchColumn(
        say("{} has no column {!r} for {}.", table.name, name, named(option)),
        f"It has {examples(filter(None, table.header), 60)}.",
    )
