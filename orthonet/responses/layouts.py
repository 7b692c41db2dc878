"""From a table in any layout to one row a rating, still as text."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from orthonet.core import Choice, OrthonetError, counted, examples, say
from orthonet.responses import columns, exports, names, selection, times, wide
from orthonet.responses.evidence import Design
from orthonet.responses.program import PLAIN, Program
from orthonet.responses.programs import recognise
from orthonet.responses.request import (
    ITEM,
    KEPT,
    PARTICIPANT,
    RATING,
    SOURCE,
    TIME,
    Reading,
    Request,
    Tidy,
    no_column,
)
from orthonet.responses.scales import holds_responses
from orthonet.responses.tasks import Screens
from orthonet.tables.keys import key, matching
from orthonet.tables.numbers import is_missing
from orthonet.tables.table import NothingToRead, Table, distinct, each

_ROLES = ["participant", "item", "rating"]


def tidy(table: Table, request: Request, notes: list[str]) -> Tidy:
    """One row a rating, from a long or a wide table."""
    program, wording = recognise(table.keys), table.header
    if program.questionnaire:
        table, wording = exports.questions(table)
    whole = exports.tidy(table, program, request.scale, notes)
    if not len(whole):
        raise NothingToRead(f"{whole.name} has no responses.")
    later = [it for it in request.where if _must_wait(whole, it)]
    now = [it for it in request.where if it not in later]
    ids = whole.lookup(request.participant or "")
    table = selection.choose(whole, now, notes, ids=ids, blank=program.blank)
    exports.flag(table, program, notes)
    wording = [*wording, *table.header[len(wording) :]]
    result = _Reader(table, whole, program, wording, request, notes).read()
    for condition in later:
        if key(condition.column) not in _ROLES:
            raise no_column(table, condition.column, "where")
    return replace(result, later=later)


def _must_wait(table: Table, condition: selection.Condition) -> bool:
    """Whether a condition is about the tidy table, where raters may be named after their files."""
    found = table.lookup(condition.column)
    if found and key(condition.column) == "participant" and all(condition.values):
        return not any(map(selection.matcher(table, found[0]), condition.values))
    return not found


@dataclass
class _Reader:
    """Proposes a table's readings in turn, and takes the one that its cells bear out."""

    table: Table
    #: The table before ``where``, which shows better what each column is.
    whole: Table
    program: Program
    wording: list[str]
    request: Request
    notes: list[str]

    def read(self) -> Tidy:
        table, request = self.table, self.request
        rater = None
        if request.participant and not self.by_file:
            rater = table.find(request.participant, "participant")
        chosen = (
            wide.select(table, self.wording, request.rating, "rating") if request.rating else []
        )
        item = table.find(request.item, "item") if request.item else None
        if item is None and self.wording == table.header:
            item = self.named_item(self.not_responses(self.free(rater, *chosen)))
        shown = matching(table.keys, "|".join(self.program.shown))
        if found := exports.shown_items(table, shown if item is None else [item] * (item in shown)):
            return self.by_item(*found, rater, chosen)
        if item is not None:
            return self.by_item(item, table[item], rater, chosen)
        if rater is None and not self.by_file:
            rater = columns.named_participant(table, self.program, None)
        if len(chosen) > 1 and (rater is not None or self.program.questionnaire):
            return self.by_rater(rater, wide.items_of(self.wording, chosen))
        among = self.free(rater, *chosen)
        answered = any(holds_responses(table[it], request.scale) for it in among)
        if rater is None and not chosen and not answered:
            raise NothingToRead(f"Found no ratings in {table.name}.")
        if len(chosen) != 1 and (result := self.perhaps_by_rater(rater, chosen)):
            return result
        if self.program.questionnaire and self.wording != table.header:
            raise NothingToRead(
                f"Found no set of questions about letter strings in {table.name}.",
                say(
                    "Each string must be in its question's text or be its column's heading, and "
                    "{rating} must name them all, as in {rating:Q2_*}."
                ),
            )
        empty = [it for it in columns.called(table, names.ITEM, among) if not distinct(table[it])]
        item = (
            None
            if empty
            else columns.likely_item(table, self.not_responses(among), self.people(table, rater))
        )
        if item is None:
            among = columns.strings(table, among, None) or among
            options = table.offer("item", [it for it in among if distinct(table[it])])
            cause = f"Found no column of letter strings in {table.name}."
            if empty:
                cause = f"Column {table.title(empty[0])} of {table.name} is empty."
            raise NothingToRead(
                cause, "If a column holds the items, name it" * bool(options), options
            )
        return self.by_item(item, table[item], rater, chosen)

    @property
    def by_file(self) -> bool:
        return self.request.participant == "file" and not self.table.lookup("file")

    def free(self, *taken: int | None) -> list[int]:
        table = self.table
        kept = [column for name in self.request.keep for column in table.lookup(name)]
        own = exports.bookkeeping(table, self.wording, self.program)
        return [it for it in range(len(table.header)) if it not in {*taken, *kept, *own}]

    def people(self, table: Table, rater: int | None) -> np.ndarray:
        """Who gave each row, as far as is known."""
        return table.files if rater is None else table[rater]

    def not_responses(self, among: list[int]) -> list[int]:
        """Keys and typed answers are letter strings too."""
        replies = matching(self.table.keys, f"{names.RATING}|{self.program.response}")
        return [column for column in among if column not in replies]

    def named_item(self, among: list[int]) -> int | None:
        """The column headed as the items, even if ``where`` has left only one or two of them."""
        if len(self.table) < len(self.whole):
            with suppress(OrthonetError):
                item = columns.named_item(self.whole, among)
                if item is not None and 0 < len(distinct(self.table[item])) <= 4:
                    return item
        return columns.named_item(self.table, among)

    def perhaps_by_rater(self, rater: int | None, chosen: list[int]) -> Tidy | None:
        """No heading says "item", so the items may be the headings."""
        table, program = self.table, self.program
        if program is not PLAIN and not program.questionnaire:
            return None
        among = self.free(rater)
        looks_long = columns.called(table, f"{names.RATING}|{names.MEAN}|{names.TIME}", among)
        label = rater if rater is not None else wide.row_labels(table, among)
        once = label is not None and len(distinct(table[label])) == len(table)
        words = label is not None and rater is None and columns.holds_strings(table[label])
        if looks_long and (words or not once) and len(among) < 12 and program is PLAIN:
            return None
        # With many rows for each rater, the rows are trials.
        if label is not None and not chosen and len(table) > 3 * len(distinct(table[label])) > 0:
            return None
        among = [column for column in chosen or among if column != label]
        items = wide.item_columns(table, self.wording, among, self.request.scale)
        if items and words and label is not None:
            raise OrthonetError(
                f"In {table.name}, the items could be in the rows or in the columns.",
                "Choose one",
                table.offer("item", [label]) + table.offer("participant", [label]),
            )
        if items and not (once or chosen) and self.is_long(label, among, items):
            return None
        if items and chosen:
            items = wide.items_of(self.wording, chosen)
        return self.by_rater(label, items) if items else None

    def is_long(self, label: int | None, among: list[int], items: dict[int, str]) -> bool:
        """Whether the rows are trials, so that the headings are no items, however they look."""
        table = self.table
        raters = None if label is None else table[label]
        found = columns.strings(table, among, raters)
        sizes = {it: len(distinct(table[it])) for it in found}
        if any(size > len(items) for size in sizes.values()):
            return True
        found = [
            it for it in found if sizes[it] > 3 and not columns.called(table, names.DESIGN, [it])
        ]
        if found and not self.program.questionnaire:
            every = Choice({"rating": wide.spec(table, self.wording, list(items))}, "the headings")
            cause = f"In {table.name}, the items could be in a column or be the headings."
            raise OrthonetError(cause, "Choose one", [*table.offer("item", found), every])
        return False

    def by_rater(self, rater: int | None, items: dict[int, str]) -> Tidy:
        """A row for each rater, and a column for each item."""
        table = self.table
        if rater is not None:
            raters, source = table[rater], f"named in column {table.title(rater)}"
        elif self.by_file:
            raters, source = np.full(len(table), "", dtype=object), "named after the file"
        else:
            pairs = zip(table.files, table.lines, strict=True)
            raters = np.array([f"{Path(file).stem} {line}" for file, line in pairs], dtype=object)
            source = f"named after its {table.unit}"
        strings = examples(items.values(), 4)
        reading = self.say(
            f"a row for each rater, {source}, and a column for each of the items {strings}",
            f"the headings {strings}", "a column for each item", f"a row each, {source}",
        )  # fmt: skip
        rows, positions = self.melt(list(items), rater, raters)
        shown = np.array(list(items.values()), dtype=object)[positions]
        return Tidy(self.build(rows, list(items), positions, raters[rows], shown), reading)

    def by_item(self, item: int, items: np.ndarray, rater: int | None, chosen: list[int]) -> Tidy:
        """A column holds or shows the items. The table is long, or has a column for each rater."""
        program, request = self.program, self.request
        table = self.table = self.table.without(items == "", "with no item", self.notes)
        if not len(items := items[items != ""]):
            raise NothingToRead(f"Column {table.title(item)} of {table.name} is empty.")
        if rater is None and not self.by_file:
            rater = columns.named_participant(table, program, item)
        anonymous = rater is None and program is PLAIN and not self.by_file
        among = self.free(item, rater)
        if not request.item:
            columns.check_item(
                self.whole, item, self.not_responses(among), self.people(self.whole, rater)
            )
        if anonymous and not chosen and not columns.items_repeat(table, item):
            chosen = wide.rater_columns(table, among, request.scale)
        if anonymous and len(chosen) > 1:
            return self.by_column(item, chosen)
        if not (anonymous or chosen):
            items = self.one_task(item, items, rater, chosen)
        chosen = self.response(item, rater, chosen, has_raters=not anonymous)
        if anonymous:
            rater = columns.likely_participant(table, self.free(item, *chosen), item)
        if len({item, rater, *chosen}) < 2 + len(chosen):
            raise OrthonetError(
                say("{item}, {rating} and {participant} must name different columns.")
            )
        items = self.one_task(item, items, rater, chosen)
        return self.long(item, items, rater, chosen, anonymous and rater is None)

    def response(
        self, item: int, rater: int | None, chosen: list[int], *, has_raters: bool
    ) -> list[int]:
        """The columns of ratings. One that the user named is taken, if need be with a warning."""
        whole, people = self.whole, self.people(self.whole, rater)
        if not has_raters and columns.items_repeat(whole, item):
            people = np.arange(len(whole))
        design = Design(whole, whole[item], people)
        for column in chosen:
            if why := design.objection(column, certain=True):
                self.notes.append(f"Warning: {whole.title(column)} is {why}, unlike a response.")
        among, scale = self.free(item, rater), self.request.scale
        return chosen or [
            columns.rating_column(
                self.table, self.program, among, scale, design, self.notes, has_raters=has_raters
            )
        ]

    def one_task(
        self, item: int, items: np.ndarray, rater: int | None, chosen: list[int]
    ) -> np.ndarray:
        """Keep the screens that ask the one question, and give their items."""
        table, request = self.table, self.request
        asked = [it.column for it in request.where if it.equal]
        pooled = {it for name in (*asked, *request.keep) for it in table.lookup(name)} - {rater}
        people = self.people(table, rater)
        idle = Screens(table, self.program, (item, rater), items, people, chosen, pooled).idle(
            self.notes
        )
        self.table = table.take(~idle) if idle.any() else table
        return items[~idle]

    def by_column(self, item: int, chosen: list[int]) -> Tidy:
        """A row for each item, and a column for each rater."""
        table = self.table
        raters = np.array([table.title(column) for column in chosen], dtype=object)
        column, some = f"column {table.title(item)}", examples(raters, 4)
        reading = self.say(
            f"a row for each item, in {column}, and a column for each of the raters {some}",
            column, "a column for each rater", f"the headings {some}",
        )  # fmt: skip
        rows, positions = self.melt(chosen, item, table[item])
        return Tidy(
            self.build(rows, chosen, positions, raters[positions], table[item][rows]), reading
        )

    def long(
        self, item: int, items: np.ndarray, rater: int | None, chosen: list[int], anonymous: bool
    ) -> Tidy:
        table, program = self.table, self.program
        positions, rows = np.zeros(len(table), dtype=int), np.arange(len(table))
        if len(chosen) > 1:
            given = np.column_stack([~each(table[it], is_missing, bool) for it in chosen])
            for row in np.flatnonzero(given.sum(axis=1) > 1):
                cause = f"{table.place(row)}, has a rating in several of the columns."
                raise OrthonetError(cause, "Choose one", table.offer("rating", chosen))
            positions = given.argmax(axis=1)
        name = examples(map(table.title, chosen))
        raters = f"raters in {table.title(rater)}" if rater is not None else "no column of raters"
        reading = self.say(
            f"items in column {table.title(item)}, ratings in {name}, {raters}",
            f"column {table.title(item)}",
            f"column {name}",
            "no column" if rater is None else f"column {table.title(rater)}",
        )
        ids = np.full(len(table), "", dtype=object) if rater is None else table[rater]
        result = self.build(rows, chosen, positions, ids, items)
        for position, column in enumerate(chosen):
            if times.is_time(table, program, column):
                missed = (positions == position) & times.unanswered(table, program, column)
                table.tell(missed, "with no response, and so no response time", self.notes)
                rows = rows[~missed[rows]]
        timed = all(times.is_measured(table, program, column) for column in chosen)
        result = result if len(rows) == len(table) else result.take(rows)
        return Tidy(result, reading, table.header[chosen[0]] or "rating", anonymous, timed)

    def melt(
        self, answers: list[int], label: int | None, labels: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """The rows and columns of a wide table's filled cells. All else is named in the notes."""
        table = self.table
        filled = table.cells[:, answers] != ""
        others = [it for it in self.free(label, *answers) if distinct(table[it])]
        empty = [
            it for it, any_filled in zip(answers, filled.any(axis=0), strict=True) if not any_filled
        ]
        unrated = say("as not ratings (see {rating})")
        for found, what in ((others, unrated), (empty, "with no rating")):
            if found:
                titles = examples((self.wording[it] or table.title(it) for it in found), 8, 120)
                self.notes.append(
                    say("Left out {} {}: {}.", counted(len(found), "column"), what, titles)
                )
        blank = ~filled.any(axis=1)
        table.tell(blank, f"with no rating: {examples(labels[blank])}", self.notes)
        return np.nonzero(filled)

    def build(
        self,
        rows: np.ndarray,
        answers: list[int],
        positions: np.ndarray,
        raters: np.ndarray,
        items: np.ndarray,
    ) -> Table:
        table = self.table
        cells = np.full((len(rows), KEPT + len(self.request.keep)), "", dtype=object)
        cells[:, PARTICIPANT], cells[:, ITEM] = raters, items
        cells[:, RATING] = table.cells[rows, np.array(answers)[positions]]
        cells[:, SOURCE] = np.array([table.title(it) for it in answers], dtype=object)[positions]
        trim = self.request.trim
        time = times.trimmed_by(table, self.program, answers, trim, self.notes) if trim else None
        cells[:, TIME] = cells[:, RATING] if time is None else table[time][rows]
        for position, name in enumerate(self.request.keep, KEPT):
            if table.lookup(name):
                cells[:, position] = table[table.find(name, "predictor")][rows]
            elif not self.request.optional:
                raise no_column(table, name, "predictor")
        kept = [f"kept {position}" for position in range(len(self.request.keep))]
        header = [*_ROLES, "source", "time", *kept]
        return Table(table.name, header, cells, table.files[rows], table.lines[rows], table.unit)

    def say(self, layout: str, item: str, rating: str, participant: str) -> Reading:
        program = f" as written by {self.program.name}" if self.program.name else ""
        self.notes.append(f"Read {self.table.name}{program}: {layout}.")
        return Reading(self.table.name, self.program.name, item, rating, participant)
