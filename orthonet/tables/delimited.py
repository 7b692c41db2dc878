"""Delimited text as a grid of cells."""

import csv
import io
import re
import sys
from array import array
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from orthonet.core import OrthonetError
from orthonet.tables.numbers import is_number
from orthonet.tables.table import Table, check_size, new_grid

_SEPARATORS = ("\t", ";", ",", "|")
_NO_SEPARATOR = "\x1f"
_SAMPLE_LINES = 60
# What a table that was copied from a chat or a README has round it.
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)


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
    if separator != " " and '" ' in text:
        text = re.sub(rf'" +(?=[{re.escape(separator)}\r\n]|\Z)', '"', text)
    try:
        return _split(text, name, separator, csv.QUOTE_MINIMAL)
    except csv.Error as error:
        if joined := re.search(r'(?m)^\[\s*\{\s*"\w+":|^\{"\w+":[^\t]*$', text):
            line = text.count("\n", 0, joined.start()) + 1
            cause = f"{name}, line {line}, is JSON, but the lines above it are a table."
            remedy = "Put the JSON in a file of its own, and give both."
            raise OrthonetError(cause, remedy) from error
        if separator in ",;":
            raise OrthonetError(str(error)) from error
        # Frequency lists and other tab-separated files are often written with no quoting at all.
        return _split(text, name, separator, csv.QUOTE_NONE)


def _separator(text: str, name: str) -> str:
    import clevercsv

    lines = [line for line in text[:200_000].splitlines() if line.strip()][:_SAMPLE_LINES]
    dialect = clevercsv.Sniffer().sniff("\n".join(lines), delimiters=_SEPARATORS)
    if dialect is None and not all(_is_a_list(lines, mark) for mark in _SEPARATORS):
        raise OrthonetError(
            f"Cannot tell what separates the cells of {name}.",
            "Name it in a new first line, as in sep=; or save the file as a workbook.",
        )
    separator = dialect.delimiter if dialect and dialect.delimiter else " "
    return _NO_SEPARATOR if _is_a_list(lines, separator) else separator


def _is_a_list(lines: list[str], separator: str) -> bool:
    """Whether a separator would merely cut some entries of a list, and not make columns."""
    if separator != " ":
        return 3 * sum(separator in line for line in lines) <= len(lines)
    # Spaces also part phonemes and phrases, so they count only beside a column of numbers.
    rows = [line.replace('"', "").split() for line in lines[1:] or lines]
    if len({len(row) for row in rows}) != 1 or len(rows[0]) == 1:
        return True
    return not any(all(map(is_number, column)) for column in zip(*rows, strict=True))


def _split(text: str, name: str, separator: str, quoting: Any) -> Table:
    # A StringIO would take four bytes for each character.
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8")
    read = partial(
        csv.reader, stream, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    widths, lines = _shape(read(), name)
    width = int(widths.max(initial=0))
    check_size(name, len(widths), width)
    stream.seek(0)
    # Interned, the million copies of a rater's name are one string.
    cells = map(sys.intern, map(str.strip, chain.from_iterable(read())))
    grid = np.full((len(widths), width), "", dtype=object)
    grid[np.arange(width) < widths[:, None]] = np.fromiter(cells, object, widths.sum())
    lacks_a_heading = len(widths) > 1 and widths[0] == width - 1 and text.startswith('"')
    if lacks_a_heading and np.isin(widths[1:], (0, width)).all():
        # R's write.table gives the row names no heading.
        grid[0] = ["", *grid[0, :-1]]
    return new_grid(name, grid, lines, "line")


def _shape(reader: Any, name: str) -> tuple[np.ndarray, np.ndarray]:
    """How many cells each row has, and the line on which it starts."""
    widths, ends = array("i"), array("i", [0])
    try:
        for row in reader:
            widths.append(len(row))
            ends.append(reader.line_num)
    except csv.Error as error:
        raise csv.Error(
            f'{name}, line {ends[-1] + 1}, has a quotation mark (") that is not closed where its '
            "cell ends. Remove it, or save the file again from a spreadsheet."
        ) from error
    return np.array(widths), np.array(ends[:-1]) + 1
