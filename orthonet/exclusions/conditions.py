"""Choosing trials by their columns, as ``where`` does."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np
import pandas as pd

from orthonet.core import Choice, OrthonetError, examples, listed, say, warning
from orthonet.responses import names
from orthonet.responses.prompts import bare
from orthonet.responses.trials import FILLER, KEPT, PRACTICE, WAITING, TrialTable
from orthonet.tables.item_columns import ITEM
from orthonet.tables.keys import key
from orthonet.tables.numbers import is_number, value_of
from orthonet.tables.table import Table, distinct, each
from orthonet.tables.writing import unguarded

_IDS = rf"{names.ID}|.*(?<!val)id"
# What a condition may call the columns of the trials, whatever the table's shape.
_OUR_COLUMNS = {"participant": "participant", "item": "item", "rating": "response"}


@dataclass(frozen=True)
class Condition:
    column: str
    equal: bool
    values: tuple[str, ...]

    @property
    def either(self) -> str:
        return " or ".join(value or "empty" for value in self.values)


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
    return [Condition(column, equal, tuple(given)) for (column, equal), given in values.items()]


def where(conditions: Iterable[str], hint: str = "") -> Choice:
    """The choice of adding these conditions."""
    every = list(conditions)
    return Choice({"where": every if len(every) > 1 else every[0]}, hint)


def name_for(table: Table, column: int) -> str:
    """What a condition, or a list of columns, calls a column."""
    title = table.title(column)
    return str(column + 1) if re.search(r"[=<>,]|!$", title) else title


@dataclass(frozen=True, eq=False)
class Match:
    """A condition beside the cells that it is about. ``found`` has the cells of each value."""

    condition: Condition
    title: str
    cells: np.ndarray
    found: dict[str, set[str]]

    def has(self, *values: str) -> np.ndarray:
        wanted = set().union(*(self.found[value] for value in values))
        return each(self.cells, wanted.__contains__, bool)

    @cached_property
    def meets(self) -> np.ndarray:
        return self.has(*self.condition.values) == self.condition.equal

    @property
    def reason(self) -> str:
        """Why the other trials go, as a paper would say it."""
        equal, values = self.condition.equal, self.condition.values
        keeps_ones = all(_number(_text(value)) == equal for value in values)
        if re.fullmatch(names.CORRECT, key(self.title)) and keeps_ones:
            return "without a correct response"
        return f"where {self.title} was {'not ' if equal else ''}{self.condition.either}"


def match(trials: TrialTable, condition: Condition) -> Match:
    """The table's column of that name or, if that has none of the values, the trials' own."""
    table, ours = trials.table, _OUR_COLUMNS.get(key(condition.column))
    if table.lookup(condition.column) or not ours:
        column = table.find(condition.column, "where")
        is_id = column == trials.participant_column
        found = _match(condition, table.title(column), trials.cells(column), trials, is_id)
        if ours != "participant" or any(found.found.values()):
            return found
    return _match(condition, key(condition.column), trials[ours], trials, False)


def _match(
    condition: Condition, title: str, cells: np.ndarray, trials: TrialTable, is_id: bool
) -> Match:
    values = list(pd.unique(cells))
    is_id = is_id or bool(re.fullmatch(_IDS, key(title)))
    is_text = is_id or bool(re.fullmatch(ITEM, key(title)))
    # The reader has emptied the cells in which the program wrote these.
    blanks = [blank.casefold() for blank in trials.program.blank]
    found = {}
    for value in condition.values:
        found[value] = _cells_like(value, values, is_id=is_id, is_text=is_text)
        if value.casefold() in blanks:
            found[value] |= {""}.intersection(values)
    return Match(condition, title, cells, found)


def _cells_like(value: str, cells: list[str], *, is_id: bool, is_text: bool) -> set[str]:
    """Ids are text, so 1.10 is not 1.1 and 007 is not 7. Elsewhere 1, 1.0 and TRUE are equal,
    unless the column itself tells such spellings apart.
    """
    text = _text(value)
    texts = {cell: _text(cell) for cell in cells}
    alike = {cell for cell in cells if texts[cell] == text}
    if is_id:
        alike = {cell for cell in alike if unguarded(cell) == value} or alike
    if not is_text and _number(text) is not None:
        equal = {cell for cell in cells if _number(texts[cell]) == _number(text)}
        spellings = {texts[cell].replace(",", ".") for cell in equal if is_number(texts[cell])}
        if not alike or len(spellings) < 2:
            alike |= equal
    if not alike and "*" in value:
        return {cell for cell in cells if cell and fits(cell, value)}
    return alike


def with_named_rows(trials: TrialTable, matches: Sequence[Match]) -> TrialTable:
    """Practice, fillers and waiting screens become trials where a value chooses only those."""
    possible = trials["reason"].isin([PRACTICE, FILLER, WAITING])
    chosen = np.zeros(len(possible), dtype=bool)
    for found in (found for found in matches if found.condition.equal):
        for rows in map(found.has, found.condition.values):
            if not (rows & trials.kept).any():
                chosen |= rows & possible & (trials["item"] != "")
    if not chosen.any():
        return trials
    return trials.assign(
        role=trials.frame["role"].mask(chosen, "trial"),
        reason=trials.frame["reason"].mask(chosen, KEPT).cat.remove_unused_categories(),
    )


def apply_conditions(trials: TrialTable, matches: Sequence[Match], notes: list[str]) -> TrialTable:
    """Leave out the trials that fail a condition."""
    for found in matches:
        _check_leaves_some(trials, found, notes)
        before = distinct(trials["participant"][trials.kept])
        trials = trials.exclude(~found.meets, found.reason, report_none=True)
        after = set(distinct(trials["participant"][trials.kept]))
        lost = [name for name in before if name not in after]
        if lost and not re.fullmatch(_IDS, key(found.title)):
            notes.append(warning(say("{where} leaves no trial of {}.", examples(lost, 12))))
    return trials


def _check_leaves_some(trials: TrialTable, found: Match, notes: list[str]) -> None:
    name, title, meets = trials.table.name, found.title, found.meets
    values = f"Its values are {examples(distinct(found.cells), 12) or 'all empty'}."
    if not meets.any():
        how = "never" if found.condition.equal else "always"
        template = "{where} leaves nothing: in {}, {} is {} {}."
        raise OrthonetError(say(template, name, title, how, found.condition.either), values)
    if not (meets & trials.kept).any():
        left = examples(distinct(found.cells[trials.kept]), 12) or "empty"
        raise OrthonetError(
            say("{where} leaves nothing: no trial of {} meets all the conditions.", name),
            f"In the trials that the earlier ones keep, {title} is {left}.",
        )
    for value in (value for value, cells in found.found.items() if not cells):
        cause = say("{where} matches nothing, as {} is never {}.", title, value or "empty")
        notes.append(warning(cause, values))


def fits(text: str, pattern: str) -> bool:
    """Whether a text has the pattern's form, in any case, with * for any run of characters."""
    return fnmatchcase(text.casefold(), re.sub(r"[\[?]", r"[\g<0>]", pattern.casefold()))


def _text(cell: str) -> str:
    """A cell without its case, its markup, or the .0 that a whole number may have gained."""
    cell = unguarded(cell)
    text = (bare(cell) or cell).casefold().replace("−", "-")
    return re.sub(r"^(-?\d+)[.,](?!000$)0+$", r"\1", text)


def _number(text: str) -> float | None:
    # Longer runs of digits are ids, which a float would round together.
    if is_number(text) and len(text.partition(".")[0]) < 16:
        return value_of(re.sub(r"^([1-9]\d{0,2}),(\d{3})$", r"\1\2", text))
    return {"true": 1, "false": 0}.get(text)
