"""Fillers and practice items."""

from collections.abc import Collection, Sequence
from random import Random

import pandas as pd

from orthonet.core import OrthonetError, counted, examples, named, say
from orthonet.lexicon.corpora import built_in_corpus, has_corpus, language_code
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import EVERYDAY, familiar_words
from orthonet.measures import language
from orthonet.stimuli.everyday import common_words
from orthonet.stimuli.inputs import check_count
from orthonet.stimuli.labelled import Labelled, labelled, read_stimuli
from orthonet.stimuli.lexicality import KINDS
from orthonet.stimuli.match.run import match_words
from orthonet.stimuli.primes.run import make_primes
from orthonet.stimuli.trials.counterbalancing import CounterbalancedLists, Stimulus, stacked
from orthonet.stimuli.trials.settings import MAX_TRIALS, TrialSettings
from orthonet.tables.carrying import carry
from orthonet.tables.keys import heading_for
from orthonet.tables.settings import Words

# Shorter words have few pseudowords that are not words themselves.
_SHORTEST_PRACTICE_WORD = 4
# `match` finds nothing for the odd word, so it gets a few more than are needed.
_SPARE_WORDS = 5


def add_fillers(lists: CounterbalancedLists, settings: TrialSettings, notes: list[str]) -> None:
    """Put the fillers, if there are any, into every list."""
    if settings.fillers is None:
        return
    fillers, others = _read_items(settings.fillers, "fillers", lists, notes)
    check_count("The number of trials", len(lists.stimuli) + len(fillers) * lists.lists, MAX_TRIALS)
    if prime := heading_for("prime", lists.others.columns):
        if their_prime := heading_for("prime", others.columns):
            others = others.rename(columns={their_prime: prime})
        else:
            primes = _unrelated_primes(fillers, lists.language, "fillers", settings.seed)
            # A pair's two strings share a row, and each needs a prime of its own.
            others = others.iloc[[filler.row for filler in fillers]].assign(**{prime: primes})
            fillers = [filler._replace(row=row) for row, filler in enumerate(fillers)]
            notes.append("The fillers had no primes, so they got unrelated ones.")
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
        strings = examples((item.item for item in items), 20)
        notes.append(f"Practice items, in {lists.language}: {strings}.")
    else:
        return None
    if not items:
        return None
    table = pd.DataFrame(items).drop(columns="row")
    table = carry(table, others, [item.row for item in items], notes=notes)
    if task == "priming" and not heading_for("prime", table.columns):
        table["prime"] = _unrelated_primes(items, lists.language, "practice_items", settings.seed)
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
    return items, table.others.drop(columns="lexicality", errors="ignore")


def _refuse_other_language(others: pd.DataFrame, option: str, lists: CounterbalancedLists) -> None:
    is_bilingual = len(language.stated(language.column_of(lists.others))) > 1
    if is_bilingual:
        return
    code = language_code(lists.language)
    for theirs in language.stated(language.column_of(others)):
        if language.UNKNOWN not in (code, theirs) and not language.same(code, theirs):
            cause = say("{} is in {}, and the stimuli are in {}.", named(option), theirs, code)
            raise OrthonetError(cause, f"Give items in {code}.")


def _strings_in(lists: CounterbalancedLists) -> Collection[str]:
    return {stimulus.item.lower() for stimulus in lists.stimuli}


def _corpus(lists_language: str, option: str) -> Corpus:
    code = language_code(lists_language)
    if not has_corpus(code):
        raise OrthonetError(
            f"There is no corpus of the stimuli's language ({code}) to make items or primes from.",
            say("Give your own, with any primes, as {}, or name the {language}.", named(option)),
        )
    return built_in_corpus(code)


def _unrelated_primes(
    items: Sequence[Labelled], lists_language: str, option: str, seed: int
) -> list[str]:
    """A prime for each item that came with none. One that cannot have any gets a blank."""
    targets = pd.DataFrame(items).drop(columns="row")
    corpus = _corpus(lists_language, option)
    table = make_primes(targets, types="unrelated", corpus=corpus, seed=seed)
    primes = dict(zip(table["target"], table["prime"], strict=True))
    return [primes.get(item.item, "") for item in items]


def _new_items(
    lists: CounterbalancedLists, count: int, kinds: Sequence[str], seed: int, random: Random
) -> list[Labelled]:
    """Everyday words of the stimuli's lengths, and pseudowords for as many others."""
    corpus, used = _corpus(lists.language, "practice_items"), _strings_in(lists)
    zipfs, lengths = familiar_words(corpus), {len(stimulus.item) for stimulus in lists.stimuli}

    def unsuitability(word: str) -> tuple[bool, bool]:
        return len(word) not in lengths, not EVERYDAY <= zipfs[word] < EVERYDAY + 1

    words = [
        word
        for word in common_words(corpus)
        if word not in used and len(word) >= _SHORTEST_PRACTICE_WORD
    ]
    random.shuffle(words)
    words.sort(key=unsuitability)
    n_words = count // len(kinds) if "word" in kinds else 0
    items = [Labelled(word, "word", 0) for word in words[:n_words]]
    if count > n_words:
        sources = words[n_words : count + _SPARE_WORDS]
        made = match_words(sources, corpus=corpus, per_word=1, screen=[sorted(used)], seed=seed)
        pseudowords = made.table["pseudoword"][: count - n_words]
        items += [Labelled(pseudoword, "pseudoword", 0) for pseudoword in pseudowords]
    return random.sample(items, len(items))
