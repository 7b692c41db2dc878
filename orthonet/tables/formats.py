"""Delimited text, workbooks, JSON and DataFrames, as tables of text cells."""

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

from orthonet.core import Note, OrthonetError, PathLike, examples, named, say
from orthonet.core.errors import CannotApply
from orthonet.tables.delimited import delimited
from orthonet.tables.table import NothingToRead, Table, check_size, new_grid
from orthonet.tables.text import decode, label, read_bytes

MAX_UNPACKED = 500 * 10**6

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
        if not mixed:
            refuse({"encoding": encoding}, f"{name}, which is a workbook")
        grids = _workbook(data, name, sheet)
        for position, grid in enumerate(grids):
            # A log that was opened in a spreadsheet starts with a line of one cell.
            if (grid.cells[:1] != "").sum() < 2:
                text = "\n".join(map("\t".join, grid.cells))
                grids[position] = read_log(text, grid.name, notes) or grid
        return grids
    if not mixed:
        refuse({"sheet": sheet}, f"{name}, which is not a workbook")
    check_size(name, max(data.count(b"\n"), data.count(b"\r")), 1)
    text = decode(data, name, encoding, notes)
    del data
    text = _clean(text)
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _json(text, name)
    log = read_log(text, name, notes)
    return [delimited(text, name) if log is None else log]


def refuse(options: dict[str, str | None], source: str) -> None:
    """Stop if any of these options is given, since this kind of source has no use for them."""
    for name, value in options.items():
        if value is not None:
            raise CannotApply(say("{} has no effect on {}.", named(name), source), "Leave it out.")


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
    table = new_grid("the DataFrame", cells, np.arange(len(frame)) + 1, "row")
    return replace(table, header=[_text(name) for name in frame.columns])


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
            check_size(name, int(last[1]) if last else 0, width)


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
        check_size(name, len(trials), len(header))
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
    return new_grid(name, cells if rows else cells.reshape(0, 0), np.arange(len(rows)) + 1, unit)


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
