"""Where a table has its items, participants and responses."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from orthonet.core import Choice, OrthonetError, say
from orthonet.responses import columns, exports, names, wide
from orthonet.responses.program import PLAIN, Program
from orthonet.responses.programs.own import ORTHONET
from orthonet.responses.response_column import named_response, rating_column
from orthonet.responses.scales import Scale, holds_responses
from orthonet.responses.settings import ResponseFile, Variables
from orthonet.tables.item_columns import FEW_LEVELS, ITEMS, which_items
from orthonet.tables.keys import matching
from orthonet.tables.table import NothingToRead, Table, distinct, each


@dataclass(frozen=True)
class Layout:
    """Columns by their positions. A long table has neither of the last two fields."""

    responses: list[int]
    item: int | None = None
    participant: int | None = None
    #: The item in each cell of ``item``, where that shows it among other text.
    shown: dict[str, str] | None = None
    #: With a row for each rater, the item that each column of responses is about.
    items_by_column: dict[int, str] = field(default_factory=dict)
    has_rater_columns: bool = False

    @property
    def is_wide(self) -> bool:
        return bool(self.items_by_column) or self.has_rater_columns


@dataclass(frozen=True)
class LayoutFinder:
    """An option wins, then a heading. ``table`` has only the rows that may be trials."""

    table: Table
    wording: list[str]
    program: Program
    settings: ResponseFile
    scale: Scale
    variables: Variables

    def find(self) -> Layout:
        table = self.table
        responses = self.named_responses()
        participant = self.named_participant(responses)
        item = self.named_item(participant, responses)
        showing = matching(table.keys, self.program.shown)
        if item is not None:
            showing = [item] if item in showing else []
        if shown := exports.shown_items(table, showing):
            return self.with_item(shown[0], participant, responses, shown[1])
        if item is None and (by_rater := self.by_rater(participant, responses)):
            return by_rater
        if item is None:
            item = self.unheaded_item(participant, responses)
        return self.with_item(item, participant, responses)

    @property
    def by_file(self) -> bool:
        return self.settings.participant == "file" and not self.table.lookup("file")

    def columns_of(self, headings: Sequence[str]) -> list[int]:
        return [column for heading in headings for column in self.table.lookup(heading)]

    def free(self, *taken: int | None) -> list[int]:
        """The columns that are not taken, not predictors, and not the program's bookkeeping."""
        own = exports.bookkeeping(self.table, self.wording, self.program)
        used = {*taken, *own, *self.columns_of(self.variables.predictors)}
        return [column for column in self.table.positions if column not in used]

    def free_for_items(self, *taken: int | None) -> list[int]:
        """Keys and typed answers are letter strings too."""
        replies = f"{names.RATING}|{self.program.response}"
        return columns.not_called(self.table, replies, self.free(*taken))

    def groups(self, *taken: int | None) -> list[int]:
        return [n for n in self.columns_of(self.variables.groups) if n not in taken]

    def named_responses(self) -> list[int]:
        name = self.settings.rating
        if self.variables.response:
            name = named_response(self.table, self.program, self.variables.response, name)
        if not name and self.program is ORTHONET:
            name = "rating" if self.table.lookup("rating") else "rt"
        return wide.select(self.table, self.wording, name, "rating") if name else []

    def named_participant(self, responses: list[int]) -> int | None:
        if self.by_file:
            return None
        if self.settings.participant:
            return self.table.find(self.settings.participant, "participant")
        if grouping := columns.called(self.table, names.ID, self.groups()):
            return grouping[0]
        taken = {*responses, *self.columns_of(self.variables.predictors)}
        among = [column for column in self.table.positions if column not in taken]
        return columns.headed_participant(self.table, self.program, among)

    def named_item(self, participant: int | None, responses: list[int]) -> int | None:
        table = self.table
        if self.settings.item:
            return table.find(self.settings.item, "item")
        # Beside (1 | item), a group such as (1 | prime) is something else.
        groups = (
            table.lookup("item") if "item" in self.variables.groups else self.groups(participant)
        )
        for pattern in ITEMS:
            if grouping := columns.called(table, pattern, groups):
                return grouping[0]
        if self.program is ORTHONET:
            return table.find("item", "item")
        if self.wording != table.header:
            return None
        among = self.free_for_items(participant, *responses)
        headed = columns.headed_items(table, among)
        if not headed:
            return None
        item = columns.one_item_column(table, headed)
        # A few values that come again and again, beside a column of many, may be conditions.
        if len(distinct(table[item])) <= FEW_LEVELS:
            rivals = columns.string_columns(table, among, _people(table, participant))
            if rivals := [column for column in rivals if column != item]:
                raise which_items(table, [*rivals, item])
        return item

    def by_rater(self, participant: int | None, responses: list[int]) -> Layout | None:
        """No heading says "item", so the items may be the headings."""
        table, program = self.table, self.program
        if len(responses) == 1 or not (program is PLAIN or program.questionnaire):
            return None
        among = self.free(participant)
        if participant is None:
            participant = wide.row_labels(table, [n for n in among if n not in responses])
            strings = columns.string_columns(table, among, table.files)
        else:
            strings = []
            if len(table) >= 2 * len(distinct(table[participant])) and not responses:
                return None
        if responses:
            items = wide.items_of(self.wording, responses)
            return Layout(responses, participant=participant, items_by_column=items)
        if strings and columns.called(table, f"{names.RATING}|{names.MEAN}|{names.TIME}", among):
            return None
        among = [column for column in among if column != participant]
        sets = wide.item_columns(table, self.wording, among, self.scale)
        if not sets and self.wording != table.header:
            raise NothingToRead(
                f"Found no set of questions about letter strings in {table.name}.",
                say(
                    "Each string must be in its question's text or be its column's heading, and "
                    "{rating} must name them all, as in {rating:Q2_*}."
                ),
            )
        if not sets:
            return None
        if strings and not program.questionnaire:
            every = Choice(
                {"rating": wide.spec_of(table, self.wording, list(sets[0]))}, "the headings"
            )
            cause = f"In {table.name}, the items could be in a column or be the headings."
            in_rows = table.offer("item", strings)
            if participant in strings:
                in_rows = [Choice({"item": table.title(participant), **every.settings}, "the rows")]
            raise OrthonetError(cause, "Choose one", [*in_rows, every])
        items = wide.one_question(table, self.wording, sets, self.scale)
        return Layout(list(items), participant=participant, items_by_column=items)

    def unheaded_item(self, participant: int | None, responses: list[int]) -> int | None:
        """The one column of strings. None if there is none, and the caller needs none."""
        table = self.table
        among = self.free_for_items(participant, *responses)
        has_numbers = any(holds_responses(table[column], self.scale) for column in self.free())
        if participant is None and not responses and not has_numbers:
            raise NothingToRead(f"Found no ratings in {table.name}.")
        headed = columns.called(table, names.ITEM_NUMBER, among)
        strings = columns.string_columns(table, among, _people(table, participant))
        is_empty = any(not distinct(table[column]) for column in headed)
        if strings and not is_empty:
            return columns.one_item_column(table, strings)
        if responses and not self.variables.needs_strings and not is_empty:
            others = columns.not_called(table, names.DESIGN, self.groups(participant))
            return next(iter(headed or others), None)
        choices = table.offer("item", [n for n in strings or among if distinct(table[n])])
        remedy = "If a column holds the items, name it" if choices else ""
        raise NothingToRead(f"Found no column of letter strings in {table.name}.", remedy, choices)

    def with_item(
        self,
        item: int | None,
        participant: int | None,
        responses: list[int],
        shown: dict[str, str] | None = None,
    ) -> Layout:
        """The table is long, or has a column for each rater."""
        items = items_in(self.table, item, shown)
        if not any(items):
            raise NothingToRead(f"The column of items in {self.table.name} is empty.")
        table, has_item = self.table, items != ""
        if not has_item.all():
            table, items = table.take(has_item), items[has_item]
        among = self.free(item, participant, *responses)
        if participant is None and not self.by_file:
            participant = self.unheaded_participant(table, among, item, items)
            among = [column for column in among if column != participant]
        is_anonymous = participant is None and self.program is PLAIN and not self.by_file
        if is_anonymous and not responses and not columns.items_repeat(table, items):
            responses = wide.rater_columns(table, among, self.scale)
        if is_anonymous and len(responses) > 1:
            return Layout(responses, item, has_rater_columns=True)
        if not responses:
            people = _people(table, participant)
            responses = [rating_column(table, self.program, among, self.scale, items, people)]
        used = [column for column in (item, participant, *responses) if column is not None]
        if len(set(used)) < len(used):
            cause = say("{item}, {rating} and {participant} must name different columns.")
            raise OrthonetError(cause)
        return Layout(responses, item, participant, shown)

    def unheaded_participant(
        self, table: Table, among: list[int], item: int | None, items: np.ndarray
    ) -> int | None:
        grouping = columns.not_called(table, names.DESIGN, self.groups(item))
        if len(grouping) == 1:
            return grouping[0]
        if item is None:
            return next(iter(columns.called(table, names.PERHAPS_PARTICIPANT, among)), None)
        if self.program is not PLAIN:
            among = columns.called(table, names.PERHAPS_PARTICIPANT, among)
        among = columns.not_called(table, f"{names.RATING}|{names.TIME}", among)
        return columns.unheaded_participant(table, among, items)


def _people(table: Table, participant: int | None) -> np.ndarray:
    return table.files if participant is None else table[participant]


def items_in(table: Table, column: int | None, shown: dict[str, str] | None) -> np.ndarray:
    """Each row's item. In a table with none, each row is its own."""
    if column is None:
        return table.files + table.lines.astype(str)
    if shown is None:
        return table[column]
    return each(table[column], lambda cell: shown.get(cell, ""))
