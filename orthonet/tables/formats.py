"""Delimited text, workbooks, JSON and DataFrames, as tables of text cells."""

import csv
import io
import json
import re
import sys
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from orthonet.core import Note, OrthonetError, PathLike, examples, say
from orthonet.core.errors import CannotApply
from orthonet.tables.numbers import is_number
from orthonet.tables.table import NothingToRead, Table
from orthonet.tables.text import decode, label, read_bytes

MAX_ROWS = 20_000_000
MAX_CELLS = 200_000_000
MAX_UNPACKED = 500 * 10**6

_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_INVISIBLE = re.compile("[\u200b\u2060\u00ad]")

_IN_R = "In R, this writes it as CSV: write.csv(%s, {csv}, row.names = FALSE)"
# Suffixes, whose they are, and the way to a table. Reading them would mean guessing which of a
# workspace's objects is meant, and whether a value or its label.
_FOREIGN = (
    ("rds", "R", _IN_R % "readRDS({file})"),
    (
        "rdata|rda",
        "R",
        "In R, this writes each of its tables as CSV: for (n in load({file}, e <- new.env())) "
        'if (is.data.frame(e[[n]])) write.csv(e[[n]], paste({file}, n, "csv", sep = "."), '
        "row.names = FALSE)",
    ),
    ("z?sav", "SPSS", _IN_R % "haven::as_factor(haven::read_sav({file}))"),
    ("dta", "Stata", _IN_R % "haven::as_factor(haven::read_dta({file}))"),
    (r"(edat|emrg)\d?", "E-Prime", "Export it as text from E-DataAid, or give the .txt logs."),
)


def read_grids(
    path: PathLike,
    sheet: str | None,
    encoding: str | None,
    notes: list[str],
    read_log: Callable[[str, str, list[str]], Table | None] = lambda *_: None,
    *,
    mixed: bool = False,
) -> list[Table]:
    """A table for each sheet or JSON result in a file. Only JSON and logs come with a header.

    ``read_log`` is offered the text first, with its name and the notes. In a ``mixed`` set of
    workbooks and text files, ``sheet`` and ``encoding`` each apply to their own kind.
    """
    data, name = read_bytes(path), label(path)
    if refusal := foreign(path):
        raise OrthonetError(refusal.cause, refusal.remedy)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        if encoding is not None and not mixed:
            cause = say("{encoding} has no effect on {}, which is a workbook.", name)
            raise CannotApply(cause, "Leave it out.")
        grids = _workbook(data, name, sheet)
        for position, grid in enumerate(grids):
            # A log that was opened in a spreadsheet starts with a line of one cell.
            if (grid.cells[:1] != "").sum() < 2:
                text = "\n".join(map("\t".join, grid.cells))
                grids[position] = read_log(text, grid.name, notes) or grid
        return grids
    if sheet is not None and not mixed:
        cause = say("{sheet} has no effect on {}, which is not a workbook.", name)
        raise CannotApply(cause, "Leave it out.")
    _check_size(name, max(data.count(b"\n"), data.count(b"\r")), 1)
    text = decode(data, name, encoding, notes)
    del data
    text = _clean(text)
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _json(text, name)
    log = read_log(text, name, notes)
    return [delimited(text, name) if log is None else log]


def foreign(path: PathLike) -> Note | None:
    """How to get a table from a file that only another program can open."""
    path = Path(path)
    for suffix, program, remedy in _FOREIGN:
        if re.search(rf"\.({suffix})$", path.name, re.IGNORECASE):
            # The whole name stays, so that the line cannot replace a table of the user's.
            file = json.dumps(path.as_posix(), ensure_ascii=False)
            to = json.dumps(f"{path.as_posix()}.csv", ensure_ascii=False)
            cause = f"{path} is in {program}'s own format."
            return Note(cause, remedy.format(file=file, csv=to))
    return None


def with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index that has a name, or holds text, is a column too."""
    if any(frame.index.names) or not pd.api.types.is_numeric_dtype(frame.index.dtype):
        names = [name or "" for name in frame.index.names]
        return frame.reset_index(names=names, allow_duplicates=True)
    return frame


def from_frame(frame: pd.DataFrame) -> Table:
    """A DataFrame as a table."""
    frame = with_index(frame)
    cells = np.empty(frame.shape, dtype=object)
    for column in range(frame.shape[1]):
        values = frame.iloc[:, column]
        codes, seen = pd.factorize(
            values.map(_text, "ignore") if values.dtype == object else values
        )
        cells[:, column] = np.array([*map(_text, seen.tolist()), ""], dtype=object)[codes]
    table = _table("the DataFrame", cells, np.arange(len(frame)) + 1, "row")
    return replace(table, header=[_text(name) for name in frame.columns])


def delimited(text: str, name: str) -> Table:
    """The cells of a text, whichever its separator."""
    # jsPsych can put a whole drawing or a mouse track in one cell.
    csv.field_size_limit(2**30)
    if "```" in text:
        text = _FENCE.sub("", text)
    # Excel's way to name the separator.
    if declared := re.match(r'"?sep=(.)"?\1*[\r\n]', text):
        text, separator = text[declared.end() - 1 :], declared[1]
    else:
        separator = _separator(text, name)
    if separator != " ":
        text = re.sub(rf'" +(?=[{re.escape(separator)}\r\n]|\Z)', '"', text)
    try:
        return _split(text, name, separator, csv.QUOTE_MINIMAL)
    except csv.Error as error:
        if joined := re.search(r'(?m)^\[\s*\{\s*"\w+":|^\{"\w+":[^\t]*$', text):
            line = text.count("\n", 0, joined.start()) + 1
            cause = f"{name}, line {line}, is JSON, but the lines above it are a table."
            raise OrthonetError(
                cause, "Put the JSON in a file of its own, and give both."
            ) from error
        # Frequency lists and other tab-separated files are often written with no quoting at all.
        if separator in ",;":
            raise OrthonetError(str(error)) from error
        return _split(text, name, separator, csv.QUOTE_NONE)


def _separator(text: str, name: str) -> str:
    lines = [line for line in text[:200_000].splitlines() if line.strip()][:60]
    sample = "\n".join(lines)
    candidates = [mark for mark in _SEPARATORS if mark in sample] or [" "]
    separator = candidates[0]
    # clevercsv takes a third of a second to import, so it is left alone if there is no choice.
    if len(candidates) > 1:
        import clevercsv

        dialect = clevercsv.Sniffer().sniff(sample, delimiters=candidates)
        if dialect is None and any(_gives_table(lines, mark) for mark in candidates):
            raise OrthonetError(
                f"Cannot tell what separates the cells of {name}.",
                "Name it in a new first line, as in sep=; or save the file as a workbook.",
            )
        separator = dialect.delimiter if dialect else ""
    return separator if separator and _gives_table(lines, separator) else _NO_SEPARATOR


def _gives_table(lines: list[str], separator: str) -> bool:
    """Whether a separator makes columns, and does not merely cut some entries of a list."""
    if separator != " ":
        rows = list(csv.reader(lines, delimiter=separator))
        return 3 * sum(len(row) > 1 for row in rows) > len(rows)
    # Spaces also part phonemes, so they count only beside a column of numbers.
    rows = [line.replace('"', "").split() for line in lines[1:] or lines]
    if len({len(row) for row in rows}) != 1 or len(rows[0]) == 1:
        return False
    return any(all(map(is_number, column)) for column in zip(*rows, strict=True))


def _split(text: str, name: str, separator: str, quoting: Any) -> Table:
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8")
    reader = csv.reader(
        stream, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    cells: list[str] = []
    widths, ends = [], [0]
    try:
        for row in reader:
            # Interned, the million copies of a rater's name are one string.
            cells.extend(map(sys.intern, map(str.strip, row)))
            widths.append(len(row))
            ends.append(reader.line_num)
    except csv.Error as error:
        raise csv.Error(
            f'{name}, line {ends[-1] + 1}, has a quotation mark (") that is not closed where its '
            "cell ends. Remove it, or save the file again from a spreadsheet."
        ) from error
    width = max(widths, default=0)
    _check_size(name, len(widths), width)
    grid = np.full((len(widths), width), "", dtype=object)
    grid[np.arange(width) < np.array(widths, dtype=int)[:, None]] = np.array(cells, dtype=object)
    if widths[:1] == [width - 1] and set(widths[1:]) - {0} == {width} and text.startswith('"'):
        # R's write.table gives the row names no heading.
        grid[0] = ["", *grid[0, :-1]]
    return _table(name, grid, np.array(ends[:-1], dtype=int) + 1, "line")


def _workbook(data: bytes, name: str, sheet: str | None) -> list[Table]:
    try:
        if data.startswith(b"PK"):
            _check_archive(zipfile.ZipFile(io.BytesIO(data)), name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            _from_rows(
                f"{name}, sheet {title}" if len(book.sheet_names) > 1 else name,
                book.get_sheet_by_name(title).to_python(skip_empty_area=False),
                "row",
            )
            for title in _sheet_titles(book, name, sheet)
        ]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise OrthonetError(
            f"Cannot open {name} as a workbook. If it is a zip archive, unpack it; "
            "if it is damaged or has a password, save it again as .xlsx or CSV."
        ) from error


def _sheet_titles(book: CalamineWorkbook, name: str, sheet: str | None) -> list[str]:
    """The sheet with this title or number, or else all that are visible."""
    if sheet is None or sheet == "*":
        sheets = book.sheets_metadata
        return [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    titles = [title for title in book.sheet_names if title.casefold() == sheet.casefold()]
    if not titles and sheet.isdecimal() and int(sheet) > 0:
        titles = book.sheet_names[int(sheet) - 1 : int(sheet)]
    if not titles:
        listing = examples(book.sheet_names, 30)
        raise NothingToRead(f"{name} has no sheet {sheet!r}.", f"Its sheets are {listing}.")
    return titles


def _check_archive(archive: zipfile.ZipFile, name: str) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
        raise OrthonetError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB. Save it as CSV."
        )
    # A sheet is loaded as a full rectangle, so one stray cell in a far corner would fill memory.
    for member in archive.namelist():
        if member.startswith("xl/worksheets/sheet"):
            xml = archive.read(member)
            columns = set(re.findall(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>', xml))
            last = re.match(rb'<c r="[A-Z]+(\d+)', xml[xml.rfind(b'<c r="') :][:30])
            width = 0
            for letter in max(columns, key=lambda letters: (len(letters), letters), default=b"A"):
                width = 26 * width + letter - ord("A") + 1
            _check_size(name, int(last[1]) if last else 0, width)


def _json(text: str, name: str) -> list[Table]:
    """One array of trials, one trial a line, or several arrays in a row as JATOS exports them."""
    values, position = [], 0
    while start := re.compile(r"\S").search(text, position):
        try:
            value, position = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise OrthonetError(f"{name} is not valid JSON ({error}). Export it again.") from error
        wrapped = isinstance(value, dict) and (value.get("trials") or value.get("data"))
        values.append(_with_ids(wrapped, value) if isinstance(wrapped, list) else value)
    runs: list[Any] = values if all(isinstance(value, list) for value in values) else [values]
    tables = []
    for number, trials in enumerate(runs, 1):
        if not all(isinstance(trial, dict) for trial in trials):
            raise NothingToRead(f"{name} is JSON, but not a list of trials.", "Export it as CSV.")
        header = list(dict.fromkeys(field for trial in trials for field in trial))
        _check_size(name, len(trials), len(header))
        rows = [[trial.get(field) for field in header] for trial in trials]
        title = f"{name}, result {number}" if len(runs) > 1 else name
        tables.append(replace(_from_rows(title, rows, "trial"), header=header))
    return tables


def _with_ids(trials: list[Any], wrapper: dict[str, Any]) -> list[Any]:
    """OSWeb and lab.js say whose the trials are once, beside them."""
    about = wrapper.get("context") or wrapper.get("metadata")
    if not isinstance(about, dict):
        return trials
    ids = {name: about[name] for name in about if name == "id" or name.endswith("ResultId")}
    return [ids | trial if isinstance(trial, dict) else trial for trial in trials]


def _from_rows(name: str, rows: Sequence[Iterable[Any]], unit: str) -> Table:
    cells = np.array([[sys.intern(_text(cell)) for cell in row] for row in rows], dtype=object)
    return _table(name, cells if rows else cells.reshape(0, 0), np.arange(len(rows)) + 1, unit)


def _table(name: str, cells: np.ndarray, lines: np.ndarray, unit: str) -> Table:
    return Table(name, [], cells, np.array([name], dtype=object).repeat(len(cells)), lines, unit)


def _text(value: Any) -> str:
    """A typed cell as a CSV file would hold it. Excel turns the item *true* into a boolean."""
    if isinstance(value, str):
        return _clean(value).strip()
    if isinstance(value, bool | dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _clean(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _check_size(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS + 1:
        raise OrthonetError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    if rows * columns > MAX_CELLS:
        raise OrthonetError(
            f"{name} spans {rows:,} rows and {columns:,} columns, over the limit of "
            f"{MAX_CELLS:,} cells. Delete stray cells, and columns that you do not need."
        )
