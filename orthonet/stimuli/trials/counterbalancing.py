"""Which stimuli each list gets: a share of them, or all of them in a Latin square."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import pandas as pd

from orthonet.core import Choice, OrthonetError, counted, listed, say
from orthonet.lexicon.corpora import language_code, read_words
from orthonet.measures import language
from orthonet.stimuli import labelled, lexicality
from orthonet.stimuli.labelled import StimulusTable, clean, is_condition, kind_of
from orthonet.stimuli.lexicality import KINDS
from orthonet.stimuli.trials import latin_square
from orthonet.stimuli.trials.allocation import Cell, Stratum, allocate
from orthonet.stimuli.trials.settings import TrialSettings
from orthonet.tables.carrying import SUFFIX, column_for
from orthonet.tables.keys import heading_for
from orthonet.tables.settings import ItemFile, TableFile
from orthonet.tables.shapes import is_string
from orthonet.tables.variables import as_cells, one_case
from orthonet.tables.word_lists import read_table


class Stimulus(NamedTuple):
    """A string in one list.

    ``row`` is where the user's other columns have its values. ``cell`` is its between-item
    condition, and ``level`` the rotated one.
    """

    item: str
    lexicality: str
    row: int
    list_index: int = 0
    pair_number: int | None = None
    cell: Cell = ()
    level: str = ""
    filler: bool = False


@dataclass
class CounterbalancedLists:
    """Every list's stimuli, the user's other columns, the number of lists, and their language.

    ``balanced`` names the columns whose levels make up each stimulus's ``cell``.
    """

    stimuli: list[Stimulus]
    others: pd.DataFrame
    lists: int
    language: str
    balanced: list[str]


def counterbalance(
    settings: TrialSettings, random: Random, notes: list[str]
) -> CounterbalancedLists:
    """Read the stimuli, and put them into lists."""
    if settings.rotate:
        return _rotated_lists(settings, random, notes)
    return _separate_lists(settings, random, notes)


def stacked(others: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    """Two tables' other columns as one."""
    # If the nonwords were made from these words, their table has already renamed some columns.
    renamed = {
        name: name + SUFFIX
        for name in more.columns
        if name + SUFFIX in others and name + SUFFIX not in more
    }
    more = more.rename(columns=renamed)
    return pd.concat([others.astype(object), more.astype(object)], ignore_index=True)


def _language(strings: Sequence[str], others: pd.DataFrame, option: str | None) -> str:
    cells, strings = language.column_of(others), language.with_words(strings, others)
    if len(language.stated(cells)) > 1:
        # A bilingual study keeps its column, and the option names the language of its page.
        return option or "en"
    code = language.settle(cells, strings, option, ours=language.is_ours(others))
    if code is None:
        language.ask_unless_english(strings)
    return option or code or "en"


def _separate_lists(
    settings: TrialSettings, random: Random, notes: list[str]
) -> CounterbalancedLists:
    """Every stimulus is in one list, and a word is not in its pseudoword's."""
    table = labelled.read_stimuli(settings.stimuli, notes, **settings.part(ItemFile))
    words, others = _further_words(settings, table.others, notes)
    every_string = [*table.every_string, *words.values()]
    lists_language = _language(every_string, others, settings.language)
    code = language_code(lists_language)

    pair_rows: list[int] = []
    unpaired: dict[str, dict[int, str]] = {kind: {} for kind in KINDS}
    if table.paired_words is not None:
        pair_rows = labelled.first_pairs(table, settings.lexicality, code, notes)
    else:
        _ask_about_unused_pseudowords(table, settings)
        _ask_about_repeats(table, settings)
        is_word = lexicality.label(
            table.strings, table.others, settings.lexicality, code, notes, table.heading
        )
        for row, string in enumerate(table.strings):
            unpaired[kind_of(is_word[row])][row] = string
    unpaired["word"] |= words

    n_lists = settings.lists or (2 if pair_rows else 1)
    if n_lists > 1 or settings.blocks > 1:
        balanced = _balanced_columns(others, settings)
    else:
        settings.refuse(["balance"], "on one list of one block")
        balanced = []
    cells = _cells(others, balanced)
    stimuli = _allocate_pairs(table, pair_rows, cells, n_lists, random)
    for kind, strings in unpaired.items():
        first = labelled.first_rows(strings.items())
        if spare := len(strings) - len(first):
            notes.append(f"Left out {counted(spare, f'repeated or empty {kind}')}.")
        strata = [Stratum((), cells[row], len(string)) for string, row in first.items()]
        list_indices = allocate(strata, n_lists, random)
        for (string, row), list_index in zip(first.items(), list_indices, strict=True):
            stimuli.append(Stimulus(string, kind, row, list_index, cell=cells[row]))
    return CounterbalancedLists(stimuli, others, n_lists, lists_language, balanced)


def _further_words(
    settings: TrialSettings, others: pd.DataFrame, notes: list[str]
) -> tuple[dict[int, str], pd.DataFrame]:
    """The strings of the option ``words`` by their row, and the other columns with those rows."""
    if settings.words is None:
        return {}, others
    found = read_words(settings.words, option="words")[1]
    notes.extend(found.notes)
    words = list(map(clean, found.items))
    their_columns = found.others.reindex(range(len(words)))
    labelled.refuse_different_repeats(words, their_columns)
    lexicality.refuse_nonword_labels(words, their_columns, "words")
    return dict(enumerate(words, len(others))), stacked(others, their_columns)


def _allocate_pairs(
    table: StimulusTable, rows: Sequence[int], cells: Sequence[Cell], n_lists: int, random: Random
) -> list[Stimulus]:
    """Each pseudoword goes into the list after its word's."""
    words, stimuli = table.paired_words or [], []
    strata = [Stratum((), cells[row], len(words[row])) for row in rows]
    list_indices = allocate(strata, n_lists, random)
    for number, (row, own_list) in enumerate(zip(rows, list_indices, strict=True), 1):
        next_list = (own_list + 1) % n_lists
        stimuli += [
            Stimulus(words[row], "word", row, own_list, number, cells[row]),
            Stimulus(table.strings[row], "pseudoword", row, next_list, number, cells[row]),
        ]
    return stimuli


def _ask_about_unused_pseudowords(table: StimulusTable, settings: TrialSettings) -> None:
    """A table of ``select`` has words alone, but a user may have added pseudowords to it."""
    unused = table.others.columns.intersection(["pseudoword", "nonword"])
    if table.heading == "word" and len(unused) and settings.lexicality is None:
        raise OrthonetError(
            f"The column {unused[0]} was read as describing the words, and would not be shown.",
            "To show both, move it next to the column word. Otherwise use",
            [Choice({"lexicality": "word"}, "the words alone")],
        )


def _ask_about_repeats(table: StimulusTable, settings: TrialSettings) -> None:
    """A list shows a string once, so its other rows, and perhaps a condition, would be lost."""
    repeats = labelled.differing_repeats(table.strings, table.others)
    if repeats.empty:
        return
    cause = f"{labelled.about_repeats(repeats)} A list can show each string only once."
    columns = [] if settings.words is not None else latin_square.rotatable(repeats)
    choices = [Choice({"rotate": names[0] if len(names) == 1 else names}) for names in columns]
    remedy = "Keep one row of each, or make a Latin square" if choices else "Keep one row of each."
    raise OrthonetError(cause, remedy, choices)


def _rotated_lists(
    settings: TrialSettings, random: Random, notes: list[str]
) -> CounterbalancedLists:
    """A Latin square: each list has each unit once, and over the lists it is at every level.

    A unit is a value of the column ``by``, or else a string.
    """
    if not isinstance(settings.stimuli, str | os.PathLike | pd.DataFrame):
        raise OrthonetError(say("{rotate} needs a table, with a row for each item and level."))
    found = read_table(settings.stimuli, **settings.part(TableFile))
    notes += found.notes
    table = found.others
    strings, units, levels = _rotated_columns(table, settings, notes)
    lists_language = _language(strings, table, settings.language)
    code = language_code(lists_language)
    is_word = lexicality.label(strings, table, settings.lexicality, code, notes)

    square = latin_square.rows_by_level(units, levels, is_word, notes)
    n_levels = square.shape[1]
    n_lists = settings.lists or n_levels
    if n_lists % n_levels:
        template = "A Latin square of {} levels needs a multiple of {} in {lists}."
        remedy = "Leave it out for one list a level."
        raise OrthonetError(say(template, n_levels, n_levels), remedy)
    between_items = _between_item_columns(table, units, settings).iloc[square[:, 0]]
    balanced = _balanced_columns(between_items, settings)
    cells = _cells(between_items, balanced)
    strata = [
        Stratum((len(set(rows)), sum(is_word[row] for row in rows)), cell, len(strings[rows[0]]))
        for rows, cell in zip(square, cells, strict=True)
    ]
    first_levels = allocate(strata, n_levels, random)

    stimuli = []
    for rows, cell, first_level in zip(square, cells, first_levels, strict=True):
        for list_index in range(n_lists):
            row = int(rows[(first_level + list_index) % n_levels])
            kind = kind_of(is_word[row])
            stimuli.append(Stimulus(strings[row], kind, row, list_index, None, cell, levels[row]))
    # A column that one of ours repeats cell for cell would only come back under another name.
    ours = {"item": strings, "lexicality": list(map(kind_of, is_word))}
    repeated = [
        name for name in ours if name in table and list(as_cells(table[name])) == ours[name]
    ]
    others = table.drop(columns=repeated)
    return CounterbalancedLists(stimuli, others, n_lists, lists_language, balanced)


def _rotated_columns(
    table: pd.DataFrame, settings: TrialSettings, notes: list[str]
) -> tuple[list[str], pd.Series, pd.Series]:
    """Each row's string, its unit, and its level of the rotated columns together."""
    rotated = [column_for(table, name, "rotate") for name in listed(settings.rotate)]
    by = column_for(table, settings.by, "by") if settings.by else None
    item = _item_column(table, settings.item, by, rotated)
    unit = by or item
    for name in (unit, item, *rotated):
        if (as_cells(table[name]) == "").any():
            cause = f"A row has nothing in the column {name}."
            raise OrthonetError(cause, "Complete it or delete it.")
    units = one_case(as_cells(table[unit]), f"values of {unit}", notes)
    factors = [one_case(as_cells(table[name]), f"levels of {name}", notes) for name in rotated]
    levels = pd.Series(map(", ".join, zip(*factors, strict=True)), dtype=object)
    return list(map(clean, as_cells(table[item]))), units, levels


def _item_column(
    table: pd.DataFrame, item: str | None, by: str | None, rotated: Sequence[str]
) -> str:
    if item:
        return column_for(table, item, "item")
    target = heading_for("target", table.columns)
    usual = [heading_for(name, table.columns) for name in ("item", "word", "stimulus")]
    for name in filter(None, [target, by, *usual]):
        if name not in rotated and as_cells(table[name]).map(is_string).mean() > 0.5:
            return name
    choices = [Choice({"item": name}) for name in table.columns if name not in (*rotated, by)]
    cause = "It is not clear which column has the strings to show."
    raise OrthonetError(cause, "Name it", choices[:12])


def _between_item_columns(
    table: pd.DataFrame, units: pd.Series, settings: TrialSettings
) -> pd.DataFrame:
    """The columns that have one value for each unit."""
    is_constant = (table.astype(str).groupby(units).nunique() == 1).all()
    between = table.loc[:, is_constant]
    for name in listed(settings.balance):
        if not heading_for(name, between.columns):
            cause = say("{balance}: {} differs within an item.", column_for(table, name, "balance"))
            raise OrthonetError(cause, say("Give it to {rotate}, or leave it out."))
    return between


def _balanced_columns(table: pd.DataFrame, settings: TrialSettings) -> list[str]:
    if settings.balance:
        return [column_for(table, name, "balance") for name in listed(settings.balance)]
    if cell := heading_for("cell", table.columns):
        return [cell]
    return [name for name in table.columns if is_condition(table[name])]


def _cells(table: pd.DataFrame, names: list[str]) -> list[Cell]:
    """Each row's between-item condition."""
    if not names:
        return [()] * len(table)
    return list(zip(*(as_cells(table[name]).str.casefold() for name in names), strict=True))
