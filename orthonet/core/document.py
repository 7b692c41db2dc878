"""A result as sentences, tables and figures, for ``report`` to render as text or as a page.

Text has the sentences, and the tables that have a ``layout``. A page has everything. No text in any
block is ever read as HTML.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Finding(str):
    """The result in a sentence. A page shows it first, wherever it stands."""


@dataclass(frozen=True)
class Table:
    """Written whole to ``name``.csv. The page shows its first ``rows`` rows, or 0 for a link."""

    name: str
    frame: "pd.DataFrame"
    caption: str
    rows: int = 40
    digits: int = 3
    layout: "Callable[[pd.DataFrame], str] | None" = None


@dataclass(frozen=True)
class Plot:
    """Drawn only for a page, and then also written to ``name``.pdf and ``name``.png."""

    name: str
    draw: "Callable[[], Figure]"
    caption: str


@dataclass(frozen=True)
class Bullets:
    lines: Sequence[str]


@dataclass(frozen=True)
class Code:
    """Text in a fixed-width font. With a ``filename`` it is also written to that file."""

    text: str
    filename: str | None = None


Block = str | Table | Plot | Bullets | Code


@dataclass(frozen=True)
class Section:
    """Its ``title`` may be empty."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    """``appendix`` gives further sections for a page alone, and ``data`` the result for JSON."""

    title: str
    sections: Sequence[Section]
    appendix: Callable[[], Sequence[Section]] = list
    data: Callable[[], Mapping[str, Any]] = dict

    def every_section(self) -> list[Section]:
        return [*self.sections, *self.appendix()]
