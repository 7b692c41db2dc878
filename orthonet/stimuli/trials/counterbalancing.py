"""Which stimuli each list gets: a share of them, or all of them in a Latin square."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import pandas as pd

from orthonet.core import Choice, OrthonetError, counted, examples, listed, say
from orthonet.lexicon.corpora import read_words
from orthonet.responses.headings import is_string
from orthonet.stimuli import lexicality
from orthonet.stimuli.labelled import KINDS, clean, first_pairs, first_rows, read_kinds
from orthonet.stimuli.trials.lists import deal
from orthonet.stimuli.trials.settings import TrialSettings
from orthonet.tables.carrying import SUFFIX, column_for
from orthonet.tables.keys import heading_for
from orthonet.tables.numbers import is_number
from orthonet.tables.settings import ItemFile, TableFile
from orthonet.tables.variables import as_cells, one_case
from orthonet.tables.word_lists import read_table

_MOST_LEVELS = 12


class Stimulus(NamedTuple):
    """``row`` is where the user's other columns have its values. ``cell`` is its between-item
    condition, and ``level`` the rotated one."""

    item: str
    lexicality: str
    row: int
    list_index: int = 0
    pair_number: int | None = None
    cell: tuple[str, ...] = ()
    level: str = ""
    filler: bool = False


@dataclass
class Dealt:
    stimuli: list[Stimulus]
    others: pd.DataFrame
    lists: int


def share(settings: TrialSettings, random: Random, notes: list[str]) -> Dealt:
    """Every stimulus is in one list, and a word is not in its pseudoword's."""
    how = settings.part(ItemFile)
    columns, others, is_word, heading = read_kinds(
        settings.stimuli, settings.lexicality, notes, settings.language, **how
    )
    pairs = first_pairs(columns, notes) if len(columns) == 2 else []
    if len(columns) == 2:
        notes += settings.idle(["lexicality"], "on pairs of a word and a pseudoword")
    elif is_word is None and heading == "word":
        raise OrthonetError(
            "The table needs a column called pseudoword, nonword or lexicality.",
            say(
                "{item} names another. Match pseudowords to these words first or, "
                "for words alone, use {lexicality:word}."
            ),
        )
    elif is_word is None:
        is_word = lexicality.by_dictionary(
            columns["pseudoword"], notes, headed=bool(heading), language=settings.language
        )
    if not pairs and (prime := heading_for("prime", others.columns)):
        _check_one_prime(columns["pseudoword"], others, prime, settings, notes)
    loose: dict[str, list[tuple[int, str]]] = {kind: [] for kind in KINDS}
    for row, string in enumerate([] if pairs else columns["pseudoword"]):
        loose["word" if is_word and is_word[row] else "pseudoword"].append((row, string))
    if settings.words is not None:
        words = read_words(settings.words, option="words")[1]
        notes.extend(words.notes)
        loose["word"] += enumerate(map(clean, words), len(others))
        others = stacked(others, words.others.reindex(range(len(words.items))))
    lists, stimuli = settings.lists or (2 if pairs else 1), []
    cells = _cells(others, settings, lists > 1 or settings.blocks > 1, notes)

    places = deal([(cells[row], len(columns["word"][row])) for row in pairs], lists, random)
    for number, (row, place) in enumerate(zip(pairs, places, strict=True), 1):
        for shift, kind in enumerate(KINDS):
            index = (place + shift) % lists
            stimuli.append(Stimulus(columns[kind][row], kind, row, index, number, cells[row]))
    for kind, given in loose.items():
        first = first_rows(given)
        if spare := len(given) - len(first):
            notes.append(f"Left out {counted(spare, f'repeated or empty {kind}')}.")
        places = deal([(cells[row], len(it)) for it, row in first.items()], lists, random)
        stimuli += [
            Stimulus(it, kind, row, place, cell=cells[row])
            for (it, row), place in zip(first.items(), places, strict=True)
        ]
    return Dealt(stimuli, others, lists)


def rotate(settings: TrialSettings, random: Random, notes: list[str]) -> Dealt:
    """A Latin square: each list has each unit once, and over the lists it is at every level."""
    if not isinstance(settings.stimuli, str | os.PathLike | pd.DataFrame):
        raise OrthonetError(say("{rotate} needs a table, with a row for each item and level."))
    found = read_table(settings.stimuli, **settings.part(TableFile))
    notes += found.notes
    table = found.others
    rotated = [column_for(table, name, "rotate") for name in listed(settings.rotate)]
    by = column_for(table, settings.by, "by") if settings.by else None
    item = _item_column(table, settings.item, by, rotated)
    for name in (it for it in (by or item, item, *rotated) if (as_cells(table[it]) == "").any()):
        raise OrthonetError(f"A row has nothing in the column {name}.", "Complete it or delete it.")
    strings = list(map(clean, as_cells(table[item])))
    units = one_case(as_cells(table[by or item]), f"values of {by or item}", notes)
    parts = [one_case(as_cells(table[it]), f"levels of {it}", notes) for it in rotated]
    levels = pd.Series(map(", ".join, zip(*parts, strict=True)), dtype=object)
    rows = _square(units, levels, notes)
    size = rows.shape[1]
    if (lists := settings.lists or size) % size:
        cause = say("A Latin square of {} levels needs a multiple of {} in {lists}.", size, size)
        raise OrthonetError(cause, "Leave it out for one list a level.")
    is_word = lexicality.label(
        strings, table, settings.lexicality, notes, headed=False, language=settings.language
    )
    is_word = (
        is_word
        or lexicality.by_dictionary(strings, notes, headed=False, language=settings.language)
        or [False] * len(table)
    )
    between = table.loc[:, (table.astype(str).groupby(units).nunique() == 1).all()]
    for name in (it for it in listed(settings.balance) if not heading_for(it, between.columns)):
        cause = say("{balance}: {} differs within an item.", column_for(table, name, "balance"))
        raise OrthonetError(cause, say("Give it to {rotate}, or leave it out."))
    own_cells = _cells(between.iloc[rows.iloc[:, 0]], settings, True, notes)
    cells = {row: cell for own, cell in zip(rows.to_numpy(), own_cells, strict=True) for row in own}
    kinds = [
        (sum(is_word[it] for it in own), cells[own[0]], len(strings[own[0]]))
        for own in rows.to_numpy()
    ]
    stimuli = [
        Stimulus(strings[row], KINDS[not is_word[row]], row, index, None, cells[row], levels[row])
        for own, start in zip(rows.to_numpy(), deal(kinds, size, random), strict=True)
        for index in range(lists)
        for row in [int(own[(start + index) % size])]
    ]
    # The columns that ours repeat cell for cell would only come back under another name.
    labels = pd.Series([KINDS[not it] for it in is_word])
    same = [
        it
        for it, ours in (("item", pd.Series(strings)), ("lexicality", labels))
        if it in table and (as_cells(table[it]) == ours).all()
    ]
    return Dealt(stimuli, table.drop(columns=same), lists)


def _check_one_prime(
    strings: Sequence[str],
    others: pd.DataFrame,
    prime: str,
    settings: TrialSettings,
    notes: list[str],
) -> None:
    """Only a target's first row would be kept. A call that names no task may mean that."""
    if as_cells(others[prime]).groupby(list(strings)).nunique().max() < 2:
        return
    cause = "Targets have several primes each, and a list can show only one."
    if settings.task is None and list(others.columns[:3]) != ["type", "prime", "position"]:
        notes.append(say("Warning: {} The first is kept; {rotate} shares them out.", cause))
        return
    kinds = [
        it for it in others.columns if it != "lexicality" and _is_condition(as_cells(others[it]))
    ]
    raise OrthonetError(cause, "Make a Latin square", [Choice({"rotate": it}) for it in kinds[:1]])


def stacked(others: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    """Two tables' other columns as one."""
    # If the nonwords were made from these words, their table has already renamed some columns.
    renamed = {it: it + SUFFIX for it in more.columns if it + SUFFIX in others}
    more = more.rename(columns={old: new for old, new in renamed.items() if new not in more})
    return pd.concat([others.astype(object), more.astype(object)], ignore_index=True)


def _item_column(
    table: pd.DataFrame, item: str | None, by: str | None, rotated: Sequence[str]
) -> str:
    if item:
        return column_for(table, item, "item")
    named = (heading_for(it, table.columns) for it in ("target", "item", "word", "stimulus"))
    for name in filter(None, [next(named), by, *named]):
        if name not in rotated and as_cells(table[name]).map(is_string).mean() > 0.5:
            return name
    choices = [Choice({"item": it}) for it in table.columns if it not in (*rotated, by)]
    raise OrthonetError(
        "It is not clear which column has the strings to show.", "Name it", choices[:12]
    )


def _square(units: pd.Series, levels: pd.Series, notes: list[str]) -> pd.DataFrame:
    """The table's row for each unit and level."""
    rows = pd.Series(range(len(units)), pd.MultiIndex.from_arrays([units, levels]))
    for unit, level in rows.index[rows.index.duplicated()]:
        cause = f"{unit} has several rows at the level {level}."
        raise OrthonetError(
            cause, say("Keep one, or give {rotate} the column that parts them too.")
        )
    square = rows.unstack().reindex(index=units.unique(), columns=levels.unique())
    whole = square.notna().all(axis=1)
    if square.shape[1] < 2 or whole.mean() <= 0.5:
        raise OrthonetError(
            f"Only {whole.sum():,} of {len(whole):,} items have a row at each of the "
            f"{counted(square.shape[1], 'level')} ({examples(square.columns)}).",
            say("{rotate} is for a column with two or more levels within each value of {by}."),
        )
    if lacking := square.index[~whole].tolist():
        number = counted(len(lacking), "item")
        notes.append(
            f"Warning: left out {number} without every level: {examples(lacking, len(lacking))}."
        )
    return square[whole].astype(int)


def _cells(
    table: pd.DataFrame, settings: TrialSettings, needed: bool, notes: list[str]
) -> list[tuple[str, ...]]:
    """Each row's between-item condition."""
    names = [column_for(table, name, "balance") for name in listed(settings.balance)]
    if not needed:
        notes += settings.idle(["balance"], "on one list of one block")
        return [()] * len(table)
    if not names and (cell := heading_for("cell", table.columns)):
        names = [cell]
    names = names or [it for it in table.columns if _is_condition(as_cells(table[it]))]
    if shown := [it for it in names if it != "lexicality"]:
        notes.append(f"Shared out the levels of {examples(shown)} equally.")
    columns = [as_cells(table[name]).str.casefold() for name in names]
    return list(zip(*columns, strict=True)) or [()] * len(table)


def _is_condition(cells: pd.Series) -> bool:
    values = cells[cells != ""].str.casefold().unique()
    most = 2 if all(map(is_number, values)) else _MOST_LEVELS
    return 1 < len(values) <= min(most, len(cells) / 2)
