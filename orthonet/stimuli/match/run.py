"""Pseudowords matched to the words of an experiment."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from orthonet.core import defaults
from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike, check_writable
from orthonet.core.progress import Progress, silent
from orthonet.core.wording import counted, examples
from orthonet.lexicon.alphabet import Alphabet
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.neighbours import load_lexicon
from orthonet.lexicon.settings import CorpusSource
from orthonet.stimuli import inputs, spreading
from orthonet.stimuli.limits import (
    Columns,
    RangeOptions,
    read_ranges,
    read_spread,
    read_tolerances,
)
from orthonet.stimuli.match.balance import balance_table, ld1nn
from orthonet.stimuli.match.candidates import Candidates
from orthonet.stimuli.match.matching import Goal, Matcher, Search
from orthonet.stimuli.match.results import Matches
from orthonet.stimuli.match.templates import KEEP, Templates
from orthonet.stimuli.screening import Screen

if TYPE_CHECKING:
    from orthonet.models.loading import ModelSource

MAX_WORDS, MAX_PER_WORD, MAX_PSEUDOWORDS = 20_000, 100, 100_000


def match_words(
    words: inputs.Words,
    *,
    per_word: int = 10,
    corpus: CorpusSource = defaults.CORPUS,
    lexicon: CorpusSource | None = None,
    keep: str | float | tuple[float, float] = KEEP,
    prefixes: str | Iterable[str] = (),
    suffixes: str | Iterable[str] = (),
    pattern: str | None = None,
    same_shape: bool = False,
    within: Mapping[str, float] | Iterable[str] | str = (),
    ranges: RangeOptions = (),
    spread: str | None = None,
    model: "ModelSource" = None,
    screen: inputs.Lists = (),
    exclude: inputs.Lists = (),
    allow_obscene: bool = False,
    item: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    report: PathLike | None = None,
    seed: int = defaults.SEED,
    progress: Progress = silent,
) -> Matches:
    """Pseudowords with each word's length and syllables, and close to it in OLD20, N and letter
    statistics. ``words`` is a file or a list, and ``report`` a folder for a page of figures."""
    inputs.check_count("--per-word", per_word, MAX_PER_WORD)
    goal = Goal(per_word, read_ranges(ranges), read_tolerances(within), read_spread(spread))
    if report is not None:
        check_writable(report, folder=True)
    corpus = load_corpus(corpus)
    alphabet, notes = corpus.alphabet, list(corpus.notes)
    if alphabet.separator:
        raise OrthonetError(f"match needs a corpus of spellings, and {corpus.name} is not one.")
    templates = Templates(
        alphabet,
        keep=keep,
        prefixes=prefixes,
        suffixes=suffixes,
        pattern=pattern,
        same_shape=same_shape,
    )
    sources = inputs.source_words(words, corpus, notes, item=item, sheet=sheet, encoding=encoding)
    inputs.check_count("The number of words", len(sources), MAX_WORDS)
    inputs.check_count("Words times --per-word", len(sources) * per_word, MAX_PSEUDOWORDS)
    measurer = inputs.load_measurer(corpus, lexicon, model, goal.measures, notes)
    # For English these are common words: CMUdict's surnames would make poor pseudowords.
    patterns = load_lexicon(corpus).words
    allowed = Screen(
        corpus,
        screen=inputs.as_lists(screen),
        exclude=inputs.as_lists(exclude),
        allow_obscene=allow_obscene,
        words=(*sources, *measurer.lexicon.words),
    )
    random = np.random.default_rng(seed)
    values = measurer(sources, goal.measures)
    matcher = Matcher(goal, templates, Candidates(patterns, alphabet, allowed, random), measurer)
    searches = matcher.match(sources, values, random, progress)

    short = {s.request.word: _cause(s, templates) for s in searches if len(s.chosen) < per_word}
    shortfalls = _shortfalls(searches, short, per_word)
    if not any(search.chosen for search in searches):
        sample = f" for {len(searches)} of the words" if len(searches) < len(sources) else ""
        raise OrthonetError("\n".join([f"No pseudoword could be made{sample}.", *shortfalls]))
    table = _table(searches, values, alphabet)
    notes += allowed.notes()
    if goal.spread:
        columns = (f"{goal.spread}_pseudoword", "old20_pseudoword", "length")
        notes.append(spreading.describe(goal.spread, *(table[c].to_numpy() for c in columns)))
    first = table.drop_duplicates("word")
    notes.append(
        f"Made {counted(len(table), 'pseudoword')} for {counted(len(first), 'word')}, on average "
        f"{table['edits'].mean():.1f} edits from the word, seed {seed}."
    )
    pairs = [[alphabet.pack(string) for string in first[kind]] for kind in ("word", "pseudoword")]
    matches = Matches(
        table,
        balance_table(table, ["length", *goal.measures]),
        ld1nn(*pairs, apart=False, seed=seed),
        ld1nn(*pairs, apart=True, seed=seed),
        short,
        (*notes, *shortfalls),
    )
    if report is not None:
        from orthonet.stimuli.match.document import write_match_report

        write_match_report(matches, report)
    return matches


def _table(searches: Sequence[Search], values: Columns, alphabet: Alphabet) -> pd.DataFrame:
    rows = []
    for number, search in enumerate(searches):
        word = alphabet.pack(search.request.word)
        for index in search.chosen:
            pseudoword = search.strings[index]
            row = {"word": search.request.word, "pseudoword": pseudoword, "length": len(word)}
            row["edits"] = Levenshtein.distance(word, alphabet.pack(pseudoword))
            for name, column in values.items():
                row[f"{name}_word"] = column[number]
                row[f"{name}_pseudoword"] = search.values[name][index]
            rows.append(row)
    table = pd.DataFrame(rows)
    return table.astype({c: int for c in table if c.startswith(("n_", "syllables_"))})


def _cause(search: Search, templates: Templates) -> str:
    """The constraint that left a word short, with the option that loosens it."""
    request = search.request
    form = " or ".join(templates.options)
    if len(search.strings) > len(search.chosen):
        return "other words took their other candidates; lower --per-word, or widen --keep"
    constraint = request.tightest()
    if constraint in (None, "spelling"):
        remedy = f"loosen {form}" if form else "a larger --corpus may have more"
        return f"the corpus's spellings give too few strings of that length and form; {remedy}"
    also = f", or loosen {form}" if form else ""
    causes = {
        "keep": f"too few strings are that near the word; widen --keep, as in --keep 0:1{also}",
        "syllables": f"too few strings have the syllables; try --within syllables=1{also}",
        "screen": f"nearly all candidates are real words or screened out; widen --keep{also}",
    }
    return causes.get(str(constraint), f"too few candidates meet {constraint}; widen it")


def _shortfalls(searches: Sequence[Search], short: Mapping[str, str], per_word: int) -> list[str]:
    by_cause = defaultdict(list)
    for search in searches:
        if search.request.word in short:
            word = search.request.word
            by_cause[short[word]].append(f"{word} ({len(search.chosen)})")
    return [
        f"Fewer than {per_word} for {examples(words, 200)}: {cause}."
        for cause, words in by_cause.items()
    ]
