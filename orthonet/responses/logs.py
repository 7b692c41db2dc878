"""What the readers of the programs have in common."""

import csv
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from orthonet.core import examples
from orthonet.responses import names
from orthonet.tables.item_columns import FEW_LEVELS
from orthonet.tables.keys import key, matching
from orthonet.tables.numbers import is_missing
from orthonet.tables.table import NothingToRead, Table, distinct, each, mostly, new_grid

_VAGUE_ID = "(sona|user|openlab)?id|code"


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
    grid = new_grid(name, np.array(rows, dtype=object), np.array(list(records)), "line")
    return replace(grid, header=header)


def short_names(*tables: Table) -> dict[str, str]:
    """What each file's participants are named after: its stem, if no two stems are alike."""
    files = [file for table in tables for file in distinct(table.files)]
    stems = {file: re.sub(r"\.\w+(?=$|, (sheet|result) )", "", Path(file).name) for file in files}
    return stems if len(set(stems.values())) == len(stems) else {file: file for file in files}


def first_filled(
    table: Table, columns: Iterable[int], clean: Callable[[str], str] = str
) -> np.ndarray:
    """Each row's first filled cell among these columns, of which there may be none."""
    cells = np.full(len(table), "", dtype=object)
    for column in columns:
        cells = np.where(cells == "", each(table[column], clean), cells)
    return cells


def cells_of(table: Table, pattern: str) -> np.ndarray:
    return first_filled(table, matching(table.keys, pattern))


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


def with_new_columns(table: Table, columns: Mapping[str, np.ndarray]) -> Table:
    """The table with those of these columns that it lacks."""
    new = {name: cells for name, cells in columns.items() if name and not table.lookup(name)}
    return with_columns(table, new)


def without_nulls(table: Table) -> Table:
    """The table with NULL as an empty cell, except where it is a word like the others."""
    cells = table.cells.copy()
    is_null = (cells == "NULL") | (cells == "null")
    has_value = ~is_null & (cells != "")
    for column in np.flatnonzero(is_null.any(axis=0)):
        counts = Counter(cells[has_value[:, column], column])
        # A trial has values in these columns, and a break does not.
        of_trials = has_value[has_value[:, column]].all(axis=0)
        of_trials[column] = False
        for null, same_case in (("NULL", str.isupper), ("null", str.islower)):
            rows = cells[:, column] == null
            if len(counts) >= FEW_LEVELS and mostly(counts, same_case):
                in_trials = rows & has_value[:, of_trials].all(axis=1)
                if in_trials.sum() <= max(counts.values()):
                    rows &= ~in_trials
            cells[rows, column] = ""
    return replace(table, cells=cells)


def with_participants(
    table: Table, runs: np.ndarray, labels: np.ndarray, notes: list[str], *patterns: str
) -> Table:
    """The table with a column "participant": the lab's id for each run, or else the run's label.

    An id is often logged in only one of a run's rows. ``patterns`` say where, if the program knows.
    """
    patterns = patterns or ("participant", names.PARTICIPANT, _VAGUE_ID)
    for column in (column for pattern in patterns for column in matching(table.keys, pattern)):
        given = ~each(table[column], is_missing, bool)
        pairs = set(zip(runs[given], table[column][given], strict=True))
        ids = dict(pairs)
        is_vague = bool(matching([table.keys[column]], _VAGUE_ID))
        varies_in_a_run = len(ids) < len(pairs)
        if varies_in_a_run and not is_vague and not distinct(labels):
            # Only the file said that this was one run, and the column knows better.
            return with_columns(table, {"participant": table[column]})
        # An id that changes within a run is an item's, and one that many share is a list's.
        fewest = max(min(2, len(pd.unique(runs))), len(ids) / 2 if is_vague else 0)
        if not varies_in_a_run and len(set(ids.values())) >= fewest:
            return _with_ids(table, column, runs, ids, labels, notes)
    return with_columns(table, {"participant": labels}) if distinct(labels) else table


def _with_ids(
    table: Table,
    column: int,
    runs: np.ndarray,
    ids: dict[str, str],
    labels: np.ndarray,
    notes: list[str],
) -> Table:
    if table.title(column) != "participant":
        notes.append(f"The column participant has the ids in column {table.title(column)}.")
    if shared := sorted(name for name, n_runs in Counter(ids.values()).items() if n_runs > 1):
        notes.append(f"In several runs, and taken for one rater each: {examples(shared)}.")
    if set(labels) & set(ids.values()):
        labels = "run " + labels  # A run with no id must not take another's.
    logged = each(runs, lambda run: ids.get(run, ""))
    table = with_columns(table, {table.header[column]: logged})
    return with_columns(table, {"participant": np.where(logged == "", labels, logged)})
