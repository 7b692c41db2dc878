"""A table as a journal prints it: APA headings, and each column's way of writing numbers."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from orthonet.core.document import Table
from orthonet.core.wording import capital
from orthonet.report import apa

_HEADINGS = {
    "low": "95% CI, lower", "high": "95% CI, upper", "se": "SE", "sd": "SD", "mean": "M",
    "estimate": "b", "df1": "df, effect", "df2": "df, error", "p_holm": "p, Holm",
    "p_permuted": "p, permuted",
}  # fmt: skip
_SYMBOLS = ("b", "d", "df", "F", "M", "n", "p", "r", "SD", "SE", "t", "z")
_ITALIC = re.compile(rf"(?<![^ Δ])({'|'.join(_SYMBOLS)})(?![^ ,12′])")
_PLACES = {"t": 2, "z": 2, "F": 2, "F1": 2, "F2": 2, "min_F": 2, "chisq": 2}


@dataclass(frozen=True)
class Column:
    """``places`` is the number of decimals."""

    heading: str
    values: pd.Series
    places: int
    is_p: bool
    bounded: bool

    @property
    def numeric(self) -> bool:
        return is_numeric_dtype(self.values)

    @property
    def heading_parts(self) -> list[str]:
        """Every second part is a statistic's symbol, which is set in italics."""
        return _ITALIC.split(self.heading)

    @property
    def number_format(self) -> str:
        """What makes a spreadsheet show its numbers as ``texts`` does."""
        if self.is_p:
            return '[<0.001]"< .001";[>0.999]"> .999";.000'
        if not self.places:
            return "0"
        decimals = "0" * self.places
        return f".{decimals}" if self.bounded else f"0.{decimals}"

    def texts(self, rows: int) -> list[str]:
        return [self._text(cell) for cell in self.values.head(rows)]

    def _text(self, cell: object) -> str:
        if pd.isna(cell):
            return ""
        if not isinstance(cell, float | np.floating):
            return str(cell)
        value = float(cell)
        if self.is_p:
            return apa.p_value(value, "").removeprefix(" =").strip()
        if self.bounded:
            return apa.decimal(value, self.places)
        tiny = self.places > 2 and 0 < abs(value) < 10**-self.places
        return f"{value:.2g}" if tiny else f"{value:z.{self.places}f}"


def columns(table: Table) -> list[Column]:
    found = []
    for position, name in enumerate(map(str, table.frame.columns)):
        values = table.frame.iloc[:, position]
        if is_bool_dtype(values):
            values = values.map({True: "yes", False: "no"})
        elif name in table.cells:
            values = values.replace(dict(table.cells[name]))
        heading = table.headings.get(name) or _HEADINGS.get(name) or _worded(name)
        is_p = is_numeric_dtype(values) and bool(re.fullmatch(r"p(_\w+)?", name))
        # A user's column may have a statistic's name.
        is_p = is_p and bool(values.dropna().between(0, 1).all())
        bounded = name in table.bounded
        places = 1 if name.startswith("df") else _PLACES.get(name, table.digits)
        if is_numeric_dtype(values) and not bounded and (values.dropna() % 1 == 0).all():
            places = 0
        found.append(Column(heading, values, places, is_p, bounded))
    return found


def as_text(table: Table) -> str:
    """Its columns in a fixed width."""
    parts = []
    for column in columns(table):
        cells = [column.heading, *column.texts(len(table.frame))]
        width = max(map(len, cells))
        align = str.rjust if column.numeric else str.ljust
        parts.append([align(cell, width) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*parts, strict=True))


def _worded(name: str) -> str:
    words = name.replace("_", " ")
    return words if words.partition(" ")[0] in _SYMBOLS else capital(words)
