"""A table as an Excel workbook, in which text stays text."""

import io
import math
from datetime import datetime
from numbers import Real

import pandas as pd
from xlsxwriter import Workbook

from orthonet.core import OrthonetError
from orthonet.core.files import as_bytes

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 2**20 - 1, 2**14, 2**15 - 1


def to_xlsx(frame: pd.DataFrame) -> bytes:
    """No string becomes a formula, a link, a number or a date."""
    if len(frame) > MOST_ROWS or frame.shape[1] > MOST_COLUMNS:
        raise _too_large(f"{MOST_ROWS:,} rows of {MOST_COLUMNS:,} columns")
    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as book:
        # With a fixed date, the same table gives the same file.
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet, text = book.add_worksheet(), book.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 0)
        for column, (heading, cells) in enumerate(frame.items()):
            for row, cell in enumerate([str(heading), *cells.astype(object).tolist()]):
                if pd.isna(cell) or cell == "":
                    continue
                if pd.api.types.is_bool(cell):
                    sheet.write_boolean(row, column, cell)
                elif isinstance(cell, Real) and math.isfinite(cell):
                    sheet.write_number(row, column, cell)
                elif len(string := as_bytes(str(cell)).decode()) > MOST_CHARACTERS:
                    raise _too_large(f"{MOST_CHARACTERS:,} characters in a cell")
                else:
                    sheet.write_string(row, column, string, text)
    return buffer.getvalue()


def _too_large(limit: str) -> OrthonetError:
    return OrthonetError(f"A workbook holds at most {limit}.", "End the name in .csv.")
