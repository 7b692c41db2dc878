"""From a list of words to its pseudowords and their balance."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, PathLike, counted, joined, public, say, warning
from orthonet.core.files import is_reserved
from orthonet.lexicon.neighbours import load_lexicon
from orthonet.lexicon.one_edit import shared_index
from orthonet.measures.registry import Measurer
from orthonet.stimuli import inputs, languages, spreading
from orthonet.stimuli.limits import read_ranges, read_spread, read_tolerances
from orthonet.stimuli.match import shortfalls, tables
from orthonet.stimuli.match.balance import balance_table, ld1nn
from orthonet.stimuli.match.candidates import Candidates
from orthonet.stimuli.match.document import describe
from orthonet.stimuli.match.matching import Matcher
from orthonet.stimuli.match.methods import methods
from orthonet.stimuli.match.pseudohomophones import Pseudohomophones, check_readable_aloud
from orthonet.stimuli.match.results import Matches
from orthonet.stimuli.match.search import Goal
from orthonet.stimuli.match.settings import MatchSettings
from orthonet.stimuli.match.templates import Templates
from orthonet.stimuli.screens.reader import Reader
from orthonet.stimuli.screens.screen import Screen, read_lists
from orthonet.stimuli.settings import MAX_CELLS
from orthonet.stimuli.taken import Taken
from orthonet.tables.carrying import column_for
from orthonet.tables.keys import heading_for
from orthonet.tables.variables import as_cells, one_case

MAX_WORDS, MAX_PSEUDOWORDS = 20_000, 100_000


class _Made(NamedTuple):
    """``short`` is as in ``Matches``. ``replaced`` and ``faults`` are sentences for the notes."""

    table: pd.DataFrame
    short: dict[str, str]
    replaced: list[str]
    faults: list[str]


@public(MatchSettings)
def match_words(settings: MatchSettings) -> Matches:
    """Make pseudowords that are matched to each of a list of words.

    Each has its word's length and syllable count, and is close to it in OLD20, Coltheart's N,
    4-gram probability and bigram frequency. They are chosen so that the two sets' means agree,
    and screened for looking or sounding like a word.

    Parameters
    ----------
    words : path, DataFrame or list of str
        The words. A table's other columns come back too. Its column ``language`` chooses the
        corpus, and its column ``cell`` gives conditions to balance within.

    Returns
    -------
    Matches
        The pseudowords as ``table``, with their ``balance``.

    Notes
    -----
    A word that the corpus's letters cannot spell is left out, and one that gets too few
    pseudowords keeps those that it has. A warning names each. Repeated words are merged.

    References
    ----------
    Keuleers and Brysbaert (2011) for the LD1NN check, and Yarkoni, Balota and Yap (2008) for OLD20.

    Examples
    --------
    >>> import orthonet
    >>> matches = orthonet.match_words(["planet", "river"], per_word=2)
    >>> matches.table["pseudoword"].str.len().tolist()
    [6, 6, 5, 5]
    """
    spread = read_spread(settings.spread)
    goal = Goal(
        settings.per_word, read_ranges(settings.ranges), read_tolerances(settings.within), spread
    )
    if settings.report is not None:
        _reserve_report(settings.report, goal.measures)

    notes: list[str] = []
    sources, corpus = inputs.load_sources(settings.words, settings, notes)
    corpus.check_spelt("match")
    words = sources.words
    inputs.check_count("The number of words", len(words), MAX_WORDS)
    inputs.check_count(say("Words times {per_word}"), len(words) * goal.per_word, MAX_PSEUDOWORDS)
    templates = Templates(corpus.alphabet, settings)
    cells = _cells(sources, settings, notes)
    goal = replace(goal, cells=cells, hides_pairs=templates.may_keep_nothing)
    notes += inputs.unknown_words_warning(words, corpus)
    measurer = inputs.load_measurer(corpus, settings, goal.measures, notes)
    struck = read_lists(settings.exclude, "exclude", corpus, notes)

    reader = Reader(corpus, words, templates.prefixes, templates.suffixes)
    screen = Screen(corpus, settings, (*words, *measurer.lexicon.words), reader)
    taken = Taken(words, screen)
    if settings.kind == "pseudohomophone":
        made = _make_pseudohomophones(words, goal, measurer, taken, struck, settings)
    else:
        made = _make_pseudowords(words, goal, templates, measurer, taken, struck, settings)
    notes += made.replaced
    notes += screen.notes(taken.items)
    notes += _summary(made.table, goal, settings)

    nonwords = made.table.columns.intersection(["pseudoword", "control"])
    table = sources.carried(made.table, "word", nonwords, notes)
    table = languages.with_language(table, corpus, notes)
    notes += map(warning, made.faults)
    first = made.table.drop_duplicates("word")
    packed_words = list(corpus.alphabet.pack_all(first["word"]))
    packed_pseudowords = list(corpus.alphabet.pack_all(first["pseudoword"]))
    matches = Matches(
        table=table,
        balance=_balance(made.table, goal),
        ld1nn_together=ld1nn(packed_words, packed_pseudowords, apart=False, seed=settings.seed),
        ld1nn_apart=ld1nn(packed_words, packed_pseudowords, apart=True, seed=settings.seed),
        short={sources.written[word]: cause for word, cause in made.short.items()},
        notes=tuple(notes),
        by_cell=_balance_by_cell(made.table, goal),
        methods=tuple(methods(settings, goal, screen.names, measurer, len(first), len(table))),
    )
    if settings.report is not None:
        from orthonet.report.page import write_page

        write_page(describe(matches), settings.report, "balance", "report")
    return matches


def _reserve_report(folder: PathLike, measures: Sequence[str]) -> None:
    from orthonet.report.page import reserve_page

    names = ["balance", "balance_by_cell", "by_word"]
    # A front end may be about to write the same table to the same place.
    if not is_reserved(Path(folder, "pseudowords.csv")):
        names.append("pseudowords")
    reserve_page(folder, "balance", names, measures, option="report")


def _make_pseudowords(
    words: Sequence[str],
    goal: Goal,
    templates: Templates,
    measurer: Measurer,
    taken: Taken,
    struck: Collection[str],
    settings: MatchSettings,
) -> _Made:
    corpus, random = measurer.corpus, np.random.default_rng(settings.seed)
    # For English these are common words: CMUdict's surnames would make poor pseudowords.
    models = load_lexicon(corpus).words
    lexicon = shared_index(frozenset(corpus.alphabet.pack_all(measurer.lexicon.words)))
    candidates = Candidates(models, corpus.alphabet, lexicon, taken.screen, random)
    matcher = Matcher(goal, templates, candidates, measurer, lexicon, taken)
    values = measurer(words, goal.measures)
    searches = matcher.match(words, values, random, settings.progress)
    replaced = matcher.replace(searches, struck) if taken.items else []
    short, faults = shortfalls.of_pseudowords(searches, templates, goal.per_word, taken.struck)
    if not taken.items:
        sample = f" for {len(searches)} of the words" if len(searches) < len(words) else ""
        raise OrthonetError(joined("\n", [f"No pseudoword could be made{sample}.", *faults]))
    faults += shortfalls.lookalikes_left(searches) + shortfalls.twins_left(taken)
    return _Made(tables.of_pseudowords(searches, values, corpus.alphabet), short, replaced, faults)


def _make_pseudohomophones(
    words: Sequence[str],
    goal: Goal,
    measurer: Measurer,
    taken: Taken,
    struck: Collection[str],
    settings: MatchSettings,
) -> _Made:
    check_readable_aloud(measurer.corpus)
    maker = Pseudohomophones(goal, measurer, taken.screen, taken)
    maker.make(words, measurer(words, goal.measures), settings.progress)
    replaced = maker.replace(struck)
    # Few words have as many spellings as the default asks for, so one is then no shortfall.
    wanted = goal.per_word if "per_word" in settings.given else 1
    short, faults = shortfalls.of_pseudohomophones(maker, wanted)
    if not taken.items:
        raise OrthonetError(joined("\n", faults))
    table = tables.of_pseudohomophones(maker.pairs, measurer, goal.measures)
    return _Made(table, short, replaced, faults)


def _summary(table: pd.DataFrame, goal: Goal, settings: MatchSettings) -> list[str]:
    n_words = table["word"].nunique()
    old20_gap = (table["old20_pseudoword"] - table["old20_word"]).abs().mean()
    made = (
        f"Made {counted(len(table), settings.kind)} for {counted(n_words, 'word')}, "
        f"on average {table['edits'].mean():.1f} edits from the word and {old20_gap:.2f} from its "
        f"OLD20, seed {settings.seed}."
    )
    if not goal.spread:
        return [made]
    columns = table[f"{goal.spread}_pseudoword"], table["old20_pseudoword"], table["length"]
    return [spreading.describe(goal.spread, *map(np.asarray, columns)), made]


def _balance(table: pd.DataFrame, goal: Goal) -> pd.DataFrame:
    names = list(dict.fromkeys(["length", *goal.measures]))
    return balance_table(table, names, "control" if "control" in table else "word")


def _balance_by_cell(table: pd.DataFrame, goal: Goal) -> pd.DataFrame | None:
    if not goal.cells:
        return None
    groups = table.groupby(table["word"].map(goal.cells), sort=False)
    balances = {cell: _balance(rows, goal) for cell, rows in groups}
    return pd.concat(balances, names=["cell"]).reset_index(0).reset_index(drop=True)


def _cells(sources: inputs.Sources, settings: MatchSettings, notes: list[str]) -> Mapping[str, str]:
    """Each word's condition, or nothing if the words have none."""
    if settings.cell:
        column: str | None = column_for(sources.others, settings.cell, "cell")
    else:
        column = heading_for("cell", sources.others.columns)
    if column is None:
        return {}
    cells = one_case(as_cells(sources.others[column]), "conditions", notes)
    n_cells = cells.nunique()
    if 1 < n_cells <= min(MAX_CELLS, len(cells) / 2):
        # A word has too few pseudohomophones to choose them by their means.
        done = "Compared" if settings.kind == "pseudohomophone" else "Balanced"
        notes.append(f"{done} within each of the {n_cells} conditions of the column {column}.")
        return dict(zip(sources.words, cells, strict=True))
    cause = f"The column {column} has {counted(n_cells, 'value')} in all"
    if settings.cell:
        remedy = f"Conditions are 2 to {MAX_CELLS}, with several words each."
        raise OrthonetError(f"{cause}.", remedy)
    notes.append(f"{cause}, so the list is balanced as a whole.")
    return {}
