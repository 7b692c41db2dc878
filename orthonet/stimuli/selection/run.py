"""From a pool of words and a design to the words of each cell."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from orthonet.core import OrthonetError, counted, public, say
from orthonet.measures import provenance, registry
from orthonet.report.methods import versions
from orthonet.stimuli import inputs, languages
from orthonet.stimuli.everyday import has_lemmas
from orthonet.stimuli.screens.screen import read_lists
from orthonet.stimuli.selection import results, sentences
from orthonet.stimuli.selection.balancing import MatchedSets
from orthonet.stimuli.selection.candidates import candidates, usable_words
from orthonet.stimuli.selection.design import WordDesign, read_design, read_variables
from orthonet.stimuli.selection.document import PLOTS, TABLES, describe
from orthonet.stimuli.selection.factors import Cell, Values, cell_name
from orthonet.stimuli.selection.pool import Pool
from orthonet.stimuli.selection.results import Selection
from orthonet.stimuli.selection.settings import SelectSettings
from orthonet.stimuli.striking import Replacement, replace_struck
from orthonet.tables.carrying import carry

# Each level of a control is a feature to balance, and the search slows with their number.
_MOST_CONTROL_LEVELS = 30


@public(SelectSettings)
def select_words(settings: SelectSettings) -> Selection:
    """Choose words for each cell of a factorial design, matched in sets and level on the controls.

    A variable is a column of ``pool`` or ``norms``, or else a numeric measure of ``score``.

    Returns
    -------
    Selection
        The words, their balance, and a methods paragraph.

    Notes
    -----
    A word with no value of some variable is left out, and the notes count those. A number that
    looks like a code for no value, such as -999, is a question that ``missing`` answers.

    Examples
    --------
    >>> import orthonet
    >>> found = orthonet.select_words(split="zipf=:3,4.5:", controls="length", per_cell=10)
    >>> list(found.table), found.unbalanced
    (['word', 'cell', 'set', 'zipf', 'length', 'zipf_level', 'language'], [])
    """
    if settings.report is not None:
        from orthonet.report.page import reserve_page, write_page

        reserve_page(settings.report, "selection", TABLES, PLOTS, option="report")
    notes: list[str] = []
    size, random = settings.per_cell, np.random.default_rng(settings.seed)
    pool = Pool(settings, notes)
    variables = read_variables(settings, pool)
    measures = {name: measure for name in variables if (measure := pool.measure(name))}
    measurer = inputs.load_measurer(pool.corpus, settings, measures.values(), notes)
    values = partial(pool.values, measurer=measurer)
    design = read_design(settings, variables, pool, values)

    usable = usable_words(pool, variables, values, notes)
    cells = candidates(usable, design, size, pool, values, random, notes)
    sets = _matched_sets(cells, design.controls, values, size, random)
    notes += _replace(read_lists(settings.exclude, "exclude", pool.corpus, notes), sets, cells)

    labels, chosen, levels = _columns(sets, cells, design, values, pool)
    balance = results.compare(chosen, labels["cell"], levels, design.controls)
    table = pd.concat([labels, chosen, levels.add_suffix("_level")], axis=1)
    others = pool.table.loc[table.index].drop(columns=list(chosen.columns), errors="ignore")
    table = carry(table, others, notes=notes).reset_index(drop=True)
    table = languages.with_language(table, pool.corpus, notes)
    notes += sentences.diagnostics(table["word"], balance)
    notes.append(
        f"Selected {counted(size, 'word')} for each of {len(cells)} cells, seed {settings.seed}."
    )

    titles = {name: name for name in variables}
    titles |= {name: registry.title(measure) for name, measure in measures.items()}
    source = f"{len(pool.words):,} words"
    if settings.pool is None and has_lemmas(pool.corpus):
        source = f"{len(pool.words):,} common words, without inflected forms or names"
    methods = (
        *sentences.methods(source, size, design, balance, titles),
        *provenance.measured_by(measurer, measures.values()),
        versions(["numpy", "scipy", "wordfreq"], settings.seed),
    )
    summary = results.summarise(chosen, labels["cell"])
    selection = Selection(table, summary, balance, tuple(dict.fromkeys(notes)), methods, titles)
    if settings.report is not None:
        write_page(describe(selection), settings.report, "selection", "report")
    return selection


def _matched_sets(
    cells: Mapping[Cell, pd.Index],
    controls: Sequence[str],
    values: Values,
    size: int,
    random: np.random.Generator,
) -> MatchedSets:
    """All cells agree on a control. Those at one level of a numeric factor agree on that too."""
    words = pd.Index(np.concatenate(list(cells.values())))
    all_cells = [0] * len(cells)
    # A constant feature gives the search something to work on where nothing is controlled.
    features, groups = [pd.DataFrame({"": 0.0}, words)], [all_cells]
    for name in controls:
        column = values(name, words).rename(name)
        if not is_numeric_dtype(column) and column.nunique() > _MOST_CONTROL_LEVELS:
            cause = f"The control {name} is text with {column.nunique():,} values."
            raise OrthonetError(cause, f"It can have {_MOST_CONTROL_LEVELS} at most.")
        features.append(results.features(column))
        groups += [all_cells for _ in features[-1].columns]
    for level_of_each_cell in zip(*cells, strict=True):
        if level_of_each_cell[0].bounds:
            features.append(values(level_of_each_cell[0].column, words).to_frame())
            groups.append([level_of_each_cell.index(level) for level in level_of_each_cell])
    table = pd.concat(features, axis=1)
    by_cell = [table.loc[own].to_numpy(float) for own in cells.values()]
    lengths = [own.str.len().to_numpy(int) for own in cells.values()]
    return MatchedSets(by_cell, lengths, np.array(groups).T, size, random)


def _replace(
    struck: Collection[str], sets: MatchedSets, cells: Mapping[Cell, pd.Index]
) -> list[str]:
    """Put other words in the places of those that the user struck out."""
    names, words = list(map(cell_name, cells)), list(cells.values())

    def find(word: str) -> list[tuple[int, int]]:
        """The cell that has a word among its candidates, if any, and the word's number there."""
        return [(cell, list(own).index(word)) for cell, own in enumerate(words) if word in own]

    def ban(word: str) -> None:
        for cell, number in find(word):
            sets.ban(cell, number)

    def places_of(word: str) -> list[tuple[int, int]]:
        return [
            (cell, int(slot))
            for cell, number in find(word)
            for slot in np.flatnonzero(sets.chosen[cell] == number)
        ]

    def refill(place: tuple[int, int]) -> Replacement:
        cell, slot = place
        old = words[cell][sets.chosen[cell, slot]]
        if not sets.replace(cell, slot):
            cause = f"The cell {names[cell]} has no word left to replace {old}."
            raise OrthonetError(cause, say("Loosen its bounds, or lower {per_cell}."))
        return Replacement(old, words[cell][sets.chosen[cell, slot]], names[cell])

    return replace_struck(struck, ban=ban, places_of=places_of, refill=refill)


def _columns(
    sets: MatchedSets,
    cells: Mapping[Cell, pd.Index],
    design: WordDesign,
    values: Values,
    pool: Pool,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The chosen words with their cell and set, their variables, and their numeric levels."""
    size = sets.chosen.shape[1]
    by_cell = [own[numbers] for own, numbers in zip(cells.values(), sets.chosen, strict=True)]
    words = pd.Index(np.concatenate(by_cell))
    labels = pd.DataFrame({"word": pool.words[words]})
    labels["cell"] = np.repeat(list(map(cell_name, cells)), size)
    labels["set"] = np.tile(np.arange(1, size + 1), len(cells))

    names = [*(factor[0].column for factor in design.factors), *design.controls]
    variables = pd.DataFrame({name: values(name, words) for name in names})
    for name, column in variables.select_dtypes("number").items():
        if (column % 1 == 0).all():
            variables[name] = column.astype(int)

    levels = pd.DataFrame(index=words)
    for position, factor in enumerate(design.factors):
        if factor[0].bounds:
            levels[factor[0].column] = np.repeat([cell[position].name for cell in cells], size)
    return labels, variables, levels
