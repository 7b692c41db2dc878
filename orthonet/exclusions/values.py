"""The trials' cells as numbers, or a question about those that cannot be read."""

import math
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from orthonet.core import Choice, OrthonetError, examples, say
from orthonet.exclusions.conditions import name_for, where
from orthonet.responses import scales
from orthonet.responses.scales import LONGEST_SCALE, Scale, has_number, to_numbers, write_scale
from orthonet.responses.trials import TrialTable
from orthonet.tables.table import each


def as_ratings(trials: TrialTable, scale: Scale, notes: list[str]) -> np.ndarray:
    """The responses of the trials that are kept, with NaN for a missing one and for other rows."""
    cells = pd.unique(trials["response"][trials.kept])
    values = to_numbers(cells, scale, notes)
    given = {cell: value for cell, value in values.items() if not math.isnan(value)}
    if unread := [cell for cell in cells if cell not in values]:
        raise _unreadable(trials, unread, given, scale)
    if scale and given:
        _check_cover(trials, given, scale)
        pairs = [f"{cell} = {given[cell]:g}" for cell in sorted(given, key=given.__getitem__)]
        notes.append(say("{scale} read {}.", examples(pairs, LONGEST_SCALE)))
    elif given and not any(map(has_number, given)):
        _check_steps(trials, given)
    return each(trials["response"], lambda cell: values.get(cell, np.nan), float)


def as_numbers(
    trials: TrialTable,
    cells: np.ndarray,
    title: str,
    notes: list[str],
    rows: np.ndarray | None = None,
) -> np.ndarray:
    """Another column, such as the times or a predictor. Only ``rows``, by default the trials that
    are kept, must hold numbers.
    """
    rows = trials.kept if rows is None else rows
    given = pd.unique(cells[rows])
    values = to_numbers(given, {}, notes)
    if unread := [cell for cell in given if cell not in values]:
        row = trials["row"][np.argmax(rows & (cells == unread[0]))]
        remedy = f"This column must hold numbers: in the file, correct {examples(unread)}."
        raise OrthonetError(
            _cannot_read(f"{trials.table.place(row)}, column {title}", unread[0]), remedy
        )
    return each(cells, lambda cell: values.get(cell, np.nan), float)


def leaving_out(trials: TrialTable, cells: Sequence[str], hint: str) -> Choice:
    """The choice of leaving out the responses that are written so."""
    columns = trials.response_columns
    name = name_for(trials.table, columns[0]) if len(columns) == 1 else "rating"
    return where((f"{name}!={cell}" for cell in cells), hint)


def _cannot_read(place: str, cell: str) -> str:
    why = ": it looks like a date" if scales.is_date(cell) else ""
    return f"{place}: cannot read {' '.join(cell.split())[:60]!r} as a number{why}."


def _unreadable(
    trials: TrialTable, unread: list[str], read: dict[str, float], scale: Scale
) -> OrthonetError:
    rows = trials.kept & trials["response"].isin(unread)
    cause = _cannot_read(trials.place_of_first(rows), unread[0])
    labels = [" ".join(cell.split()) for cell in unread]
    if rows.sum() > 1:
        cause += f" {rows.sum():,} cells are unreadable ({examples(labels, 7)})."
    remedy = "Correct the file"
    if any(map(scales.is_date, unread)):
        remedy = "A spreadsheet turns numbers such as 3.4 into dates. Correct the file"
    if len(unread) > LONGEST_SCALE:
        return OrthonetError(cause, say("{}, or give {rating} another column.", remedy))
    choices = []
    if rows.sum() > 1 and not any(re.search(r"\d", label) for label in labels):
        remedy = say("{}, give {scale} each label's number", remedy)
        choices += _scales_with(labels, read, scale)
    if read:
        choices.append(leaving_out(trials, unread, "leaves those ratings out"))
    return OrthonetError(cause, say("{}, or use" if choices else "{}.", remedy), choices)


def _scales_with(labels: list[str], read: dict[str, float], scale: Scale) -> list[Choice]:
    """Scales that have these labels, beside the cells that could be read."""
    if not any(map(has_number, read)):
        every = dict.fromkeys(
            label.casefold() for label in (*sorted(read, key=read.__getitem__), *labels)
        )
        return [
            Choice({"scale": write_scale(every)}, "with these labels put in order, lowest first")
        ]
    points = set(read.values())
    if scale or len(labels) > 2 or max(points) - min(points) != len(points) - 1:
        return []
    # Only the ends of the scale have words.
    ends = min(points) - 1, max(points) + 1
    ways = (
        [f"{label}={end:g}" for label, end in zip(labels, way, strict=False)]
        for way in (ends, ends[::-1])
    )
    return [Choice({"scale": write_scale(way)}) for way in ways]


def _check_cover(trials: TrialTable, given: dict[str, float], scale: Scale) -> None:
    """Refuse a scale that recodes some numbers and leaves others, or that changes nothing."""
    left = [cell for cell in given if scales.point_of(cell, scale) is None]
    left.sort(key=given.__getitem__)
    if len(left) == len(given):
        cause = say("{scale} matches none of the ratings, which are {}.", examples(left, 12))
        raise OrthonetError(cause, "List those, or leave it out.")
    as_written = to_numbers(filter(has_number, given), {}, [])
    recodes = any(as_written.get(cell, value) != value for cell, value in given.items())
    # Labels counted from 1 can stand beside numbers only if those are the same points.
    is_counted = len(scale) > 1 and list(scale.values()) == list(range(1, len(scale) + 1))
    clashes = is_counted and any(given[cell] not in scale.values() for cell in left)
    if not left or not (recodes or clashes):
        return
    cause = say("{scale} recodes some of the ratings, but not {}.", examples(left, 12))
    if len(left) > LONGEST_SCALE:
        raise OrthonetError(cause, "Give every value its number.")
    whole = {**scale, **{f"{given[cell]:g}": given[cell] for cell in left}}
    every = write_scale([f"{label}={value:g}" for label, value in whole.items()])
    choices = [
        Choice({"scale": every}, "if the others stay as they are"),
        leaving_out(trials, left, "leaves the others out"),
    ]
    raise OrthonetError(cause, "Give every value its number, or use", choices)


def _check_steps(trials: TrialTable, given: dict[str, float]) -> None:
    """Labels that skip a point of their usual scale may be a shorter scale."""
    usual, used = scales.usual_scale(given), set(given.values())
    skipped = [
        label
        for label, point in usual.items()
        if min(used) < point < max(used) and point not in used
    ]
    if skipped:
        shorter = [label for label in usual if label not in skipped]
        raise OrthonetError(
            f"In {trials.table.name}, nobody answered {' or '.join(skipped)}, which may not have "
            "been on the scale.",
            "Choose what was on offer",
            [
                Choice({"scale": write_scale(labels)}, f"{len(labels)} points")
                for labels in (shorter, usual)
            ],
        )
