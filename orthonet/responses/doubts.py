"""Numbers that can be read, and yet are unlikely to be responses on one scale.

Each function gives its doubts as questions. A doubt is raised, or with ``as_is`` only noted.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from orthonet.core import Choice, Note, OrthonetError, examples
from orthonet.responses.request import PARTICIPANT, RATING, SOURCE
from orthonet.responses.selection import where
from orthonet.responses.trimming import Trim
from orthonet.responses.values import leaving_out
from orthonet.tables.table import Table, distinct

# What SPSS users, Qualtrics and survey tools write for "no answer".
_CODES = frozenset((9, 66, 77, 88, 97, 98, 99, 777, 888, 998, 999, 9999, 99999, 999999))
_NEGATIVE_CODES = frozenset((-1, -7, -8, *(-code for code in _CODES)))
_SHORT = 11  # The highest point of a short scale.
_ENOUGH = 12  # Fewer ratings do not show where a scale ends.


def settle(doubts: Iterator[Note], *, as_is: bool, notes: list[str]) -> None:
    for doubt in doubts:
        if not as_is:
            anyway = Choice({"as_is": True}, "if the values are right")
            raise OrthonetError(doubt.cause, doubt.remedy, [*doubt.choices, anyway])
        notes.append(f"Warning: analysed as it stands. {doubt.cause}")


def off_scale(table: Table, values: np.ndarray, *, timed: bool) -> Iterator[Note]:
    """Codes for a missing answer, and slips of the finger: a few values apart from all others."""
    points, counts = np.unique(values, return_counts=True)
    cuts = sorted(product(range(4), repeat=2), key=sum, reverse=True)[:-1]
    for low, high in ((low, len(points) - high) for low, high in cuts):
        rest, uses = points[low:high], counts[low:high]
        if high - low < 2 or uses.sum() < 0.6 * len(values):
            continue
        edges = [at for at in (low - 1, high) if 0 <= at < len(points)]
        if all(_apart(points[at], counts[at], rest, uses, timed=timed) for at in edges):
            rows = (values < rest[0]) | (values > rest[-1])
            cells, row = distinct(table[RATING][rows]), int(rows.argmax())
            coded = set(values[rows]) <= _CODES | _NEGATIVE_CODES
            what = "looks like a code for a missing rating" if coded else "lies far off the scale"
            yield Note(
                f"{table.place(row)}, column {table[SOURCE][row]}: {' or '.join(cells)} {what}, "
                f"as the other ratings run from {rest[0]:g} to {rest[-1]:g}.",
                "Correct the file, or use",
                [leaving_out(table, cells, f"leaves out {int(rows.sum()):,}")],
            )
            return


def _apart(value: float, count: int, rest: np.ndarray, uses: np.ndarray, *, timed: bool) -> bool:
    low, high, below = rest[0], rest[-1], value < rest[0]
    gap, span = low - value if below else value - high, high - low
    coded = value in (_NEGATIVE_CODES if below else _CODES)
    if coded and abs(value) > max(2 * max(-low, high), 50):
        return True
    if uses.sum() < _ENOUGH:
        return False
    if max(-low, high) <= _SHORT and not (rest % 1).any():
        step = np.diff(rest).max()
        # After 7, a 9 is a code only if an 8 should have turned up.
        if coded and gap > step and count + uses[0 if below else -1] >= 6:
            return True
        return bool(gap > 2 * step and 2 * gap > span)
    if coded and (low >= 0 if below else value >= 9999 or (value >= 999 and count > 1)):
        return True
    # Times have a long tail, whatever their heading.
    if timed or (low > 0 and np.median(rest) > 150 and not below):
        return False
    if coded and abs(value) < 10:
        return bool(2 * gap > span)
    slider = low >= 0 and 90 <= high <= 100 < value and uses[rest > 70].sum() >= 0.1 * uses.sum()
    return len(rest) > 4 and bool(gap > span * (0.2 if slider else 2))


def odd_times(table: Table, times: np.ndarray, trim: Trim | None) -> Iterator[Note]:
    """Times that nobody took: none at all, or the deadline's."""
    if (rows := times <= 0).any():
        cells, row = distinct(table[RATING][rows]), int(rows.argmax())
        hint, choices = f"leaves out {int(rows.sum()):,}", []
        if len(cells) <= 3 and not rows.all():
            choices = [leaving_out(table, cells, hint)]
        elif not rows.all():
            rule = replace(trim or Trim(), low=times[~rows].min())
            choices = [Choice({"trim": str(rule)}, hint)]
        yield Note(
            f"{table.place(row)}, column {table[SOURCE][row]}: {examples(cells, 3)} cannot be a "
            "response time. Programs write such values for an error, or for no response.",
            "Correct the file, or use",
            choices,
        )
    points, counts = np.unique(times, return_counts=True)
    if len(points) >= 20 and counts[-1] > 2 * counts[-6:-1].max():
        rows = times == points[-1]
        yield Note(
            f"In {table.name}, {counts[-1]:,} trials have the longest time, {points[-1]:g} "
            f"({table.places(rows)}). It looks like a deadline that passed with no response.",
            "Choose one",
            [leaving_out(table, distinct(table[RATING][rows]), "leaves them out")],
        )


def mixed_units(table: Table, values: np.ndarray, *, timed: bool) -> Iterator[Note]:
    """Raters in seconds beside raters in milliseconds, or on a short scale beside a slider."""
    coded = np.isin(values, [it for it in _CODES | _NEGATIVE_CODES if abs(it) > _SHORT])
    by_rater = pd.Series(np.where(coded, np.nan, np.abs(values))).groupby(table[PARTICIPANT])
    raters = by_rater.agg(["median", "max", "count", "nunique"]).dropna()
    size, ratio = ("median", 50) if timed else ("max", 5)
    # One who gives very few answers, or few different ones, shows no scale.
    telling = timed | (raters["count"] >= 4) & (raters["nunique"] > 2)
    raters = raters[telling & (raters[size] > 0)].sort_values(size)
    steps = raters[size].to_numpy()[1:] / raters[size].to_numpy()[:-1]
    for cut in np.flatnonzero(steps > ratio) + 1:
        small, large = raters[:cut], raters[cut:]
        if large["median"].min() > small[size].max():
            groups = [sorted(group.index) for group in (small, large)]
            yield Note(
                f"The raters of {table.name} do not share a unit or a scale. The median is about "
                f"{small['median'].median():g} for {examples(groups[0], 8)}, and about "
                f"{large['median'].median():g} for {examples(groups[1], 8)}.",
                "Bring them to one in the file, or use",
                [
                    where((f"participant!={it}" for it in group), f"leaves out {len(group):,}")
                    for group in groups
                    if len(group) <= 40
                ],
            )
            return


def not_accuracy(table: Table, values: np.ndarray) -> Iterator[Note]:
    """Other codes among the zeros and ones of accuracy."""
    rows = ~np.isin(values, (0, 1))
    if 0 < rows.mean() < 0.4 and not (values % 1).any() and len(np.unique(values)) < 6:
        cells, row = distinct(table[RATING][rows]), int(rows.argmax())
        yield Note(
            f"{table.place(row)}, column {table[SOURCE][row]}: {' or '.join(cells)} is neither "
            "right (1) nor wrong (0).",
            "Correct the file, or use",
            [leaving_out(table, cells, f"leaves out {int(rows.sum()):,}")],
        )


def mixed_scales(table: Table, values: np.ndarray) -> Iterator[Note]:
    """Raters who count from 0 beside raters who count from 1, and files whose scales differ."""
    if len(np.unique(values)) > 3 * _SHORT or (values % 1).any():
        return
    raters = pd.Series(values).groupby(table[PARTICIPANT]).agg(["min", "max", "count"])
    raters = raters[raters["count"] >= _ENOUGH]
    low, high = values.min(), values.max()
    lower, upper = (
        raters.index[(raters["min"] == low + shift) & (raters["max"] == high - 1 + shift)]
        for shift in (0, 1)
    )
    both = (raters["min"] == low) & (raters["max"] == high)
    if high - low > 1 and not both.any() and min(len(lower), len(upper)) >= max(2, len(raters) / 8):
        yield Note(
            f"The raters do not seem to share a scale: it runs from {low:g} to {high - 1:g} for "
            f"{examples(lower)}, and from {low + 1:g} to {high:g} for {examples(upper)}.",
            "Bring them to one in the files, or use",
        )
    if len(distinct(table.files)) < 2:
        return
    frame = pd.DataFrame({"value": values, "rater": table[PARTICIPANT]}).groupby(table.files)
    files = {
        name: rows["value"]
        for name, rows in frame
        if len(rows) >= 3 * _ENOUGH and rows["rater"].nunique() >= 3
    }
    spans = {(it.min(), it.max()): name for name, it in files.items()}
    for (span, name), (wider, other) in product(spans.items(), repeat=2):
        if span[1] - span[0] >= 3 and (~files[other].between(*span)).mean() > 0.15:
            yield Note(
                f"The files do not seem to share a scale: it runs from {span[0]:g} to {span[1]:g} "
                f"in {name}, and from {wider[0]:g} to {wider[1]:g} in {other}.",
                "Give only the files of one scale, or use",
            )
            return
