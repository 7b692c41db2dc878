"""Tables out. R reads the CSV as it is, and a spreadsheet does not run it."""

import json
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype

from orthonet.core import PathLike, write_atomically
from orthonet.core.suffixes import TABLES, format_of
from orthonet.tables.numbers import PLAIN

_ROWS_A_PIECE = 50_000
# Spreadsheets run a cell that starts like this, quoted or not. A number or a lone sign is harmless.
_FORMULA = re.compile(rf"(?!({PLAIN}%?|[+-])\Z)\s*[=+\-@]|[\t\r]")


def to_csv(frame: pd.DataFrame, *, separator: str = ",") -> str:
    """The table as text. An apostrophe goes before text that a spreadsheet would run."""
    return "".join(csv_pieces(frame, separator=separator))


def csv_pieces(frame: pd.DataFrame, *, separator: str = ",") -> Iterator[str]:
    """The same text, some rows at a time, so that a long table is never in memory twice."""
    for start in range(0, max(len(frame), 1), _ROWS_A_PIECE):
        piece = frame.iloc[start : start + _ROWS_A_PIECE].rename(columns=guarded)
        for position, dtype in enumerate(piece.dtypes):
            if not is_numeric_dtype(dtype):
                cells = piece.iloc[:, position].to_numpy(object)
                if any(map(_FORMULA.match, set(map(str, cells)))):
                    cells = np.array([guarded(cell) for cell in cells], dtype=object)
                piece.isetitem(position, cells)
        yield piece.to_csv(index=False, header=start == 0, sep=separator, lineterminator="\n")


def to_records(frame: pd.DataFrame) -> list[dict[str, object]]:
    """A dictionary for each row, of values that JSON has."""
    split = frame.to_json(orient="split", index=False, double_precision=15, date_format="iso")
    names: list[str] = []
    for name in map(str, frame.columns):
        while name in names:
            name += "_"
        names.append(name)
    rows = json.loads(split)["data"]
    for position in np.flatnonzero([is_float_dtype(dtype) for dtype in frame.dtypes]).tolist():
        # pandas writes a fixed number of decimals, which leaves a tiny value few digits.
        for row, value in zip(rows, frame.iloc[:, position], strict=True):
            row[position] = row[position] if row[position] is None else float(value)
    return [dict(zip(names, row, strict=True)) for row in rows]


def write_table(frame: pd.DataFrame, path: PathLike) -> None:
    """Write the table atomically, in the format that the name ends in, or else as CSV."""
    content: bytes | str
    match format_of(path, TABLES):
        case "xlsx":
            from orthonet.tables.workbook import Sheet, to_xlsx

            content = to_xlsx(Sheet(frame))
        case "json":
            content = json.dumps(to_records(frame), indent=1) + "\n"
        case "jsonl":
            content = "".join(json.dumps(record) + "\n" for record in to_records(frame))
        case kind:
            content = to_csv(frame, separator="," if kind == "csv" else "\t")
    write_atomically(path, content)


def guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that `to_csv` may have put before it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell
