"""The words that each cell of a design may take."""

from collections.abc import Collection, Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, counted, left_out, say
from orthonet.core.wording import in_words
from orthonet.lexicon.scripts import is_letter
from orthonet.measures import readings
from orthonet.measures.catalogue.frequency import why_no_rare_words
from orthonet.measures.registry import MEASURES
from orthonet.stimuli.selection.design import WordDesign
from orthonet.stimuli.selection.factors import Cell, Level, Values, cell_name, how_to_fill, members
from orthonet.stimuli.selection.pool import Pool

# The search for matched sets needs this many candidates for each word that it chooses.
_PER_PLACE = 3
# More candidates in a cell than these make the search slower, and the balance no better.
_ENOUGH = 2500
# Where fewer of a pool's words than this are plain, capitals are its style and mark no names.
_MOSTLY_PLAIN = 0.75
# The measures that a word can lack.
_FREQUENCIES = ("zipf", "stem_zipf")


def usable_words(
    pool: Pool, variables: Collection[str], values: Values, notes: list[str]
) -> pd.Index:
    """The words that have a value of every variable."""
    words = pool.words.index
    own_columns = [name for name in variables if not pool.measure(name)]
    for name in own_columns:
        words = _with_values(name, words, pool, values, notes)
    if len(own_columns) == len(variables):
        return words
    unreadable = list(readings.faults(words, pool.corpus.alphabet))
    reason = f"that cannot be measured in {pool.corpus.name}'s letters"
    notes += left_out(pool.words[unreadable].tolist(), reason)
    words = words.difference(unreadable, sort=False)
    for name in variables:
        if pool.measure(name) in _FREQUENCIES:
            words = _with_values(name, words, pool, values, notes)
    return words


def _with_values(
    name: str, words: pd.Index, pool: Pool, values: Values, notes: list[str]
) -> pd.Index:
    is_missing = values(name, words).isna().to_numpy()
    notes += left_out(pool.words[words[is_missing]].tolist(), f"with no value of {name}")
    return words[~is_missing]


def candidates(
    usable: pd.Index,
    design: WordDesign,
    size: int,
    pool: Pool,
    values: Values,
    random: np.random.Generator,
    notes: list[str],
) -> dict[Cell, pd.Index]:
    """For each cell, at least ``size`` words in a random order."""

    def is_slow(level: Level) -> bool:
        """Such a measure is computed last, for the words that the others leave."""
        measure = pool.measure(level.column)
        return measure is not None and MEASURES[measure].needs != "corpus"

    words = usable
    for limit in sorted(design.limits, key=is_slow):
        words = words[limit.has(values(limit.column, words))]
    quick_first = sorted(design.factors, key=lambda levels: is_slow(levels[0]))
    found = members(quick_first, words, values, notes)
    by_levels = {frozenset(cell): words for cell, words in found.items()}
    cells = {cell: by_levels[frozenset(cell)] for cell in product(*design.factors)}
    _refuse_short_cells(cells, design.limits, usable, pool, values, size)
    cells = _prefer_plain(cells, pool, size, notes)
    most = max(_ENOUGH, _PER_PLACE * size)
    return {cell: _sample(words, most, random) for cell, words in cells.items()}


def is_plain(word: str, capitals_mark_names: bool) -> bool:
    """Whether a word has no sign, and no capital that could make it a name."""
    return all(map(is_letter, word)) and (word == word.lower() or not capitals_mark_names)


def _refuse_short_cells(
    cells: Mapping[Cell, pd.Index],
    limits: Sequence[Level],
    usable: pd.Index,
    pool: Pool,
    values: Values,
    size: int,
) -> None:
    short = [cell for cell, words in cells.items() if len(words) < size]
    if not short:
        return
    smallest = min(short, key=lambda cell: len(cells[cell]))
    rules = in_words([f"{level.column} {level.rule}" for level in smallest])
    has = counted(len(cells[smallest]), "word")
    cause = f"The cell {cell_name(smallest)} ({rules}) has {has}, and needs {size:,}."
    if len(short) > 1:
        cause += f" {counted(len(short) - 1, 'other cell is', 'other cells are')} short too."
    uses_wordfreq = any(
        pool.measure(level.column) in _FREQUENCIES for level in (*smallest, *limits)
    )
    if uses_wordfreq and (reason := why_no_rare_words(pool.corpus)):
        cause = say("{} {} For those, bring frequencies of your own in {pool}.", cause, reason)
    moves = how_to_fill([*smallest, *limits], usable, values, size)
    remedy = f"Move {in_words(moves[:3], 'or')}" if moves else "Loosen several bounds"
    raise OrthonetError(cause, say("{}, or lower {per_cell}.", remedy))


def _prefer_plain(
    cells: dict[Cell, pd.Index], pool: Pool, size: int, notes: list[str]
) -> dict[Cell, pd.Index]:
    """A database's few names and possessives make poor stimuli, so cells do without if they can."""
    plain = pool.words.map(lambda word: is_plain(word, pool.capitals_mark_names)).astype(bool)
    if not _MOSTLY_PLAIN < plain.mean() < 1:
        return cells
    kept, lost = {}, []
    for cell, words in cells.items():
        plain_words = words[plain[words]]
        kept[cell] = plain_words if len(plain_words) >= _PER_PLACE * size else words
        lost += pool.words[words.difference(kept[cell])].tolist()
    notes += left_out(lost, "with a capital or a sign, as there are enough others")
    return kept


def _sample(words: pd.Index, most: int, random: np.random.Generator) -> pd.Index:
    """A random part of a large cell. Its rare lengths, where cells tend to meet, stay whole."""
    words = words[random.permutation(len(words))]
    rank_in_length = pd.Series(words).groupby(words.str.len()).cumcount().to_numpy()
    return words[np.sort(np.argsort(rank_in_length, kind="stable")[:most])]
