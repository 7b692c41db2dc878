"""Tables out, as CSV that R reads as it is and that a spreadsheet does not run."""

import csv
import re
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from orthonet.core import PathLike, write_atomically
from orthonet.tables.numbers import PLAIN

# Spreadsheets run a cell that starts like this, quoted or not. A number or a lone sign is harmless.
_FORMULA = re.compile(rf"(?!({PLAIN}%?|[+-])\Z)\s*[=+\-@]|[\t\r]")


def to_csv(frame: pd.DataFrame, *, separator: str = ",") -> str:
    """The table as text. An apostrophe goes before text that a spreadsheet would run."""
    safe = frame.rename(columns=_as_text)
    for position, dtype in enumerate(frame.dtypes):
        if not is_numeric_dtype(dtype):
            cells = [_as_text(cell) for cell in frame.iloc[:, position]]
            safe.isetitem(position, np.array(cells, dtype=object))
    return safe.to_csv(index=False, sep=separator, lineterminator="\n", quoting=csv.QUOTE_MINIMAL)


def write_table(frame: pd.DataFrame, path: PathLike) -> None:
    """Write the table atomically, in UTF-8: with tabs if the name ends in .tsv, else as CSV."""
    separator = "\t" if Path(path).suffix.lower() == ".tsv" else ","
    write_atomically(path, to_csv(frame, separator=separator))


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that `to_csv` may have put before it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell
