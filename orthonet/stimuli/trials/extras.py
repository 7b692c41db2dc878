"""Fillers and practice items."""

from collections.abc import Sequence
from itertools import islice
from random import Random

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, counted, examples, named, say, warning
from orthonet.lexicon.corpora import built_in_corpus, has_corpus, language_code
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import EVERYDAY, familiar_words
from orthonet.lexicon.lemmas import common_lemmas
from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.measures import language
from orthonet.stimuli.everyday import common_words
from orthonet.stimuli.inputs import check_count
from orthonet.stimuli.labelled import Labelled, labelled, read_stimuli, shares_a_words_row
from orthonet.stimuli.lexicality import KINDS
from orthonet.stimuli.match.run import match_words
from orthonet.stimuli.primes.imitation import Imitator, RealTrial
from orthonet.stimuli.screens.run import screen_items
from orthonet.stimuli.trials.counterbalancing import CounterbalancedLists, Stimulus, stacked
from orthonet.stimuli.trials.settings import MAX_TRIALS, TrialSettings
from orthonet.tables.carrying import carry
from orthonet.tables.keys import heading_for
from orthonet.tables.settings import Words
from orthonet.tables.variables import as_cells

# Shorter words have few pseudowords that are not words themselves.
_SHORTEST_PRACTICE_WORD = 4
# `match` finds nothing for the odd word, so it gets a few more than are needed.
_SPARE_WORDS = 5
_MOST_NAMED = 20


def add_fillers(lists: CounterbalancedLists, settings: TrialSettings, notes: list[str]) -> None:
    """Put the fillers, if there are any, into every list."""
    if settings.fillers is None:
        return
    fillers, others = _read_items(settings.fillers, "fillers", lists, notes)
    check_count("The number of trials", len(lists.stimuli) + len(fillers) * lists.lists, MAX_TRIALS)
    if prime := heading_for("prime", lists.others.columns):
        others = others.iloc[[filler.row for filler in fillers]].reset_index(drop=True)
        others = _without_shared_primes(fillers, others)
        fillers = [filler._replace(row=row) for row, filler in enumerate(fillers)]
        others = _with_primes(fillers, others, prime, lists, "fillers", settings.seed, notes)
    first_row = len(lists.others)
    lists.others = stacked(lists.others, others)
    lists.stimuli += [
        Stimulus(filler.item, filler.lexicality, first_row + filler.row, list_index, filler=True)
        for list_index in range(lists.lists)
        for filler in fillers
    ]


def practice(
    settings: TrialSettings,
    lists: CounterbalancedLists,
    task: str,
    random: Random,
    notes: list[str],
) -> pd.DataFrame | None:
    """The practice trials in order: ``item``, ``lexicality``, and for priming a ``prime``."""
    count = settings.practice
    if settings.practice_items is not None:
        items, others = _read_items(settings.practice_items, "practice_items", lists, notes)
        if count and count > len(items):
            cause = say("{practice_items} has {}.", counted(len(items), "item"))
            raise OrthonetError(cause, say("Lower {practice}, or leave it out."))
        items = random.sample(items, len(items) if count is None else count)
    elif count:
        shown = sorted({stimulus.lexicality for stimulus in lists.stimuli})
        kinds = shown if task == "rating" else KINDS
        items, others = _new_items(lists, count, kinds, settings.seed, random), pd.DataFrame()
        strings = examples((item.item for item in items), _MOST_NAMED)
        notes.append(f"Practice items, in {lists.language}: {strings}.")
    else:
        return None
    if not items:
        return None
    table = pd.DataFrame(items).drop(columns="row")
    table = carry(table, others, [item.row for item in items], notes=notes)
    if task == "priming":
        heading = heading_for("prime", table.columns) or "prime"
        table = _without_shared_primes(items, table)
        table = _with_primes(items, table, heading, lists, "practice_items", settings.seed, notes)
    return table


def _read_items(
    source: Words, option: str, lists: CounterbalancedLists, notes: list[str]
) -> tuple[list[Labelled], pd.DataFrame]:
    """A user's further items, none of which may be in the lists already."""
    code = language_code(lists.language)
    try:
        table = read_stimuli(source, notes)
        items = labelled(table, None, code, notes)
    except OrthonetError as error:
        # These options are about the main table, and would not help here.
        if error.option not in ("item", "sheet", "encoding", "lexicality"):
            raise
        remedy = "Give {} a table with the columns item and lexicality."
        raise OrthonetError(error.cause, say(remedy, named(option))) from error
    _refuse_other_language(table.others, option, lists)
    used = _strings_in(lists)
    if twice := [item.item for item in items if item.item.lower() in used]:
        cause = say("{} has {}, as the trials do.", named(option), examples(twice))
        raise OrthonetError(cause, "Take those out.")
    notes += _screening_notes(items, option, lists.language)
    return items, table.others.drop(columns=heading_for("lexicality", table.others.columns) or [])


def _refuse_other_language(others: pd.DataFrame, option: str, lists: CounterbalancedLists) -> None:
    is_bilingual = len(language.stated(language.column_of(lists.others))) > 1
    if is_bilingual:
        return
    code = language_code(lists.language)
    for theirs in language.stated(language.column_of(others)):
        if language.UNKNOWN not in (code, theirs) and not language.same(code, theirs):
            cause = say("{} is in {}, and the stimuli are in {}.", named(option), theirs, code)
            raise OrthonetError(cause, f"Give items in {code}.")


def _strings_in(lists: CounterbalancedLists) -> set[str]:
    return {stimulus.item.lower() for stimulus in lists.stimuli}


def _corpus(lists_language: str, option: str) -> Corpus:
    code = language_code(lists_language)
    if not has_corpus(code):
        raise OrthonetError(
            f"There is no corpus of the stimuli's language ({code}) to make items or primes from.",
            say("Give your own, with any primes, as {}, or name the {language}.", named(option)),
        )
    return built_in_corpus(code)


def _without_shared_primes(items: Sequence[Labelled], table: pd.DataFrame) -> pd.DataFrame:
    """A pair's two strings came from one row, whose prime is the word's."""
    heading = heading_for("prime", table.columns)
    if heading is None:
        return table
    is_shared = np.array(shares_a_words_row(items))
    return table.assign(**{heading: as_cells(table[heading]).mask(is_shared, "")})


def _with_primes(
    items: Sequence[Labelled],
    table: pd.DataFrame,
    heading: str,
    lists: CounterbalancedLists,
    option: str,
    seed: int,
    notes: list[str],
) -> pd.DataFrame:
    """The items' table with the column ``heading``. Those with no prime get one like the real ones.

    Where real trials have a blank for a prime, so may the user's items.
    """
    real_primes = as_cells(lists.others[heading_for("prime", lists.others.columns)])
    real = [
        RealTrial(real_primes.iloc[stimulus.row], stimulus.item)
        for stimulus in lists.stimuli
        if not stimulus.filler
    ]
    own_heading = heading_for("prime", table.columns)
    primes = list(as_cells(table[own_heading])) if own_heading else [""] * len(items)
    if own_heading and (all(primes) or not all(pair.prime for pair in real)):
        return table.rename(columns={own_heading: heading})

    strings = [*_strings_in(lists), *(item.item for item in items)]
    imitate = Imitator(real, strings, _corpus(lists.language, option), Random(seed))
    lacking = [row for row, prime in enumerate(primes) if not prime]
    for kind in KINDS:
        rows = [row for row in lacking if items[row].lexicality == kind]
        for row, prime in zip(rows, imitate([items[row].item for row in rows]), strict=True):
            primes[row] = prime
    made = [f"{primes[row]}-{items[row].item}" for row in lacking]
    who = "fillers" if option == "fillers" else "practice items"
    notes.append(f"Gave the {who} primes like the real ones: {examples(made, _MOST_NAMED)}.")
    return table.drop(columns=own_heading or []).assign(**{heading: primes})


def _screening_notes(items: Sequence[Labelled], option: str, lists_language: str) -> list[str]:
    """A warning that names the user's pseudowords that a reader would take for a word."""
    pseudowords = [item.item for item in items if item.lexicality == "pseudoword"]
    if not (pseudowords and has_corpus(code := language_code(lists_language))):
        return []
    screened = screen_items(pseudowords, corpus=built_in_corpus(code), allow=["lookalike", "twin"])
    failed = screened[~screened["passed"]]
    if failed.empty:
        return []
    listing = examples(failed["item"] + " (" + failed["reasons"] + ")", _MOST_NAMED)
    cause = say("some pseudowords of {} fail the screens: {}.", named(option), listing)
    return [warning(cause, "screen says why.")]


def _new_items(
    lists: CounterbalancedLists, count: int, kinds: Sequence[str], seed: int, random: Random
) -> list[Labelled]:
    """Everyday words of the stimuli's lengths, and pseudowords for as many others."""
    corpus, used = _corpus(lists.language, "practice_items"), _strings_in(lists)
    zipfs, lengths = familiar_words(corpus), {len(stimulus.item) for stimulus in lists.stimuli}
    if heading := heading_for("prime", lists.others.columns):
        used |= set(as_cells(lists.others[heading]).str.lower())
    near_stimuli = NeighbourIndex(used)

    def is_new(string: str) -> bool:
        return string not in used and not near_stimuli.neighbours(string, transpositions=True)

    def unsuitability(word: str) -> tuple[bool, bool]:
        return len(word) not in lengths, not EVERYDAY <= zipfs[word] < EVERYDAY + 1

    words = [word for word in common_words(corpus) if len(word) >= _SHORTEST_PRACTICE_WORD]
    random.shuffle(words)
    words.sort(key=unsuitability)
    words = list(islice(filter(is_new, words), 2 * count + _SPARE_WORDS))
    written = _as_in_the_stimuli(words, lists, corpus)
    n_words = count // len(kinds) if "word" in kinds else 0
    items = [Labelled(word, "word", 0) for word in written[:n_words]]
    if count > n_words:
        made = match_words(
            written[n_words:], corpus=corpus, per_word=1, screen=[sorted(used)], seed=seed
        )
        pseudowords = [string for string in made.table["pseudoword"] if is_new(string.lower())]
        items += [Labelled(string, "pseudoword", 0) for string in pseudowords[: count - n_words]]
    return random.sample(items, len(items))


def _as_in_the_stimuli(
    words: Sequence[str], lists: CounterbalancedLists, corpus: Corpus
) -> list[str]:
    """In the letter case that all the stimuli have, or else as a dictionary prints them."""
    items, cased_like = [stimulus.item for stimulus in lists.stimuli], corpus.alphabet.cased_like
    if len({cased_like("ab", item) for item in items}) == 1:
        return [cased_like(word, items[0]) for word in words]
    return [common_lemmas(corpus)[word] for word in words]
