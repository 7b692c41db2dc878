"""From participants' files to one table of trials."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from orthonet.core import OrthonetError, counted, examples, listed, say
from orthonet.responses import exports, names, numbered
from orthonet.responses.files import read_tables
from orthonet.responses.layout import Layout, LayoutFinder
from orthonet.responses.logs import short_names, with_columns
from orthonet.responses.program import PLAIN, Program
from orthonet.responses.programs import recognise
from orthonet.responses.reshaping import categories, from_long, from_wide
from orthonet.responses.scales import parse_scale
from orthonet.responses.settings import RatingsSource, ResponseFile, Variables
from orthonet.responses.times import is_measured
from orthonet.responses.trials import KEPT, PRACTICE, WAITING, Reading, TrialTable, with_roles
from orthonet.tables import headings
from orthonet.tables.formats import from_frame
from orthonet.tables.keys import key
from orthonet.tables.table import NothingToRead, Table, distinct, each, join, none_of


def read_trials(
    sources: RatingsSource, settings: ResponseFile, variables: Variables, notes: list[str]
) -> TrialTable:
    """Read long or wide tables, item means, or an experiment program's exports.

    ``sources`` is a file, a folder, a list of them or a DataFrame. Where two readings are
    plausible, the error has the choices.
    """
    item_table = numbered.read_item_table(settings, notes)

    def to_trials(table: Table, file_names: dict[str, str], table_notes: list[str]) -> TrialTable:
        table = numbered.with_strings(table, item_table, settings.item, table_notes)
        return _trials_of(table, settings, variables, file_names, table_notes)

    def check_sheet(sheet: Table) -> None:
        to_trials(sheet, short_names(sheet), [])

    passed_over: list[NothingToRead] = []
    if isinstance(sources, pd.DataFrame):
        settings.refuse(["sheet", "encoding"], "on a DataFrame")
        tables = [headings.trimmed(from_frame(sources))]
    else:
        tables, passed_over = read_tables(listed(sources), settings, check_sheet, notes)
    file_names = short_names(*tables)
    parts, unread = [], []
    for table in tables:
        table_notes: list[str] = []
        try:
            parts.append(to_trials(table, file_names, table_notes))
            notes += table_notes
        except NothingToRead as error:
            unread.append(error)
    if not parts:
        raise none_of([*unread, *passed_over][:10])
    notes += [f"Left out a file: {error.cause}" for error in (*unread, *passed_over)]
    return _with_names(_joined(parts), file_names, notes)


def _trials_of(
    table: Table,
    settings: ResponseFile,
    variables: Variables,
    file_names: dict[str, str],
    notes: list[str],
) -> TrialTable:
    program, wording = recognise(table.keys), table.header
    if program.questionnaire:
        table, wording = exports.without_wording(table)
    export = exports.prepared(table, program, notes)
    table = export.table = _with_combined_ids(export.table, settings.participant, file_names)
    wording = [*wording, *table.header[len(wording) :]]
    possible = export.reasons.isin([KEPT, PRACTICE, WAITING])
    if not possible.any():
        raise NothingToRead(f"{table.name} has no responses.")
    candidates = table if possible.all() else table.take(possible)
    scale = parse_scale(settings.scale or ())
    finder = LayoutFinder(candidates, wording, program, settings, scale, variables)
    layout = finder.find()
    if layout.is_wide:
        frame = from_wide(export, layout, finder.by_file, file_names)
        _note_unused(table, wording, layout, finder.free(layout.item, layout.participant), notes)
    else:
        frame = from_long(export, layout, program, finder.columns_of(variables.predictors))
    timed = not layout.is_wide and all(is_measured(table, program, n) for n in layout.responses)
    is_anonymous = program is PLAIN and layout.participant is None and not finder.by_file
    heading = "" if layout.is_wide else table.header[layout.responses[0]]
    return TrialTable(
        with_roles(frame),
        table,
        program,
        readings=(_reading(table, layout, program, timed, notes),),
        response_name=heading or "rating",
        timed=timed,
        item_means=is_anonymous and not layout.is_wide,
        item_column=layout.item,
        participant_column=layout.participant,
    )


def _with_combined_ids(table: Table, participant: str | None, file_names: dict[str, str]) -> Table:
    """The table with the column that a ``participant`` such as lab,subject stands for."""
    if not participant or "," not in participant or table.lookup(participant):
        return table
    parts = [
        each(table.files, file_names.get)
        if name == "file" and not table.lookup(name)
        else table[table.find(name, "participant")]
        for name in map(str.strip, participant.split(","))
    ]
    ids = [" ".join(row) if all(row) else "" for row in zip(*parts, strict=True)]
    return with_columns(table, {participant: np.array(ids, dtype=object)})


def _note_unused(
    table: Table, wording: list[str], layout: Layout, free: list[int], notes: list[str]
) -> None:
    """Name the columns of a wide table that give no ratings."""
    filled = {column for column in table.positions if table[column].any()}
    others = [n for n in free if n in filled and n not in layout.responses]
    empty = [n for n in layout.responses if n not in filled]
    for columns, why in ((others, say("as not ratings (see {rating})")), (empty, "with no rating")):
        if columns:
            titles = examples((wording[n] or table.title(n) for n in columns), 8, 120)
            notes.append(say("Left out {} {}: {}.", counted(len(columns), "column"), why, titles))


def _reading(
    table: Table, layout: Layout, program: Program, timed: bool, notes: list[str]
) -> Reading:
    def where(column: int | None) -> str:
        return "no column" if column is None else f"column {table.title(column)}"

    item, participant = where(layout.item), where(layout.participant)
    response = f"column {examples(map(table.title, layout.responses))}"
    if layout.items_by_column:
        item = f"the headings {examples(layout.items_by_column.values(), 4)}"
        response = "a column for each item"
        participant = "the rows" if layout.participant is None else participant
    if layout.has_rater_columns:
        participant = f"the headings {examples(map(table.title, layout.responses), 4)}"
        response = "a column for each rater"
    source = f"{table.name} as written by {program.name}" if program.name else table.name
    what = "times" if timed else "responses"
    notes.append(
        f"Read {source}: items in {item}, {what} in {response}, participants in {participant}."
    )
    return Reading(table.name, program.name, item, response, participant)


def _joined(parts: list[TrialTable]) -> TrialTable:
    """Tables with different headings as one. Files of different measures are refused."""
    keys = [key(part.response_name) for part in parts]
    are_means = [
        part.item_means and bool(re.fullmatch(names.MEAN, name))
        for part, name in zip(parts, keys, strict=True)
    ]
    rating = re.compile(f"{names.RATING}|.+response|{names.PERHAPS_RATING}")
    is_one_measure = len(set(keys)) == 1 or all(map(rating.fullmatch, keys))
    if len(set(are_means)) > 1 or not is_one_measure:
        found = "".join(f"\n  {part.table.name}: {part.response_name}" for part in parts[:12])
        cause = "The files seem to hold different measures."
        raise OrthonetError(cause, f"Give only those of one kind:{found}")
    table = join([part.table for part in parts])
    item_means = all(are_means) or (parts[0].item_means and table.n_files == 1)
    if len(parts) == 1:
        return replace(parts[0], item_means=item_means)
    frames, n_rows = [], 0
    for part in parts:
        positions = np.array([table.keys.index(name) for name in part.table.keys])
        frames.append(part.frame.assign(row=part["row"] + n_rows, column=positions[part["column"]]))
        n_rows += len(part.table)
    frame = pd.concat(frames, ignore_index=True)
    for name in ("participant", "item", "response", "reply", "reason"):
        frame[name] = union_categoricals([part.frame[name] for part in parts])
    return replace(
        parts[0],
        frame=frame,
        table=table,
        readings=tuple(reading for part in parts for reading in part.readings),
        timed=all(part.timed for part in parts),
        item_means=item_means,
    )


def _with_names(trials: TrialTable, file_names: dict[str, str], notes: list[str]) -> TrialTable:
    """A file in which nobody is named is one participant's, and gives them its name."""
    ids, files = trials["participant"], trials.files
    if trials.item_means:
        return trials.assign(participant=categories(files, lambda _: "mean"))
    named_files = set(pd.unique(files[ids != ""]))
    unnamed = each(files, lambda file: file not in named_files, bool)
    if not unnamed.any():
        return trials
    ids = np.where(unnamed, each(files, file_names.get), ids)
    notes.append(f"Raters are named after their files: {examples(distinct(ids[unnamed]), 4)}.")
    return trials.assign(participant=categories(ids))
