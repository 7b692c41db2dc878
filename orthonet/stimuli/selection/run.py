"""From a pool of words and a design to the words of each cell."""

from collections.abc import Collection, Mapping
from functools import partial

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, counted, public, say, warning
from orthonet.measures import provenance, registry
from orthonet.report.methods import versions
from orthonet.stimuli import inputs, languages
from orthonet.stimuli.screens.screen import read_lists
from orthonet.stimuli.selection import results, sentences
from orthonet.stimuli.selection.balancing import MatchedSets
from orthonet.stimuli.selection.candidates import candidates, usable_words
from orthonet.stimuli.selection.confounds import confounds
from orthonet.stimuli.selection.design import WordDesign, read_design, read_variables
from orthonet.stimuli.selection.document import PLOTS, TABLES, describe
from orthonet.stimuli.selection.factors import Cell, Values, cell_name
from orthonet.stimuli.selection.morphology import Morphology, morphology_to_hold
from orthonet.stimuli.selection.pool import Pool
from orthonet.stimuli.selection.results import Selection
from orthonet.stimuli.selection.sets import matched_sets
from orthonet.stimuli.selection.settings import SelectSettings
from orthonet.stimuli.striking import Replacement, replace_struck
from orthonet.tables.carrying import carry


@public(SelectSettings)
def select_words(settings: SelectSettings) -> Selection:
    """Choose words for each cell of a factorial design, matched in sets and level on the controls.

    A variable is a column of ``pool`` or ``norms``, or else a numeric measure of ``score``. Affixed
    words and compounds are balanced over the cells too, unless they are a factor.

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
    sets, morphology = _choose(cells, design, values, pool, settings, random, notes)
    notes += _replace(read_lists(settings.exclude, "exclude", pool.corpus, notes), sets, cells)

    labels, chosen, levels = _columns(sets, cells, design, values, pool)
    balance = results.compare(chosen, labels["cell"], levels, design.controls)
    table = pd.concat([labels, chosen, levels.add_suffix("_level")], axis=1)
    others = pool.table.loc[table.index].drop(columns=list(chosen.columns), errors="ignore")
    table = carry(table, others, notes=notes).reset_index(drop=True)
    table = languages.with_language(table, pool.corpus, notes)
    notes += sentences.diagnostics(table["word"], balance, pool.capitals_mark_names)
    held_level = sentences.on_morphology(morphology, labels["cell"]) if morphology else []
    notes += held_level
    notes.append(
        f"Selected {counted(size, 'word')} for each of {len(cells)} cells, seed {settings.seed}."
    )

    titles = {name: name for name in variables}
    titles |= {name: registry.title(measure) for name, measure in measures.items()}
    methods = (
        *sentences.methods(pool.description, size, design, balance, titles),
        *held_level,
        *provenance.measured_by(measurer, measures.values()),
        versions(["numpy", "scipy", "wordfreq"], settings.seed),
    )
    selection = Selection(
        table=table,
        cells=results.summarise(chosen, labels["cell"], design.controls),
        balance=balance,
        confounds=confounds(labels["cell"], design.variables, pool, values),
        notes=tuple(dict.fromkeys(notes)),
        methods=methods,
        titles=titles,
    )
    if settings.report is not None:
        write_page(describe(selection), settings.report, "selection", "report")
    return selection


def _choose(
    cells: Mapping[Cell, pd.Index],
    design: WordDesign,
    values: Values,
    pool: Pool,
    settings: SelectSettings,
    random: np.random.Generator,
    notes: list[str],
) -> tuple[MatchedSets, Morphology | None]:
    """The sets, and the morphology that they hold level. The user's own controls come first."""

    def search(morphology: Morphology | None) -> tuple[MatchedSets, float]:
        sets = matched_sets(cells, design.controls, values, morphology, settings.per_cell, random)
        labels, chosen, levels = _columns(sets, cells, design, values, pool)
        balance = results.compare(chosen, labels["cell"], levels, design.controls)
        # Any two results that are balanced tie.
        return sets, max([results.CLOSE, *balance["difference"]])

    if settings.any_morphology:
        return search(None)[0], None
    morphology = morphology_to_hold(cells, design, pool, notes)
    sets, imbalance = search(morphology)
    if imbalance > results.CLOSE:
        free_sets, free_imbalance = search(None)
        if free_imbalance < imbalance:
            cause = "affixed words and compounds could not be balanced along with your variables."
            notes.append(warning(cause, say("Widen the levels, or lower {per_cell}.")))
            return free_sets, None
    return sets, morphology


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

    variables = pd.DataFrame({name: values(name, words) for name in design.variables})
    for name, column in variables.select_dtypes("number").items():
        if (column % 1 == 0).all():
            variables[name] = column.astype(int)

    levels = pd.DataFrame(index=words)
    for position, factor in enumerate(design.factors):
        if factor[0].bounds:
            levels[factor[0].column] = np.repeat([cell[position].name for cell in cells], size)
    return labels, variables, levels
