"""Ratings, from whatever the experiment software wrote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from orthonet.core import Choice, OrthonetError, counted, examples, listed, named, say
from orthonet.responses import headings, layouts, names, selection
from orthonet.responses.columns import Scale
from orthonet.responses.layouts import ITEM, KEPT, PARTICIPANT, RATING, SOURCE, TIME, Request, Tidy
from orthonet.responses.prompts import bare
from orthonet.responses.scales import parse_scale, to_numbers
from orthonet.responses.settings import RatingsFile, RatingsSource
from orthonet.responses.sources import load, rater_names
from orthonet.tables.formats import from_frame
from orthonet.tables.keys import key, matching
from orthonet.tables.numbers import is_missing, is_number
from orthonet.tables.table import NothingToRead, Table, distinct, each, join, none_of
from orthonet.tables.writing import unguarded

# What SPSS users and Qualtrics write for "no answer".
_CODES = (99, 999, 9999, -99, -999, -9999)


@dataclass(frozen=True)
class Ratings:
    """``trials`` has a row for each rating: ``participant``, ``item``, ``rating``, then ``keep``.

    ``notes`` say what was read and what was left out. ``item_means`` is true if the file names no
    raters; ``participant`` is then the same in every row.
    """

    trials: pd.DataFrame
    notes: tuple[str, ...]
    item_means: bool
    rating_name: str


def read_ratings(
    sources: RatingsSource, *, keep: Sequence[str] = (), optional: bool = False, **options: Any
) -> Ratings:
    """Read long or wide tables, item means, or an experiment program's exports.

    ``sources`` is a file, a folder, a list of them or a DataFrame. ``keep`` names numeric columns
    to bring along. If they are ``optional``, one that has no values is left out. ``options`` are
    those of ``RatingsFile``. Where two readings are plausible, the error has the choices.
    """
    how = RatingsFile(**options)
    request = Request(
        how.item,
        how.rating,
        how.participant,
        parse_scale(how.scale) if how.scale else {},
        selection.parse_where(how.where),
        selection.parse_trim(how.trim) if how.trim else None,
        [name for name in keep if name not in ("participant", "item", "rating")],
        optional,
    )
    notes: list[str] = []
    if isinstance(sources, pd.DataFrame):
        tables: list[Table | NothingToRead] = [headings.trimmed(from_frame(sources))]
    else:
        tables = load(listed(sources), request, how, notes)
    parts = _tidy(tables, request, notes)
    table = join([part.table for part in parts])
    item_means = _are_means(parts, table)
    table = _named(table, request, item_means, notes)
    trials = _numeric(table, request, notes)
    by = "as item means" if item_means else f"by {counted(len(set(trials.participant)), 'rater')}"
    items = counted(trials["item"].str.lower().nunique(), "item")
    notes.append(f"Read {counted(len(trials), 'rating')} of {items}, {by}.")
    return Ratings(trials, tuple(dict.fromkeys(notes)), item_means, parts[0].rating_name)


def _tidy(tables: list[Table | NothingToRead], request: Request, notes: list[str]) -> list[Tidy]:
    parts, passed = [], []
    while tables:
        table = tables.pop(0)
        if isinstance(table, NothingToRead):
            passed.append(table)
            continue
        own: list[str] = []
        try:
            parts.append(layouts.tidy(table, request, own))
            notes.extend(own)
        except NothingToRead as error:
            passed.append(error)
    if not parts:
        raise none_of(passed[:10])
    notes.extend(f"Left out a file: {reason.cause}" for reason in passed)
    return parts


def _are_means(parts: list[Tidy], table: Table) -> bool:
    """Whether these are item means. Files of different measures are refused, not pooled."""
    keys = [key(part.rating_name) for part in parts]
    means = [it for it in matching(keys, names.MEAN) if parts[it].anonymous]
    usual = matching(keys, rf"{names.RATING}|.+response|{names.RATINGS[1]}")
    if (0 < len(means) < len(parts)) or (len(set(keys)) > 1 and len(usual) < len(parts)):
        found = "".join(f"\n  {part.table.name}: {part.rating_name}" for part in parts[:12])
        raise OrthonetError(
            "The files seem to hold different measures.", f"Give only those of one kind:{found}"
        )
    return bool(means) or (parts[0].anonymous and len(distinct(table.files)) == 1)


def _named(table: Table, request: Request, item_means: bool, notes: list[str]) -> Table:
    """The table with a rater in every row, and its items without markup."""
    raters, files = each(table[PARTICIPANT], unguarded), table.files
    blank = raters == ""
    for row in np.flatnonzero(blank & pd.Series(files).isin(set(files[~blank])).to_numpy()):
        if not is_missing(table[RATING][row]):
            raise OrthonetError(
                f"{table.place(row)}, has a rating but no rater.",
                say(
                    "Fill in every row's rater or, if each file is one rater, "
                    "use {participant:file}."
                ),
            )
    if item_means:
        raters[:] = "mean"
    elif blank.any():
        stems = rater_names(distinct(files))
        unnamed = ~pd.Series(files).isin(set(files[~blank])).to_numpy()
        raters[unnamed] = each(files[unnamed], stems.__getitem__)
        if unnamed.any():
            notes.append(
                f"Raters are named after their files: {examples(distinct(raters[unnamed]), 4)}."
            )
    if len(distinct(files)) > 1 and not item_means:
        _check_shared_ids(raters, table, request, notes)
    cells = table.cells
    cells[:, PARTICIPANT], cells[:, ITEM] = raters, each(each(table[ITEM], unguarded), bare)
    return replace(table, cells=cells).without(table[ITEM] == "", "with no item", notes)


def _check_shared_ids(raters: np.ndarray, table: Table, request: Request, notes: list[str]) -> None:
    files = pd.Series(table.files).groupby(raters).nunique()
    shared = [rater for rater in files.index[files > 1] if rater]
    if len(files) == len(shared) == 1 and not request.participant:
        raise OrthonetError(
            f"Every file names the same rater, {shared[0]}.",
            say("Give {participant} the column that names the raters, or choose"),
            [Choice({"participant": "file"}, "each file is another rater")],
        )
    if shared:
        notes.append(f"In several files, and taken for one rater each: {examples(shared)}.")


def _numeric(table: Table, request: Request, notes: list[str]) -> pd.DataFrame:
    everyone = table
    ratings = _numbers(table, RATING, None, request.scale, notes)
    given = ~np.isnan(ratings)
    if not given.any():
        raise OrthonetError(
            f"Every rating in {table.name} is missing.", say("Check {rating} and {where}.")
        )
    table, ratings = table.without(~given, "with no rating", notes), ratings[given]
    _check_range(table, ratings, notes)
    if request.trim:
        own = (table[TIME] == table[RATING]).all()
        times = ratings if own else _numbers(table, TIME, "of response times", {}, notes)
        cut = np.zeros(len(table), dtype=bool)
        for rows, what in selection.outliers(times, table[PARTICIPANT], request.trim):
            table.without(rows, what, notes)
            cut |= rows
        table, ratings = table.take(~cut), ratings[~cut]
    for column, noun in ((PARTICIPANT, "rater"), (ITEM, "item")):
        left = set(distinct(table[column]))
        if lost := [name for name in distinct(everyone[column]) if name not in left]:
            notes.append(f"No rating is left for {counted(len(lost), noun)}: {examples(lost)}.")
    trials = pd.DataFrame(
        {"participant": table[PARTICIPANT], "item": table[ITEM], "rating": ratings}
    )
    for column, name in enumerate(request.keep, KEPT):
        trials[name] = _numbers(table, column, name, {}, notes)
    return trials.dropna(axis=1, how="all") if request.optional else trials


def _numbers(
    table: Table, column: int, name: str | None, scale: Scale, notes: list[str]
) -> np.ndarray:
    codes, cells = pd.factorize(table[column])
    values = to_numbers(cells, scale, notes)
    unread = [position for position, cell in enumerate(cells) if cell not in values]
    if not unread:
        return np.array([values[cell] for cell in cells], dtype=float)[codes]
    rows = np.flatnonzero(np.isin(codes, unread))
    row, labels = rows[0], [" ".join(cells[position].split()) for position in unread]
    remedy = "Correct it, or empty the cell."
    if len(rows) > 1:
        scaling = ""
        typos = any(re.search(r"\d", label) and len(label) < 5 for label in labels)
        if column == RATING and not typos and len(labels) < 12:
            mixed = any(map(is_number, cells)) or scale
            example = ",".join(f"{label}=N" if mixed else label for label in labels)
            order = "with their numbers for N" if mixed else "with every label, lowest first"
            scaling = say(", or use {} {}", named("scale", example), order)
        remedy = say(
            "{:,} cells are unreadable ({}). Correct them{}, or leave their rows out with {where}.",
            len(rows), examples(labels, 7), scaling,
        )  # fmt: skip
    raise OrthonetError(
        f"{table.place(row)}, column {name or table[SOURCE][row]}: "
        f"cannot read {labels[0][:60]!r} as a number.",
        remedy,
    )


def _check_range(table: Table, ratings: np.ndarray, notes: list[str]) -> None:
    """On a short scale, a far-off value is a code for "missing" or a slip of the finger."""
    on_scale = np.abs(ratings) <= 11
    off = np.unique(ratings[~on_scale])
    points = np.unique(ratings[on_scale])
    if not 0 < len(off) <= 3 or on_scale.mean() < 0.6 or len(points) > 12 or (points % 1).any():
        return
    span = f"the other ratings run from {points[0]:g} to {points[-1]:g}"
    for code in off[np.isin(off, _CODES)]:
        row = int(np.argmax(ratings == code))
        raise OrthonetError(
            f"{table.place(row)}, column {table[SOURCE][row]}: {code:g} looks like a code for a "
            f"missing rating, as {span}.",
            "To leave such ratings out, add",
            [named("where", f"rating!={code:g}")],
        )
    if np.abs(off).min() > 2 * np.abs(points).max():
        values = ", ".join(f"{value:g}" for value in off)
        notes.append(f"Check the rating {values} ({table.places(~on_scale)}): {span}.")
