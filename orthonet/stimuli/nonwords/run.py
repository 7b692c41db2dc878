"""From a request for nonwords to their table."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, counted, joined, named, public, say, warning
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import COMMON, familiar_words
from orthonet.lexicon.neighbours import default_words
from orthonet.lexicon.settings import refuse_file_options
from orthonet.measures.registry import Measurer
from orthonet.stimuli import inputs, languages, spreading
from orthonet.stimuli.limits import Bounds, read_ranges, read_spread
from orthonet.stimuli.nonwords import shortfalls
from orthonet.stimuli.nonwords.design import Group, groups_of
from orthonet.stimuli.nonwords.drawing import Draw, Generator
from orthonet.stimuli.nonwords.replacing import Replacer
from orthonet.stimuli.nonwords.scrambling import scramble
from orthonet.stimuli.nonwords.settings import MAX_NONWORDS, PAPER_PER_LENGTH, NonwordSettings
from orthonet.stimuli.nonwords.substitution import Substitution
from orthonet.stimuli.screens.reader import Reader
from orthonet.stimuli.screens.screen import Screen, read_lists
from orthonet.stimuli.taken import Taken
from orthonet.tables.settings import ItemFile

MAX_SPREAD = 5000
# A spread is chosen from this many times the nonwords that it needs.
_POOL_SIZE = 12


@public(NonwordSettings)
def make_nonwords(settings: NonwordSettings) -> pd.DataFrame:
    """Make distinct nonwords from real words, by substituting or scrambling their letters.

    The default is Sibley and Kello's design: 150 each of 5 to 8 letters, by substitution. A vowel
    is replaced by a vowel, or a consonant by a consonant, where some word has it in that context.

    Returns
    -------
    DataFrame
        A row for each nonword: ``nonword``, its ``source`` word, ``length``, any measure that chose
        it, the other columns of a table of ``words``, and ``language``. ``attrs["notes"]`` says
        what was screened out.

    Notes
    -----
    If the request cannot be filled, you get what was made, and a warning. Source words that the
    corpus's letters cannot spell are named and left out.

    See Also
    --------
    match_words : Pseudowords that are matched to your words in OLD20 and N.

    Examples
    --------
    >>> import orthonet
    >>> table = orthonet.make_nonwords(words=["planet", "river"])
    >>> table["source"].tolist(), list(table)
    (['planet', 'river'], ['nonword', 'source', 'length', 'language'])
    """
    ranges, spread = read_ranges(settings.ranges), read_spread(settings.spread)
    measures = list(ranges)
    if spread:
        measures = list(dict.fromkeys([*measures, spread, "old20"]))
    notes: list[str] = []
    own, corpus = _load(settings, notes)
    own_words = own.words if own else []
    sources = own_words or _corpus_sources(corpus, settings)
    lengths = {word: len(corpus.alphabet.split(word)) for word in sources}
    groups = groups_of(lengths, settings, notes)
    n_wanted = sum(group.wanted for group in groups)
    inputs.check_count("The number of nonwords", n_wanted, MAX_SPREAD if spread else MAX_NONWORDS)
    measurer = inputs.load_measurer(corpus, settings, measures, notes)
    struck = read_lists(settings.exclude, "exclude", corpus, notes)

    draw = _start_draw(sources, own_words, measurer, ranges, settings)
    nonwords, short = _draw_groups(draw, groups, settings)
    causes = shortfalls.causes(draw, scrambling=settings.is_scrambling, is_short=bool(short))
    if not nonwords:
        raise OrthonetError(" ".join(short), joined(" ", causes))
    table = pool = _table(nonwords, draw, lengths, measures)

    if spread:
        table = _spread(pool, spread, ranges.get(spread), settings)
        if len(table) < n_wanted and not short:
            template = "Only {:,} of {:,} fit an even spread; widen {ranges}."
            short.append(say(template, len(table), n_wanted))
    if struck:
        replacer = Replacer(draw, lengths, one_each=settings.one_each, pool=pool, spread=spread)
        nonwords, replaced = replacer.replace(list(table["nonword"]), struck)
        if not nonwords:
            raise OrthonetError(say("{exclude} holds every nonword that could be made."))
        table = _table(nonwords, draw, lengths, measures)
        notes += replaced
    if spread:
        notes.append(_describe_spread(table, spread))
    notes += draw.taken.screen.notes()
    notes.append(
        f"Made {counted(len(table), 'nonword')} by {_method(settings)}, seed {settings.seed}."
    )

    if own:
        table = own.carried(table, "source", ["nonword"], notes)
    table = languages.with_language(table, corpus, notes)
    table.attrs["notes"] = (*notes, *map(warning, short), *causes)
    return table


def _load(settings: NonwordSettings, notes: list[str]) -> tuple[inputs.Sources | None, Corpus]:
    """The user's source words, if there are any, and the corpus."""
    own = None
    if settings.words is not None:
        own, corpus = inputs.load_sources(settings.words, settings, notes)
    else:
        # With no source words, the options for reading a file are for the corpus.
        refuse_file_options(settings.corpus, settings)
        corpus = languages.corpus_for(settings, **settings.part(ItemFile))
        notes += corpus.notes
    if settings.natural:
        corpus.check_spelt(named("natural"))
    return own, corpus


def _corpus_sources(corpus: Corpus, settings: NonwordSettings) -> Sequence[str]:
    if not settings.natural:
        return corpus.words
    zipfs = familiar_words(corpus)
    _, words = default_words(corpus)
    if common := [word for word in words if zipfs[word] >= COMMON]:
        return common
    cause = say("{natural} starts from common words, and {} has none.", corpus.name)
    raise OrthonetError(cause, say("Give the words to start from with {words}."))


def _start_draw(
    sources: Sequence[str],
    own_words: Sequence[str],
    measurer: Measurer,
    ranges: Mapping[str, Bounds],
    settings: NonwordSettings,
) -> Draw:
    corpus, random = measurer.corpus, Random(settings.seed)
    more_words: tuple[str, ...] = ()
    if own_words or settings.lexicon is not None:
        more_words = (*sources, *measurer.lexicon.words)
    reader = Reader(corpus, own_words) if settings.natural else None
    screen = Screen(corpus, settings, more_words, reader)
    generate = _generator(corpus, settings, screen.is_nonword, random)
    passes = screen if settings.natural else lambda nonword: True
    return Draw(generate, measurer, ranges, random, Taken(own_words, screen), passes)


def _generator(
    corpus: Corpus, settings: NonwordSettings, allowed: Callable[[str], bool], random: Random
) -> Generator:
    if settings.is_scrambling:
        return lambda words: [
            scramble(word, corpus.alphabet, allowed=allowed, random=random) for word in words
        ]
    if settings.natural:
        _, words = default_words(corpus)
        corpus = replace(corpus, words=words)
    rule = settings.rule
    substitution = Substitution(corpus, flank=rule.flank, anchored=rule.anchored)
    return partial(substitution.apply, rounds=rule.iterations, allowed=allowed, random=random)


def _draw_groups(
    draw: Draw, groups: Sequence[Group], settings: NonwordSettings
) -> tuple[list[str], list[str]]:
    """The nonwords, and a sentence on each group that fell short."""
    times = _POOL_SIZE if settings.spread else 1
    n_done, n_in_all = 0, times * sum(group.wanted for group in groups)

    def advance(n_new: int) -> None:
        nonlocal n_done
        n_done += n_new
        settings.progress("Nonwords", n_done, n_in_all)

    nonwords, short = [], []
    for group in groups:
        if settings.one_each:
            made = draw.each(group.sources)
        else:
            made = draw.sample(group.sources, times * group.wanted, advance)
        nonwords += [nonword for nonword, _ in made]
        if len(made) < group.wanted:
            short.append(shortfalls.of_group(group, made, one_each=settings.one_each))
    return nonwords, short


def _table(
    nonwords: list[str], draw: Draw, lengths: Mapping[str, int], measures: Sequence[str]
) -> pd.DataFrame:
    sources = [draw.taken.items[nonword] for nonword in nonwords]
    table = pd.DataFrame({"nonword": nonwords, "source": sources})
    table["length"] = [lengths[source] for source in sources]
    return table.assign(**draw.measurer(nonwords, measures))


def _method(settings: NonwordSettings) -> str:
    if settings.is_scrambling:
        return "scrambling"
    return f"{counted(settings.rule.iterations, 'round')} of substitution"


def _spread(
    pool: pd.DataFrame, name: str, asked: Bounds | None, settings: NonwordSettings
) -> pd.DataFrame:
    """The rows of the pool that cover a measure evenly."""
    values, old20, lengths = (pool[column].to_numpy() for column in (name, "old20", "length"))
    if settings.count is None:
        wanted = dict.fromkeys(np.unique(lengths).tolist(), settings.per_length or PAPER_PER_LENGTH)
    else:
        wanted = Counter(lengths[: settings.count].tolist())
    span = spreading.common_range(values, lengths, asked)
    chosen = spreading.spread_evenly(values, old20, lengths, wanted, span)
    return pool.iloc[chosen].reset_index(drop=True)


def _describe_spread(table: pd.DataFrame, name: str) -> str:
    values, old20, lengths = (table[column].to_numpy() for column in (name, "old20", "length"))
    return spreading.describe(name, values, old20, lengths)
