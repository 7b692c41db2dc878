"""Tables as an Excel workbook, in which text stays text."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from numbers import Real

import pandas as pd
from xlsxwriter import Workbook

from orthonet.core import OrthonetError
from orthonet.core.files import as_bytes

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 2**20 - 1, 2**14, 2**15 - 1


@dataclass(frozen=True)
class Sheet:
    """``formats`` has a number format for each column. With a ``title`` it is ruled for print."""

    frame: pd.DataFrame
    name: str | None = None
    title: str = ""
    formats: Sequence[str] = ()


def to_xlsx(*sheets: Sheet) -> bytes:
    """No string becomes a formula, a link, a number or a date."""
    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as book:
        # With a fixed date, the same table gives the same file.
        book.set_properties({"created": datetime(2000, 1, 1)})
        for sheet in sheets:
            _add(book, sheet)
    return buffer.getvalue()


def _add(book: Workbook, sheet: Sheet) -> None:
    frame = sheet.frame
    top = 2 if sheet.title else 0
    if len(frame) + top > MOST_ROWS or frame.shape[1] > MOST_COLUMNS:
        raise _too_large(f"{MOST_ROWS:,} rows of {MOST_COLUMNS:,} columns")
    page = book.add_worksheet(sheet.name and sheet.name[:31])

    @cache
    def style(numbers: str, over: bool, under: bool) -> object:
        return book.add_format({"num_format": numbers, "top": over, "bottom": under})

    page.freeze_panes(top + 1, 0)
    for column, (heading, cells) in enumerate(frame.items()):
        numbers = sheet.formats[column] if sheet.formats else "General"
        for row, cell in enumerate([str(heading), *cells.astype(object).tolist()], top):
            rules = bool(top) and row == top, bool(top) and row in (top, top + len(frame))
            if pd.isna(cell) or cell == "":
                page.write_blank(row, column, None, style("@", *rules) if any(rules) else None)
            elif pd.api.types.is_bool(cell):
                page.write_boolean(row, column, cell)
            elif isinstance(cell, Real) and math.isfinite(cell):
                page.write_number(row, column, cell, style(numbers, *rules))
            elif len(string := as_bytes(str(cell)).decode()) > MOST_CHARACTERS:
                raise _too_large(f"{MOST_CHARACTERS:,} characters in a cell")
            else:
                page.write_string(row, column, string, style("@", *rules))
    if sheet.title:
        page.autofit()
        page.write_string(0, 0, sheet.title)


def _too_large(limit: str) -> OrthonetError:
    return OrthonetError(f"A workbook holds at most {limit}.", "End the name in .csv.")
