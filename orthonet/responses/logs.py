"""What the programs that do not write a row for each trial have in common."""

import csv
import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from orthonet.core import examples
from orthonet.responses import names
from orthonet.tables.keys import key, matching
from orthonet.tables.numbers import is_missing
from orthonet.tables.table import NothingToRead, Table, distinct, each, mostly

_VAGUE = "(sona|user|openlab)?id|code"


def split(line: str, separator: str) -> list[str]:
    """A line's cells. Programs write quotation marks as they are, and spreadsheets quote."""
    if '"' in line:
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter=separator, strict=True))
    return line.split(separator)


def from_records(name: str, records: Mapping[int, Mapping[str, str]]) -> Table:
    """A table of the trials that start on these lines."""
    if not records:
        raise NothingToRead(f"{name} has no trials.")
    header = list(dict.fromkeys(field for record in records.values() for field in record))
    rows = [[sys.intern(record.get(field, "")) for field in header] for record in records.values()]
    files = np.array([name], dtype=object).repeat(len(rows))
    return Table(name, header, np.array(rows, dtype=object), files, np.array(list(records)))


def cells_of(table: Table, pattern: str) -> np.ndarray:
    """Each row's first filled cell among the columns that match, of which there may be none."""
    cells = np.full(len(table), "", dtype=object)
    for column in matching(table.keys, pattern):
        cells = np.where(cells == "", table[column], cells)
    return cells


def with_columns(table: Table, columns: Mapping[str, np.ndarray]) -> Table:
    """The table with these columns, each in the place of any that has its name."""
    header, cells = list(table.header), list(table.cells.T)
    for name, values in columns.items():
        if key(name) in table.keys:
            cells[table.keys.index(key(name))] = values
        else:
            header.append(name)
            cells.append(values)
    return replace(table, header=header, cells=np.column_stack(cells))


def without_nulls(table: Table) -> Table:
    """The table with NULL as an empty cell, except where it is a word like the others."""
    cells = table.cells.copy()
    for column in cells.T:
        for null in {"NULL", "null"}.intersection(pd.unique(column)):
            counts = Counter(column[column != ""])
            times, case = counts.pop(null), str.isupper if null == "NULL" else str.islower
            if len(counts) < 4 or times > max(counts.values()) or not mostly(counts, case):
                column[column == null] = ""
    return replace(table, cells=cells)


def with_raters(
    table: Table, runs: np.ndarray, labels: np.ndarray, notes: list[str], *patterns: str
) -> Table:
    """The table with a column "participant": the lab's id for each run, or else the run's label.

    An id is often logged in only one of a run's rows. ``patterns`` say where, if the program knows.
    """
    raters, everyone = labels, len(pd.unique(runs))
    patterns = patterns or ("participant", names.PARTICIPANT, _VAGUE)
    for column in (it for pattern in patterns for it in matching(table.keys, pattern)):
        given = ~each(table[column], is_missing, bool)
        pairs = set(zip(runs[given], table[column][given], strict=True))
        ids, title = dict(pairs), table.title(column)
        vague, varies = matching([table.keys[column]], _VAGUE), len(ids) < len(pairs)
        if varies and not vague and not distinct(labels):
            # Only the file said that this was one run, and the column knows better.
            return with_columns(table, {"participant": table[column]})
        # An id that changes within a run is an item's, and one that many share is a list's.
        least = max(min(2, everyone), len(ids) / 2 if vague else 0)
        if varies or len(set(ids.values())) < least:
            continue
        raters = each(runs, ids.get)
        table = with_columns(table, {table.header[column]: np.where(pd.isna(raters), "", raters)})
        # A run with no id must not take another's.
        spare = (
            each(labels, lambda label: f"run {label}")
            if set(labels) & set(ids.values())
            else labels
        )
        raters = np.where(pd.isna(raters), spare, raters)
        if title != "participant":
            notes.append(f"The column participant has the ids in column {title}.")
        if shared := sorted(it for it, count in Counter(ids.values()).items() if count > 1):
            notes.append(f"In several runs, and taken for one rater each: {examples(shared)}.")
        break
    return with_columns(table, {"participant": raters}) if distinct(raters) else table
