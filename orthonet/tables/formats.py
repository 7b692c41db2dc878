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
            raise OrthonetError(cause, "Leave it out.")
        grids = _workbook(data, name, sheet)
        # A log that was opened in a spreadsheet starts with a line of one cell.
        return [
            (read_log("\n".join(map("\t".join, it.cells)), it.name, notes) or it)
            if (it.cells[:1] != "").sum() < 2
            else it
            for it in grids
        ]
    if sheet is not None and not mixed:
        cause = say("{sheet} has no effect on {}, which is not a workbook.", name)
        raise OrthonetError(cause, "Leave it out.")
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
            file, to = (json.dumps(path.as_posix() + it, ensure_ascii=False) for it in ("", ".csv"))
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
    text = _FENCE.sub("", text) if "```" in text else text
    declared = re.match(r'"?sep=(.)"?\1*[\r\n]', text)
    if declared:
        text = text[declared.end() - 1 :]
    separator = declared[1] if declared else _separator(text)
    if separator != " ":
        text = re.sub(rf'" +(?=[{re.escape(separator)}\r\n]|\Z)', '"', text)
    # jsPsych can put a whole drawing or a mouse track in one cell.
    csv.field_size_limit(2**30)
    try:
        return _split(text, name, separator, csv.QUOTE_MINIMAL)
    except csv.Error as error:
        # Frequency lists and other tab-separated files are often written with no quoting at all.
        if separator in ",;":
            raise OrthonetError(str(error)) from error
        return _split(text, name, separator, csv.QUOTE_NONE)


def _separator(text: str) -> str:
    lines = [line for line in text[:200_000].splitlines() if line.strip()][:60]
    marks = [mark for mark in _SEPARATORS if 3 * sum(mark in line for line in lines) > len(lines)]
    if len(marks) > 1:
        import clevercsv  # Slow to import, and seldom needed.

        dialect = clevercsv.Sniffer().sniff("\n".join(lines), delimiters=marks)
        return (dialect and dialect.delimiter) or marks[0]
    if marks:
        return marks[0]
    # Spaces also part phonemes, so they count as separators only beside a column of numbers.
    rows = [line.split() for line in lines[len(lines) > 1 :]]
    if len({len(row) for row in rows}) != 1 or len(rows[0]) == 1:
        return _NO_SEPARATOR
    numeric = (all(is_number(it.strip('"')) for it in cells) for cells in zip(*rows, strict=True))
    return " " if any(numeric) else _NO_SEPARATOR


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
        titles = [it.name for it in book.sheets_metadata if it.visible == SheetVisibleEnum.Visible]
        if sheet is not None and sheet != "*":
            titles = [it for it in book.sheet_names if it.casefold() == sheet.casefold()]
            if not titles and sheet.isdecimal() and int(sheet) > 0:
                titles = book.sheet_names[int(sheet) - 1 : int(sheet)]
            if not titles:
                sheets = examples(book.sheet_names, 30)
                raise NothingToRead(f"{name} has no sheet {sheet!r}.", f"Its sheets are {sheets}.")
        return [
            _from_rows(
                f"{name}, sheet {title}" if len(book.sheet_names) > 1 else name,
                book.get_sheet_by_name(title).to_python(skip_empty_area=False),
                "row",
            )
            for title in titles
        ]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise OrthonetError(
            f"Cannot open {name} as a workbook. If it is a zip archive, unpack it; "
            "if it is damaged or has a password, save it again as .xlsx or CSV."
        ) from error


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
            widths = [sum((b - 64) * 26**i for i, b in enumerate(it[::-1])) for it in columns]
            _check_size(name, int(last[1]) if last else 0, max(widths, default=1))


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
    ids = {name: it for name, it in about.items() if name == "id" or name.endswith("ResultId")}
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
