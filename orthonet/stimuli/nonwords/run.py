"""From a request for nonwords to their table."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pandas as pd

from orthonet.core import (
    Note,
    OrthonetError,
    counted,
    examples,
    joined,
    named,
    public,
    say,
    warning,
)
from orthonet.lexicon.alphabet import MAX_LETTERS
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import COMMON, familiar_words
from orthonet.lexicon.neighbours import default_words
from orthonet.lexicon.settings import CorpusDetails, unread
from orthonet.stimuli import inputs
from orthonet.stimuli.limits import read_bounds, read_ranges, read_spread
from orthonet.stimuli.nonwords.drawing import Draw, Generator
from orthonet.stimuli.nonwords.replacing import Replacer
from orthonet.stimuli.nonwords.scrambling import scramble
from orthonet.stimuli.nonwords.settings import MAX_NONWORDS, PAPER_PER_LENGTH, NonwordSettings
from orthonet.stimuli.nonwords.substitution import Substitution
from orthonet.stimuli.screens.reader import Reader
from orthonet.stimuli.screens.screen import Screen, read_lists
from orthonet.stimuli.taken import Taken
from orthonet.tables.settings import ItemFile

PAPER_LENGTHS, MAX_SPREAD = range(5, 9), 5000
_POOL = 12


@public(NonwordSettings)
def make_nonwords(settings: NonwordSettings) -> pd.DataFrame:
    """Distinct nonwords with their ``source`` and ``length``, and any measure that chose them.

    The default is the paper's design: 150 each of 5 to 8 letters. ``count`` draws from words of
    all lengths instead. ``words`` (a file, a table or a list) replaces the corpus as the source,
    and its other columns come back too. ``attrs["notes"]`` reports any shortfall.

    >>> import orthonet
    >>> table = orthonet.make_nonwords(words=["planet", "river"])
    >>> table["source"].tolist(), list(table)
    (['planet', 'river'], ['nonword', 'source', 'length'])
    """
    bounds, spread = read_ranges(settings.ranges), read_spread(settings.spread)
    names = list(dict.fromkeys([*bounds, *([spread, "old20"] if spread else [])]))
    # The options for reading a file are for the source words, if there are any.
    how = settings.part(ItemFile) if settings.words is None else {}
    corpus = load_corpus(settings.corpus, **settings.part(CorpusDetails), **how)
    notes, own = list(corpus.notes), None
    if settings.words is not None:
        own = inputs.read_sources(settings.words, corpus, settings, notes)
    else:
        notes += unread(settings.corpus, settings)
    if settings.natural:
        corpus.check_spelt(named("natural"))
    sources = own.words if own else _common(corpus) if settings.natural else corpus.words
    size = {word: len(corpus.alphabet.split(word)) for word in sources}
    groups = _groups(size, settings, notes)
    asked = sum(wanted for _, _, wanted in groups)
    inputs.check_count("The number of nonwords", asked, MAX_SPREAD if spread else MAX_NONWORDS)
    measurer = inputs.load_measurer(corpus, settings, names, notes)
    known = (*size, *measurer.lexicon.words) if own or settings.lexicon is not None else ()
    shown, random = own.words if own else [], Random(settings.seed)
    struck = read_lists(settings.exclude, "exclude", corpus, notes)
    screen = Screen(corpus, settings, known, Reader(corpus, shown) if settings.natural else None)
    generate = _generator(corpus, settings, screen.is_nonword, random, notes)
    passes = screen if settings.natural else bool
    draw = Draw(generate, measurer, bounds, random, Taken(shown, screen), passes)

    times, done = _POOL if spread else 1, 0

    def advance(new: int) -> None:
        nonlocal done
        done += new
        settings.progress("Nonwords", done, asked * times)

    rows, short = [], []
    for label, group, wanted in groups:
        made = (
            draw.each(group) if settings.one_each else draw.sample(group, wanted * times, advance)
        )
        rows += made
        if len(made) < wanted:
            served = {source for _, source in made}
            missed = [word for word in group if word not in served] if settings.one_each else []
            cause = (
                f"Made only {len(made):,} of {counted(wanted, 'nonword')}{label}, from "
                f"{counted(len(group), 'source word')}."
            )
            short.append(
                warning(cause, f"There is none for {examples(missed, 50)}." * bool(missed))
            )
    causes = _causes(draw, settings.method == "scramble", bool(short))
    if not rows:
        raise OrthonetError(" ".join(short), joined(" ", causes))

    def tabled(nonwords: list[str]) -> pd.DataFrame:
        origins = [draw.taken.items[it] for it in nonwords]
        columns = {"nonword": nonwords, "source": origins, "length": [size[it] for it in origins]}
        return pd.DataFrame(columns).assign(**measurer(nonwords, names))

    table = pool = tabled([nonword for nonword, _ in rows])
    if spread:
        table = _spread(pool, spread, bounds.get(spread), settings)
        if len(table) < asked and not short:
            template = "Only {:,} of {:,} fit an even spread; widen {ranges}."
            short.append(warning(say(template, len(table), asked)))
    if struck:
        replacer = Replacer(draw, size, one_each=settings.one_each, pool=pool, spread=spread)
        kept, changes = replacer.replace(list(table["nonword"]), struck)
        if not kept:
            raise OrthonetError(say("{exclude} holds every nonword that could be made."))
        table, notes = tabled(kept), notes + changes
    if spread:
        from orthonet.stimuli.spreading import describe

        notes.append(
            describe(spread, *(table[it].to_numpy() for it in (spread, "old20", "length")))
        )
    summary = f"Made {counted(len(table), 'nonword')} by {_method(settings)}, seed {settings.seed}."
    table = own.carried(table, "source") if own else table
    table.attrs["notes"] = (*notes, *screen.notes(), summary, *short, *causes)
    return table


def _common(corpus: Corpus) -> list[str]:
    zipfs = familiar_words(corpus)
    if common := [word for word in default_words(corpus)[1] if zipfs[word] >= COMMON]:
        return common
    cause = say("{natural} starts from common words, and {} has none.", corpus.name)
    raise OrthonetError(cause, say("Give the words to start from with {words}."))


def _read_lengths(lengths: str | Iterable[int] | None) -> list[int] | None:
    if lengths is None:
        return None
    found: set[int] = set()
    for part in lengths.split(",") if isinstance(lengths, str) else lengths:
        low, high = read_bounds(part, named("lengths"), "5-8 or 4,6,8")
        if not 1 <= low <= high <= MAX_LETTERS or low % 1 or high % 1:
            template = "{lengths} takes whole numbers from 1 to {}, such as 5-8 or 4,6,8; got {!r}."
            raise OrthonetError(say(template, MAX_LETTERS, part))
        found.update(range(int(low), int(high) + 1))
    return sorted(found)


def _groups(
    size: dict[str, int], settings: NonwordSettings, notes: list[str]
) -> list[tuple[str, list[str], int]]:
    """Each part of the request: its name, its source words and the number wanted."""
    count, per_length, own_words = settings.count, settings.per_length, settings.words is not None
    lengths = _read_lengths(settings.lengths)
    if per_length is None and (count is not None or own_words):
        group = [word for word in size if lengths is None or size[word] in lengths]
        if not group:
            raise OrthonetError(
                "No source word has any of those lengths.", say("Change {lengths}.")
            )
        if own_words and len(group) < len(size):
            number = counted(len(size) - len(group), "word")
            notes.append(warning(f"Left out {number} of other lengths."))
        return [("", group, len(group) if count is None else count)]
    each = PAPER_PER_LENGTH if per_length is None else per_length
    return [
        (f" of {counted(length, 'letter')}", [w for w in size if size[w] == length], each)
        for length in lengths or (sorted(set(size.values())) if own_words else PAPER_LENGTHS)
    ]


def _generator(
    corpus: Corpus,
    settings: NonwordSettings,
    allowed: Callable[[str], bool],
    random: Random,
    notes: list[str],
) -> Generator:
    if settings.method == "substitution":
        if settings.natural:
            corpus = replace(corpus, words=default_words(corpus)[1])
        rule = settings.rule
        substitution = Substitution(corpus, flank=rule.flank, anchored=rule.anchored)
        return partial(substitution.apply, rounds=rule.iterations, allowed=allowed, random=random)
    return lambda words: [
        scramble(word, corpus.alphabet, allowed=allowed, random=random) for word in words
    ]


def _method(settings: NonwordSettings) -> str:
    if settings.method == "scramble":
        return "scrambling"
    return f"{counted(settings.rule.iterations, 'round')} of substitution"


def _causes(draw: Draw, scrambling: bool, short: bool) -> list[str]:
    """The sources that gave nothing and, after a shortfall, the constraints that ran out."""
    causes: list[str] = []
    if draw.barren:
        lack = "no other order that is a nonword" if scrambling else "no substitution"
        cause = (
            f"Passed over {counted(len(draw.barren), 'source word')} with {lack} "
            f"({examples(list(draw.barren))})."
        )
        remedy = say("A smaller {flank} allows more.") if short and not scrambling else ""
        causes.append(Note(cause, remedy))
    for name, times in (+draw.failures).most_common() if short else ():
        if name == "repeat":
            more = "" if scrambling else say("more {iterations}, a smaller {flank} or ")
            template = "{:,} tries gave a nonword again; {}more words give new ones."
            causes.append(say(template, times, more))
        elif name == "screen":
            template = "{:,} tries were screened out; try more {iterations}, or see {allow}."
            causes.append(say(template, times))
        else:
            causes.append(
                say("{:,} tries fell outside {}; widen it.", times, named("ranges", name))
            )
    if short and not causes:
        causes.append(say("Choose {lengths} that the source words have."))
    return causes


def _spread(
    pool: pd.DataFrame,
    name: str,
    asked: tuple[float, float] | None,
    settings: NonwordSettings,
) -> pd.DataFrame:
    from orthonet.stimuli import spreading

    values, old20, lengths = (pool[column].to_numpy() for column in (name, "old20", "length"))
    if settings.count is None:
        wanted = dict.fromkeys(np.unique(lengths).tolist(), settings.per_length or PAPER_PER_LENGTH)
    else:
        wanted = Counter(lengths[: settings.count].tolist())
    span = spreading.common_range(values, lengths, asked)
    chosen = spreading.spread_evenly(values, old20, lengths, wanted, span)
    return pool.iloc[chosen].reset_index(drop=True)
