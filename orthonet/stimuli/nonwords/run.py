"""The paper's nonwords, as a table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from orthonet.core import defaults
from orthonet.core.errors import OrthonetError, check_choice
from orthonet.core.progress import Progress, silent
from orthonet.core.wording import counted, examples
from orthonet.lexicon.alphabet import MAX_LETTERS
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.settings import CorpusSource
from orthonet.stimuli import inputs
from orthonet.stimuli.limits import RangeOptions, read_bounds, read_ranges, read_spread
from orthonet.stimuli.nonwords.drawing import Draw, Generator
from orthonet.stimuli.nonwords.scrambling import scramble
from orthonet.stimuli.nonwords.substitution import FLANK, Substitution
from orthonet.stimuli.screening import Screen

if TYPE_CHECKING:
    from orthonet.models.loading import ModelSource

PAPER_PER_LENGTH, PAPER_LENGTHS = 150, range(5, 9)
MAX_NONWORDS, MAX_SPREAD, MAX_ITERATIONS, MAX_FLANK = 200_000, 5000, 50, 20
_POOL = 12


def make_nonwords(
    corpus: CorpusSource = defaults.CORPUS,
    *,
    method: str = "substitution",
    iterations: int = 1,
    count: int | None = None,
    per_length: int | None = None,
    lengths: str | Iterable[int] | None = None,
    words: inputs.Words | None = None,
    flank: int = FLANK,
    anchored: bool = False,
    ranges: RangeOptions = (),
    spread: str | None = None,
    model: "ModelSource" = None,
    lexicon: CorpusSource | None = None,
    screen: inputs.Lists = (),
    exclude: inputs.Lists = (),
    allow_obscene: bool = False,
    item: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    seed: int = defaults.SEED,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Distinct nonwords with their ``source`` and ``length``, and any measure that chose them.

    The default is the paper's design: 150 each of 5 to 8 letters. ``count`` draws from words of
    all lengths instead. ``words`` (a file or a list) replaces the corpus as the source, and with
    no number asked for gives one nonword a word. ``attrs["notes"]`` reports any shortfall.
    """
    check_choice("--method", method, ("substitution", "scramble"))
    inputs.check_count("--iterations", iterations, MAX_ITERATIONS)
    inputs.check_count("--flank", flank, MAX_FLANK)
    bounds = read_ranges(ranges)
    spread = read_spread(spread)
    one_each = words is not None and count is None and per_length is None
    if one_each and spread:
        raise OrthonetError("--spread with --from needs a number: add --count or --per-length.")
    names = list(dict.fromkeys([*bounds, *([spread, "old20"] if spread else [])]))

    how: dict[str, Any] = {"item": item, "sheet": sheet, "encoding": encoding}
    corpus = load_corpus(corpus) if words is not None else load_corpus(corpus, **how)
    notes = list(corpus.notes)
    sources = corpus.words if words is None else inputs.source_words(words, corpus, notes, **how)
    size = {word: len(corpus.alphabet.split(word)) for word in sources}
    groups = _groups(size, count, per_length, _read_lengths(lengths), words is not None, notes)
    asked = sum(wanted for _, _, wanted in groups)
    inputs.check_count("The number of nonwords", asked, MAX_SPREAD if spread else MAX_NONWORDS)
    measurer = inputs.load_measurer(corpus, lexicon, model, names, notes)
    allowed = Screen(
        corpus,
        screen=inputs.as_lists(screen),
        exclude=inputs.as_lists(exclude),
        allow_obscene=allow_obscene,
        words=() if words is None and lexicon is None else (*sources, *measurer.lexicon.words),
    )
    random = Random(seed)
    if method == "scramble":
        generate = _scrambler(corpus, allowed, random)
        if (iterations, flank, anchored) != (1, FLANK, False):
            notes.append("--iterations, --flank and --anchored have no effect on scrambling.")
    else:
        rule = Substitution(corpus, flank=flank, anchored=anchored)
        generate = partial(rule.apply, rounds=iterations, allowed=allowed, random=random)
    draw = Draw(generate, measurer, bounds, random)

    times, done = _POOL if spread else 1, 0

    def advance(new: int) -> None:
        nonlocal done
        done += new
        progress("Nonwords", done, asked * times)

    rows, short = [], []
    for label, group, wanted in groups:
        made = draw.each(group) if one_each else draw.sample(group, wanted * times, advance)
        rows += made
        if len(made) < wanted:
            served = {source for _, source in made}
            missed = [word for word in group if word not in served] if one_each else []
            short.append(
                f"Made only {len(made):,} of {counted(wanted, 'nonword')}{label}, from "
                f"{counted(len(group), 'source word')}."
                + (f" There is none for {examples(missed, 50)}." if missed else "")
            )
    causes = _causes(draw, method, bool(short))
    if not rows:
        raise OrthonetError(" ".join([*short, *causes]))
    table = pd.DataFrame(rows, columns=["nonword", "source"])
    table["length"] = table["source"].map(size)
    table = table.assign(**measurer(list(table["nonword"]), names))
    if spread:
        table = _spread(table, spread, bounds.get(spread), count, per_length, notes)
        if len(table) < asked and not short:
            short.append(f"Only {len(table):,} of {asked:,} fit an even spread; widen --range.")
    summary = (
        f"Made {counted(len(table), 'nonword')} by {_method(method, iterations)}, seed {seed}."
    )
    table.attrs["notes"] = (*notes, *allowed.notes(), summary, *short, *causes)
    return table


def _read_lengths(lengths: str | Iterable[int] | None) -> list[int] | None:
    if lengths is None:
        return None
    found: set[int] = set()
    for part in lengths.split(",") if isinstance(lengths, str) else lengths:
        low, high = read_bounds(part, "--lengths", "5-8 or 4,6,8")
        if not 1 <= low <= high <= MAX_LETTERS or low % 1 or high % 1:
            raise OrthonetError(
                f"--lengths takes whole numbers from 1 to {MAX_LETTERS}, such as 5-8 or "
                f"4,6,8; got {part!r}."
            )
        found.update(range(int(low), int(high) + 1))
    return sorted(found)


def _groups(
    size: dict[str, int],
    count: int | None,
    per_length: int | None,
    lengths: Sequence[int] | None,
    own_words: bool,
    notes: list[str],
) -> list[tuple[str, list[str], int]]:
    """Each part of the request: its name, its source words and the number wanted."""
    if count is not None and per_length is not None:
        raise OrthonetError("Give --count or --per-length, not both.")
    if per_length is None and (count is not None or own_words):
        group = [word for word in size if lengths is None or size[word] in lengths]
        if not group:
            raise OrthonetError("No source word has any of those lengths. Change --lengths.")
        if own_words and len(group) < len(size):
            notes.append(f"Left out {counted(len(size) - len(group), 'word')} of other lengths.")
        return [("", group, len(group) if count is None else count)]
    each = PAPER_PER_LENGTH if per_length is None else per_length
    return [
        (f" of {counted(length, 'letter')}", [w for w in size if size[w] == length], each)
        for length in lengths or (sorted(set(size.values())) if own_words else PAPER_LENGTHS)
    ]


def _scrambler(corpus: Corpus, allowed: Screen, random: Random) -> Generator:
    return lambda words: [
        scramble(word, corpus.alphabet, allowed=allowed, random=random) for word in words
    ]


def _method(method: str, iterations: int) -> str:
    if method == "scramble":
        return "scrambling"
    return f"{counted(iterations, 'round')} of substitution"


def _causes(draw: Draw, method: str, short: bool) -> list[str]:
    """The sources that gave nothing and, after a shortfall, the constraints that ran out."""
    causes = []
    if draw.barren:
        lack = "no other order that is a nonword" if method == "scramble" else "no substitution"
        remedy = "; a smaller --flank allows more" if short and method != "scramble" else ""
        causes.append(
            f"Passed over {counted(len(draw.barren), 'source word')} with {lack} "
            f"({examples(list(draw.barren))}){remedy}."
        )
    for name, times in (+draw.failures).most_common() if short else ():
        if name == "repeat":
            more = "" if method == "scramble" else "more --iterations, a smaller --flank or "
            causes.append(f"{times:,} tries gave a nonword again; {more}more words give new ones.")
        else:
            causes.append(f"{times:,} tries fell outside --range {name}; widen it.")
    if short and not causes:
        causes.append("Choose --lengths that the source words have.")
    return causes


def _spread(
    pool: pd.DataFrame,
    name: str,
    asked: tuple[float, float] | None,
    count: int | None,
    per_length: int | None,
    notes: list[str],
) -> pd.DataFrame:
    from orthonet.stimuli import spreading

    values, old20, lengths = (pool[column].to_numpy() for column in (name, "old20", "length"))
    if count is None:
        wanted = dict.fromkeys(np.unique(lengths).tolist(), per_length or PAPER_PER_LENGTH)
    else:
        wanted = Counter(lengths[:count].tolist())
    span = spreading.common_range(values, lengths, asked)
    chosen = spreading.spread_evenly(values, old20, lengths, wanted, span)
    notes.append(spreading.describe(name, values[chosen], old20[chosen], lengths[chosen]))
    return pool.iloc[chosen].reset_index(drop=True)
