"""Fillers and practice items."""

from collections.abc import Collection, Sequence
from functools import cache
from random import Random

import pandas as pd

from orthonet.core import OrthonetError, counted, examples, named, say
from orthonet.lexicon.familiar import EVERYDAY, familiar_words
from orthonet.stimuli.everyday import common_words, corpus_of
from orthonet.stimuli.labelled import KINDS, Labelled, read_labelled
from orthonet.stimuli.match.run import match_words
from orthonet.stimuli.primes.run import make_primes
from orthonet.stimuli.screens.screen import Screen
from orthonet.stimuli.screens.settings import Screens
from orthonet.stimuli.trials.counterbalancing import Stimulus
from orthonet.stimuli.trials.settings import TrialSettings
from orthonet.tables.carrying import carry
from orthonet.tables.keys import heading_for
from orthonet.tables.settings import Words


def read_extras(
    source: Words, option: str, language: str, used: Collection[str], notes: list[str]
) -> tuple[list[Labelled], pd.DataFrame]:
    """A user's further items, none of which may be among the ``used``."""
    screen = cache(lambda: Screen(corpus_of(language), Screens()))
    try:
        found, others = read_labelled(
            source, notes, lambda it: screen().is_known(it.lower()), language
        )
    except OrthonetError as error:
        if error.option not in ("item", "sheet", "encoding", "lexicality"):
            raise
        remedy = "Give {} a list, or a table with the columns item and lexicality."
        raise OrthonetError(error.cause, say(remedy, named(option))) from error
    if twice := [it.item for it in found if it.item.lower() in used]:
        cause = say("{} has {}, as the trials do.", named(option), examples(twice))
        raise OrthonetError(cause, "Take those out.")
    return found, others.drop(columns="lexicality", errors="ignore")


def practice(
    settings: TrialSettings,
    stimuli: Sequence[Stimulus],
    task: str,
    random: Random,
    notes: list[str],
) -> pd.DataFrame | None:
    """The practice trials in order: ``item``, ``lexicality``, and for priming a ``prime``."""
    used, count = {it.item.lower() for it in stimuli}, settings.practice
    if settings.practice_items is not None:
        found, others = read_extras(
            settings.practice_items, "practice_items", settings.language, used, notes
        )
        if count and count > len(found):
            cause = say("{practice_items} has {}.", counted(len(found), "item"))
            raise OrthonetError(cause, say("Lower {practice}, or leave it out."))
        found = random.sample(found, len(found) if count is None else count)
    elif count:
        kinds = KINDS if task != "rating" else sorted({it.lexicality for it in stimuli})
        found, others = _new(settings, stimuli, kinds, used, random), pd.DataFrame()
        notes.append(
            f"Practice items, in {settings.language}: {examples((it.item for it in found), 20)}."
        )
    else:
        return None
    table = pd.DataFrame([it[:2] for it in found], columns=["item", "lexicality"])
    table = carry(table, others, [it.row for it in found])
    if task == "priming" and not heading_for("prime", table.columns):
        table["prime"] = unrelated(table["item"].tolist(), settings)
    return table if len(table) else None


def unrelated(items: Sequence[str], settings: TrialSettings) -> list[str]:
    """A prime for each item that came with none. One that cannot have any gets a blank."""
    corpus = corpus_of(settings.language)
    table = make_primes(items, types="unrelated", corpus=corpus, seed=settings.seed)
    primes = dict(zip(table["target"], table["prime"], strict=True))
    return [primes.get(item, "") for item in items]


def _new(
    settings: TrialSettings,
    stimuli: Sequence[Stimulus],
    kinds: Sequence[str],
    used: set[str],
    random: Random,
) -> list[Labelled]:
    """Everyday words of the stimuli's lengths, and pseudowords for as many others."""
    corpus, count = corpus_of(settings.language), settings.practice or 0
    zipfs, lengths = familiar_words(corpus), {len(it.item) for it in stimuli}
    words = [it for it in common_words(corpus) if it not in used and it[3:]]
    random.shuffle(words)
    words.sort(key=lambda it: (len(it) not in lengths, not EVERYDAY <= zipfs[it] < EVERYDAY + 1))
    real = count // len(kinds) if "word" in kinds else 0
    found = [Labelled(it, "word", 0) for it in words[:real]]
    if wanted := count - real:
        made = match_words(
            words[real : real + wanted + 5],
            corpus=corpus,
            per_word=1,
            screen=[sorted(used)],
            seed=settings.seed,
        )
        found += [Labelled(it, "pseudoword", 0) for it in made.table["pseudoword"][:wanted]]
    return random.sample(found, len(found))
