"""Choosing trials by their columns, and trimming response times."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from orthonet.core import Note, OrthonetError, examples, listed, say
from orthonet.responses.scales import to_numbers
from orthonet.tables.numbers import is_number
from orthonet.tables.table import Table, distinct, each
from orthonet.tables.writing import unguarded

_UNSIGNED = r"\d+(?:\.\d*)?|\.\d+"


@dataclass(frozen=True)
class Condition:
    column: str
    equal: bool
    values: tuple[str, ...]


@dataclass(frozen=True)
class Trim:
    column: str | None
    rules: str
    low: float
    high: float
    deviations: float | None


def parse_where(where: str | Sequence[str]) -> list[Condition]:
    """Several values for one column mean any of them."""
    values: dict[tuple[str, bool], list[str]] = {}
    for text in listed(where):
        parts = re.fullmatch(r"([^=<>]+?)(!=|==?)(.*)", text, re.DOTALL)
        if not parts:
            raise OrthonetError(
                say("Cannot read {where} {!r}.", text),
                say(
                    "Write COLUMN=VALUE or COLUMN!=VALUE, as in {where:block=main}. "
                    "For bounds, use {trim}."
                ),
            )
        values.setdefault((parts[1].strip(), parts[2] != "!="), []).append(parts[3].strip())
    return [Condition(column, equal, tuple(it)) for (column, equal), it in values.items()]


def choose(table: Table, condition: Condition, notes: list[str]) -> Table:
    """The rows that meet a condition. Case does not matter, and 1, 1.0 and TRUE are equal."""
    column = table.find(condition.column, "where")
    title, present = table.title(column), distinct(table[column])
    # Ids are text: rater 007 is not rater 7.
    exact = set(condition.values) <= set(present) and any(it[:1] == "0" != it for it in present)
    comparable = str if exact and not any("." in it for it in present) else _comparable
    wanted = {comparable(value) for value in condition.values}
    meets = each(table[column], lambda cell: comparable(cell) in wanted, bool)
    either = " or ".join(value or "empty" for value in condition.values)
    values = f"Its values are {examples(present, 12) or 'all empty'}."
    if condition.equal and not meets.any():
        raise OrthonetError(
            say("{where} leaves nothing: in {}, {} is never {}.", table.name, title, either), values
        )
    for value in wanted - {comparable(cell) for cell in [*present, ""]}:
        notes.append(Note(say("{where}: {} is never {}.", title, value), values))
    if not condition.equal and meets.all():
        raise OrthonetError(
            say("{where} leaves nothing: in {}, {} is always {}.", table.name, title, either)
        )
    what = f"where {title} is {'not ' * condition.equal}{either}"
    return table.without(meets != condition.equal, what, notes)


def _comparable(cell: str) -> str:
    cell = unguarded(cell)
    if is_number(cell) and len(cell) < 16:
        return f"{to_numbers([cell], {}, []).get(cell, np.inf):.15g}"
    return {"true": "1", "false": "0"}.get(cell.casefold(), cell.casefold())


def parse_trim(text: str) -> Trim:
    """``200-3000``, ``2.5sd`` or both, with a comma; ``COLUMN=`` in front names the times."""
    column, _, rules = text.rpartition("=")
    parts = re.fullmatch(
        rf"(?:(-?(?:{_UNSIGNED}))?[-:,](-?(?:{_UNSIGNED}))?(?:,|$))?(?:({_UNSIGNED})sd)?",
        re.sub(r"\s", "", rules.lower()),
    )
    if parts and any(parts.groups()) and not re.fullmatch(r"\d,\d+ ?sd", rules.lower()):
        low, high = float(parts[1] or "-inf"), float(parts[2] or "inf")
        deviations = float(parts[3]) if parts[3] else None
        if low < high and deviations != 0:
            return Trim(column.strip() or None, rules.strip(), low, high, deviations)
    raise OrthonetError(
        say("Cannot read {trim} {!r}.", text),
        "Give bounds (200-3000), standard deviations from each "
        "rater's mean (2.5sd), or both (200-3000,2.5sd).",
    )


def outliers(times: np.ndarray, raters: np.ndarray, trim: Trim) -> list[tuple[np.ndarray, str]]:
    """The trials past the bounds, then those too far from the mean of a rater's remaining ones."""
    outside = (times < trim.low) | (times > trim.high)
    if outside.sum() == np.isfinite(times).sum() > 0:
        span = np.nanmin(times), np.nanmax(times)
        raise OrthonetError(
            say("{trim} leaves nothing: the values run from {:g} to {:g}.", *span),
            "Give the bounds in the file's own unit.",
        )
    found = [(times < trim.low, f"below {trim.low:g}"), (times > trim.high, f"above {trim.high:g}")]
    if trim.deviations:
        inside = pd.Series(np.where(outside, np.nan, times))
        by_rater = inside.groupby(pd.factorize(raters)[0])
        distance = (inside - by_rater.transform("mean")).abs()
        # The margin keeps rounding from cutting a rater whose times are all the same.
        far = distance > trim.deviations * by_rater.transform("std") + 1e-12 * inside.abs()
        found.append((far.to_numpy(), f"over {trim.deviations:g} SD from the rater's mean"))
    return found
