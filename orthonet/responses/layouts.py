"""From a table in any layout to one row a rating, still as text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from orthonet.core import OrthonetError, counted, examples, named, say
from orthonet.responses import columns, exports, names, selection, wide
from orthonet.responses.program import PLAIN, Program
from orthonet.responses.programs import recognise
from orthonet.tables.keys import key, matching
from orthonet.tables.numbers import is_missing
from orthonet.tables.table import NothingToRead, Table, distinct, each

#: The columns of a tidy table. SOURCE is the heading that the rating stood under.
PARTICIPANT, ITEM, RATING, SOURCE, TIME, KEPT = range(6)


@dataclass(frozen=True)
class Request:
    """What the user has said about the files."""

    item: str | None
    rating: str | None
    participant: str | None
    scale: columns.Scale
    where: Sequence[selection.Condition]
    trim: selection.Trim | None
    keep: Sequence[str]
    optional: bool


@dataclass(frozen=True)
class Tidy:
    table: Table
    rating_name: str
    #: Whether it could be item means: nothing says that these are one rater's trials.
    anonymous: bool = False


def tidy(table: Table, request: Request, notes: list[str]) -> Tidy:
    """One row a rating, from a long or a wide table."""
    program, wording = recognise(table.keys), table.header
    if program.questionnaire:
        table, wording = exports.questions(table)
    table = exports.tidy(table, program, notes)
    later = [it for it in request.where if not table.lookup(it.column)]
    for condition in request.where:
        if condition not in later and len(table):
            table = selection.choose(table, condition, notes)
    if not len(table):
        raise NothingToRead(f"{table.name} has no responses.")
    exports.flag(table, program, notes)
    wording = [*wording, *table.header[len(wording) :]]
    result = _Reader(table, program, wording, request, notes).read()
    for condition in later:
        if key(condition.column) not in result.table.keys[:SOURCE]:
            raise _no_column(table, condition.column, "where")
        result = replace(result, table=selection.choose(result.table, condition, notes))
    return result


class NoSuchColumn(OrthonetError):
    """Unlike ``NothingToRead``, this never has a file of ratings passed over."""


def _no_column(table: Table, name: str, option: str) -> NoSuchColumn:
    return NoSuchColumn(
        say("{} has no column {!r} for {}.", table.name, name, named(option)),
        f"It has {examples(filter(None, table.header), 60)}.",
    )


@dataclass
class _Reader:
    table: Table
    program: Program
    wording: list[str]
    request: Request
    notes: list[str]

    def read(self) -> Tidy:
        table, request = self.table, self.request
        rater = None
        if request.participant and not self.by_file:
            rater = table.find(request.participant, "participant")
        chosen = wide.select(table, self.wording, request.rating) if request.rating else []
        item = table.find(request.item, "item") if request.item else None
        if item is None and self.wording == table.header:
            item = columns.named_item(table, self.free(rater, *chosen))
        item = self.shown_item(item)
        if item is not None:
            return self.by_item(item, rater, chosen)
        if rater is None and not self.by_file:
            rater = columns.named_participant(table, self.program, None)
        if len(chosen) > 1 and (rater is not None or self.program.questionnaire):
            return self.by_rater(rater, wide.items_of(self.wording, chosen))
        among = self.free(rater, *chosen)
        answered = any(columns.holds_responses(table[it], request.scale) for it in among)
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
        item = columns.likely_item(table, among)
        if item is None:
            options = table.offer("item", [it for it in self.free() if distinct(table[it])])
            cause = f"Found no column of letter strings in {table.name}."
            raise NothingToRead(cause, "If it has one, name it", options)
        return self.by_item(item, rater, chosen)

    @property
    def by_file(self) -> bool:
        return self.request.participant == "file" and not self.table.lookup("file")

    def free(self, *taken: int | None) -> list[int]:
        table = self.table
        kept = [column for name in self.request.keep for column in table.lookup(name)]
        own = matching([key(text) for text in self.wording], self.program.own)
        return columns.free(table, self.program, {*taken, *kept, *own})

    def shown_item(self, item: int | None) -> int | None:
        """Cut the item out of the screen's text, if no column holds it alone."""
        shown = matching(self.table.keys, "|".join(self.program.shown))
        candidates = shown if item is None else [item] * (item in shown)
        if not (found := exports.shown_items(self.table, candidates)):
            return item
        cells = self.table.cells.copy()
        cells[:, found[0]] = found[1]
        self.table = replace(self.table, cells=cells)
        return found[0]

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
        among = [column for column in chosen or among if column != label]
        items = wide.item_columns(table, self.wording, among, self.request.scale)
        if items and words and label is not None:
            raise OrthonetError(
                f"In {table.name}, the items could be in the rows or in the columns.",
                "Choose one",
                table.offer("item", [label]) + table.offer("participant", [label]),
            )
        # A long table with unfamiliar headings has more strings down a column than along the top.
        strings = [table[it] for it in among if columns.holds_strings(table[it])]
        if not (once or chosen) and any(len(distinct(it)) > len(items) for it in strings):
            return None
        if items and chosen:
            items = wide.items_of(self.wording, chosen)
        return self.by_rater(label, items) if items else None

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
        self.say(
            f"a row for each rater, {source}, and a column for each of the items "
            f"{examples(items.values(), 4)}"
        )
        rows, positions = self.melt(list(items), rater, raters)
        strings = np.array(list(items.values()), dtype=object)[positions]
        return Tidy(self.build(rows, list(items), positions, raters[rows], strings), "rating")

    def by_item(self, item: int, rater: int | None, chosen: list[int]) -> Tidy:
        """A column holds the items. The table is long, or has a column for each rater."""
        program, scale = self.program, self.request.scale
        table = self.table.without(self.table[item] == "", "with no item", self.notes)
        if not len(table):
            raise NothingToRead(f"Column {table.title(item)} of {table.name} is empty.")
        table = self.table = exports.one_task(table, program, item, chosen, self.notes)
        if rater is None and not self.by_file:
            rater = columns.named_participant(table, program, item)
        anonymous = rater is None and program is PLAIN and not self.by_file
        among = self.free(item, rater)
        if anonymous and not chosen and not columns.items_repeat(table, item):
            chosen = wide.rater_columns(table, among, scale)
        if anonymous and len(chosen) > 1:
            raters = np.array([table.title(column) for column in chosen], dtype=object)
            self.say(
                f"a row for each item, in column {table.title(item)}, and a column for each "
                f"of the raters {examples(raters, 4)}"
            )
            rows, positions = self.melt(chosen, item, table[item])
            return Tidy(
                self.build(rows, chosen, positions, raters[positions], table[item][rows]), "rating"
            )
        if not chosen:
            chosen = [columns.rating_column(table, program, among, scale, has_raters=not anonymous)]
        if rater is None and not self.by_file and program is PLAIN:
            rater = columns.likely_participant(table, self.free(item, *chosen), item)
        return self.long(item, rater, chosen, anonymous and rater is None)

    def long(self, item: int, rater: int | None, chosen: list[int], anonymous: bool) -> Tidy:
        table = self.table
        if len({item, rater, *chosen}) < 2 + len(chosen):
            raise OrthonetError(
                say("{item}, {rating} and {participant} must name different columns.")
            )
        positions = np.zeros(len(table), dtype=int)
        if len(chosen) > 1:
            given = np.column_stack([~each(table[it], is_missing, bool) for it in chosen])
            for row in np.flatnonzero(given.sum(axis=1) > 1):
                cause = f"{table.place(row)}, has a rating in several of the columns."
                raise OrthonetError(cause, "Choose one", table.offer("rating", chosen))
            positions = given.argmax(axis=1)
        name = examples(map(table.title, chosen))
        raters = f"raters in {table.title(rater)}" if rater is not None else "no column of raters"
        self.say(f"items in column {table.title(item)}, ratings in {name}, {raters}")
        ids = np.full(len(table), "", dtype=object) if rater is None else table[rater]
        result = self.build(np.arange(len(table)), chosen, positions, ids, table[item])
        return Tidy(result, table.header[chosen[0]] or "rating", anonymous)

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
        table.without(blank, f"with no rating: {examples(labels[blank])}", self.notes)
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
        time = self.time_column(answers, self.request.trim) if self.request.trim else None
        cells[:, TIME] = cells[:, RATING] if time is None else table[time][rows]
        for position, name in enumerate(self.request.keep, KEPT):
            if table.lookup(name):
                cells[:, position] = table[table.find(name, "predictor")][rows]
            elif not self.request.optional:
                raise _no_column(table, name, "predictor")
        kept = [f"kept {position}" for position in range(len(self.request.keep))]
        header = ["participant", "item", "rating", "source", "time", *kept]
        return Table(table.name, header, cells, table.files[rows], table.lines[rows], table.unit)

    def time_column(self, answers: list[int], trim: selection.Trim) -> int | None:
        """The column that trials are trimmed by, or None for the rating itself."""
        table, name = self.table, trim.column
        found = table.lookup(name) if name else columns.time_columns(table, self.program)
        if name and not found:
            raise _no_column(table, name, "trim")
        if not name and (not found or set(found) & set(answers) or len(answers) > 1):
            self.notes.append(say("{trim} goes by the ratings themselves."))
            return None
        # PsychoPy names a component's columns alike, as slider.response and slider.rt.
        component = table.header[answers[0]].partition(".")[0] + "."
        found = [it for it in found if table.header[it].startswith(component)] or found
        if any((table[it] != table[found[0]]).any() for it in found):
            raise OrthonetError(
                f"{table.name} has several columns of response times.",
                "Choose one",
                [named("trim", f"{table.title(it)}={trim.rules}") for it in found],
            )
        self.notes.append(say("{trim} goes by column {}.", table.title(found[0])))
        return found[0]

    def say(self, layout: str) -> None:
        program = f" as written by {self.program.name}" if self.program.name else ""
        self.notes.append(f"Read {self.table.name}{program}: {layout}.")
