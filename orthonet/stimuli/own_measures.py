"""Giving each row the measures of its own string.

A row of ``match`` describes a word and its pseudoword, and becomes a row for each.
"""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from orthonet.core import examples
from orthonet.measures.registry import NUMERIC
from orthonet.tables.numbers import is_missing, is_number
from orthonet.tables.variables import as_cells

# Numbers that describe a pair as a whole, or the design.
_OF_THE_PAIR = {"length", "edits", "pseudoword_edits", "position", "set", "cell"}
# Our measures that are text. A user's column zipf of high and low is a condition.
_SPELT_OUT = ("output", "ipa", "arpabet")
# A column with so few numbers codes a condition, which a pseudoword shares with its word.
_MOST_CODES = 2


def with_own_measures(
    trials: pd.DataFrame, carried: Sequence[str], design: Collection[str], notes: list[str]
) -> pd.DataFrame:
    """As `without_measures_of_words`, and with each string's own length and matched measures.

    ``old20_word`` and ``old20_pseudoword`` give a column ``old20``.
    """
    trials = without_measures_of_words(trials, carried, design, notes)
    matched = _matched(carried)
    for name in matched:
        if name not in trials:
            trials[name] = _own_values(trials, name)
    if "length" in carried:
        trials["length"] = _own_lengths(trials, _pairs(trials, matched))
    return trials


def without_measures_of_words(
    table: pd.DataFrame, carried: Sequence[str], design: Collection[str], notes: list[str]
) -> pd.DataFrame:
    """The table, in which no pseudoword has a measure of its word's under a plain name.

    ``carried`` are the columns that came with the stimuli, and ``design`` those of them that must
    stay. A measure of the word alone, such as ``zipf``, is empty for pseudowords, and both have it
    as ``zipf_word``.
    """
    table = table.copy()
    is_word = table["lexicality"] == "word"
    matched = _matched(carried)
    pairs = _pairs(table, matched)
    if _are_made_from_words(table[~is_word], carried):
        has_words_row = ~is_word
        of_words = ["zipf"]
    else:
        has_words_row = pairs.notna() & ~is_word
        if matched and pairs[is_word].isna().all():
            # score puts the pseudowords' own measures before the columns of match.
            carried = carried[carried.index(f"{matched[0]}_word") :]
        candidates = [name for name in carried if name not in {*_OF_THE_PAIR, *design}]
        of_words = _measures_of_words(table[candidates], pairs, is_from_match=bool(matched))
    if not has_words_row.any():
        return table

    for name in of_words:
        if f"{name}_word" not in table:
            table[f"{name}_word"] = table[name]
        own = _own_values(table, name) if name in matched else np.nan
        table[name] = table[name].mask(has_words_row, own)
    if emptied := [name for name in of_words if name not in matched]:
        notes.append(
            f"These describe the words, so they are empty for pseudowords: {examples(emptied)}. "
            f"{emptied[0]}_word has the word's value in both rows."
        )
    return table


def _matched(carried: Collection[str]) -> list[str]:
    """The measures that ``match`` gave for both strings of a pair."""
    return [name for name in NUMERIC if {f"{name}_word", f"{name}_pseudoword"} <= set(carried)]


def _own_values(table: pd.DataFrame, name: str) -> pd.Series:
    return table[f"{name}_word"].where(table["lexicality"] == "word", table[f"{name}_pseudoword"])


def _pairs(trials: pd.DataFrame, matched: list[str]) -> pd.Series:
    """A number that a word and its pseudoword share, and that other trials lack."""
    if matched:
        # A table of primes has no pair's number, but both strings still have all of its measures.
        names = [f"{name}_{kind}" for name in matched for kind in ("word", "pseudoword")]
        measures = trials[names].apply(as_cells)
        numbers = measures.groupby(names).ngroup()
        return numbers.where((measures != "").any(axis=1))
    return trials.get("pair_number", pd.Series(pd.NA, trials.index))


def _are_made_from_words(pseudowords: pd.DataFrame, carried: Collection[str]) -> bool:
    """Whether ``nonwords`` made them from a list of words, whose frequencies came along."""
    if "source" not in carried or "zipf" not in carried:
        return False
    return bool((pd.to_numeric(pseudowords["zipf"], errors="coerce") > 0).all())


def _measures_of_words(columns: pd.DataFrame, pairs: pd.Series, is_from_match: bool) -> list[str]:
    """The columns that measure a pair's word, and stand in its pseudoword's row too."""
    names = []
    for name in columns.columns:
        has_numbers = any(map(is_number, _values(columns[name])))
        is_ours = name in _SPELT_OUT or (name in NUMERIC and has_numbers)
        # A user's own numbers are known to be the words' only where match carried them.
        is_measure = is_ours or (is_from_match and _is_a_users_measure(name, columns[name]))
        if is_measure and _is_shared(columns[name], pairs):
            names.append(name)
    return names


def _is_shared(column: pd.Series, pairs: pd.Series) -> bool:
    """Whether each pair has one value, so that it cannot be each string's own."""
    return bool((as_cells(column).groupby(pairs).nunique() == 1).all())


def _is_a_users_measure(name: str, column: pd.Series) -> bool:
    if str(name).endswith(("_word", "_pseudoword", "_control", "_level")):
        return False
    values = _values(column)
    return len(values) > _MOST_CODES and all(map(is_number, values))


def _values(column: pd.Series) -> set[str]:
    return {cell for cell in as_cells(column) if not is_missing(cell)}


def _own_lengths(trials: pd.DataFrame, pairs: pd.Series) -> pd.Series:
    """A pseudohomophone need not be as long as its word."""
    lengths, given = trials["item"].str.len(), trials["length"]
    differs = lengths.groupby(pairs).transform("nunique").reindex(trials.index) > 1
    differs &= pd.to_numeric(given, errors="coerce").notna()
    return given.mask(differs, lengths.astype(str) if given.dtype == object else lengths)
