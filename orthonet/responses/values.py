"""A tidy table's cells as numbers, or a question about those that cannot be read."""

import math
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from orthonet.core import Choice, OrthonetError, examples, say
from orthonet.responses import scales
from orthonet.responses.request import RATING, SOURCE
from orthonet.responses.scales import Scale, has_number, point_of, to_numbers, write_scale
from orthonet.responses.selection import where
from orthonet.tables.table import Table, distinct

_MOST_LABELS = 12


def ratings(table: Table, scale: Scale, notes: list[str]) -> np.ndarray:
    """The ratings, with NaN for a missing one."""
    codes, cells = pd.factorize(table[RATING])
    values = to_numbers(cells, scale, notes)
    if unread := [cell for cell in cells if cell not in values]:
        raise _unreadable(table, unread, values, scale)
    given = {cell: value for cell, value in values.items() if not math.isnan(value)}
    if scale and given:
        _check_cover(table, given, scale)
        pairs = [f"{cell} = {given[cell]:g}" for cell in sorted(given, key=given.__getitem__)]
        notes.append(say("{scale} read {}.", examples(pairs, _MOST_LABELS)))
    elif given and not any(map(has_number, given)):
        _check_steps(table, given)
    return np.array([values[cell] for cell in cells], dtype=float)[codes]


def numbers(table: Table, column: int, name: str, notes: list[str]) -> np.ndarray:
    """A column of times or of the user's predictor, with NaN where a cell is empty."""
    codes, cells = pd.factorize(table[column])
    values = to_numbers(cells, {}, notes)
    if unread := [cell for cell in cells if cell not in values]:
        remedy = "Correct it, or empty the cell."
        if len(unread) > 1:
            remedy = f"This column must hold numbers: in the file, recode {examples(unread)}."
        raise OrthonetError(_cannot_read(table, column, name, unread[0]), remedy)
    return np.array([values[cell] for cell in cells], dtype=float)[codes]


def leaving_out(table: Table, cells: Sequence[str], hint: str = "") -> Choice:
    """The choice of leaving out the ratings that are written so."""
    sources = distinct(table[SOURCE])
    own = len(sources) == 1 and not re.search(r"[=<>!]", sources[0])
    return where((f"{sources[0] if own else 'rating'}!={cell}" for cell in cells), hint)


def _cannot_read(table: Table, column: int, name: str | None, cell: str) -> str:
    row = int(np.argmax(table[column] == cell))
    why = ": it looks like a date" if scales.is_date(cell) else ""
    shown = " ".join(cell.split())[:60]
    place = f"{table.place(row)}, column {name or table[SOURCE][row]}"
    return f"{place}: cannot read {shown!r} as a number{why}."


def _unreadable(
    table: Table, unread: list[str], values: dict[str, float], scale: Scale
) -> OrthonetError:
    cause = _cannot_read(table, RATING, None, unread[0])
    labels = [" ".join(cell.split()) for cell in unread]
    if (count := int(pd.Series(table[RATING]).isin(unread).sum())) > 1:
        cause += f" {count:,} cells are unreadable ({examples(labels, 7)})."
    remedy = "Correct the file"
    if any(map(scales.is_date, unread)):
        remedy = "A spreadsheet turns numbers such as 3.4 into dates. Correct the file"
    if len(unread) > _MOST_LABELS:
        return OrthonetError(cause, say("{}, or give {rating} another column.", remedy))
    read = {cell: value for cell, value in values.items() if not math.isnan(value)}
    worded = count > 1 and not any(re.search(r"\d", label) for label in labels)
    choices = _scales_with(labels, read, scale) if worded else []
    if read:
        choices.append(leaving_out(table, unread, "leaves those ratings out"))
    if worded:
        remedy = say("{}, give {scale} each label's number", remedy)
    return OrthonetError(cause, say("{}, or use", remedy) if choices else remedy + ".", choices)


def _scales_with(labels: list[str], read: dict[str, float], scale: Scale) -> list[Choice]:
    """Scales that have these labels, beside the cells that could be read."""
    if not any(map(has_number, read)) and list(scale.values()) == list(range(1, len(scale) + 1)):
        every = [*(scale or sorted(read, key=read.__getitem__)), *labels]
        every = list(dict.fromkeys(" ".join(label.casefold().split()) for label in every))
        return [
            Choice({"scale": write_scale(every)}, "with these labels put in order, lowest first")
        ]
    if scale or len(labels) > 2:
        return []
    # Only the ends of a scale have words.
    points = sorted(set(read.values()))
    if points[-1] - points[0] != len(points) - 1:
        return []
    ends = points[0] - 1, points[-1] + 1
    return [
        Choice(
            {"scale": write_scale([f"{it}={end:g}" for it, end in zip(labels, way, strict=False)])}
        )
        for way in (ends, ends[::-1])
    ]


def _check_cover(table: Table, given: dict[str, float], scale: Scale) -> None:
    """Refuse a scale that recodes some numbers and leaves others, or that changes nothing."""
    left = [cell for cell in given if point_of(cell, scale) is None]
    left.sort(key=given.__getitem__)
    if len(left) == len(given):
        raise OrthonetError(
            say("{scale} matches none of the ratings, which are {}.", examples(left, 12)),
            "List those, or leave it out.",
        )
    plain = to_numbers(filter(has_number, given), {}, [])
    recodes = any(plain.get(cell, value) != value for cell, value in given.items())
    if list(scale.values()) == list(range(1, len(scale) + 1)) and len(scale) > 1:
        # Labels counted from 1 can stand beside numbers only if those are the same points.
        recodes |= any(given[cell] not in scale.values() for cell in left)
    if not left or not recodes:
        return
    choices = []
    if len(left) <= _MOST_LABELS:
        whole = {**scale, **{f"{given[cell]:g}": given[cell] for cell in left}}
        every = write_scale([f"{label}={value:g}" for label, value in whole.items()])
        choices.append(Choice({"scale": every}, "if the others stay as they are"))
        choices.append(leaving_out(table, left, "leaves the others out"))
    raise OrthonetError(
        say("{scale} recodes some of the ratings, but not {}.", examples(left, 12)),
        "Give every value its number" + (", or use" if choices else "."),
        choices,
    )


def _check_steps(table: Table, given: dict[str, float]) -> None:
    """Labels that skip a point of their usual scale may be a shorter scale."""
    known, used = scales.usual_scale(given), set(given.values())
    unused = [
        it for it, point in known.items() if min(used) < point < max(used) and point not in used
    ]
    if unused:
        shorter = [label for label in known if label not in unused]
        raise OrthonetError(
            f"In {table.name}, nobody answered {' or '.join(unused)}, which may not have been "
            "on the scale.",
            "Choose what was on offer",
            [Choice({"scale": write_scale(it)}, f"{len(it)} points") for it in (shorter, known)],
        )
