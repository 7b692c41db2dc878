"""From a list of words to its pseudowords and their balance."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from orthonet.core import OrthonetError, counted, examples, joined, named, public, say
from orthonet.core.files import is_reserved
from orthonet.lexicon.alphabet import Alphabet
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.neighbours import load_lexicon
from orthonet.lexicon.settings import CorpusDetails
from orthonet.measures.registry import MEASURES, Columns
from orthonet.stimuli import inputs, spreading
from orthonet.stimuli.limits import read_ranges, read_spread, read_tolerances
from orthonet.stimuli.match.balance import balance_table, ld1nn
from orthonet.stimuli.match.candidates import Candidates
from orthonet.stimuli.match.document import describe
from orthonet.stimuli.match.matching import Goal, Matcher, Search
from orthonet.stimuli.match.results import Matches
from orthonet.stimuli.match.settings import MatchSettings
from orthonet.stimuli.match.templates import Templates

MAX_WORDS, MAX_PSEUDOWORDS = 20_000, 100_000


@public(MatchSettings)
def match_words(settings: MatchSettings) -> Matches:
    """Pseudowords with each word's length and syllables, and close to it in OLD20, N and letter
    statistics. ``words`` is a file, a table or a list, whose other columns come back too.

    >>> import orthonet
    >>> matches = orthonet.match_words(["planet", "river"], per_word=2)
    >>> matches.table["pseudoword"].str.len().tolist()
    [6, 6, 5, 5]
    """
    per_word, seed, spread = settings.per_word, settings.seed, read_spread(settings.spread)
    goal = Goal(per_word, read_ranges(settings.ranges), read_tolerances(settings.within), spread)
    if settings.report is not None:
        from orthonet.report.page import reserve_page, write_page

        # A front end may be about to write the same table to the same place.
        shared = is_reserved(Path(settings.report, "pseudowords.csv"))
        tables = ["balance", "by_word", *["pseudowords"] * (not shared)]
        reserve_page(settings.report, "balance", tables, goal.measures, option="report")
    corpus = load_corpus(settings.corpus, **settings.part(CorpusDetails))
    alphabet, notes = corpus.alphabet, list(corpus.notes)
    if alphabet.separator:
        raise OrthonetError(f"match needs a corpus of spellings, and {corpus.name} is not one.")
    templates = Templates(alphabet, settings)
    own = inputs.read_sources(settings.words, corpus, settings, notes)
    sources = own.words
    inputs.check_count("The number of words", len(sources), MAX_WORDS)
    inputs.check_count(say("Words times {per_word}"), len(sources) * per_word, MAX_PSEUDOWORDS)
    measurer = inputs.load_measurer(corpus, settings, goal.measures, notes)
    # For English these are common words: CMUdict's surnames would make poor pseudowords.
    patterns = load_lexicon(corpus).words
    allowed = inputs.load_screen(corpus, settings, (*sources, *measurer.lexicon.words))
    random = np.random.default_rng(seed)
    values = measurer(sources, goal.measures)
    matcher = Matcher(goal, templates, Candidates(patterns, alphabet, allowed, random), measurer)
    searches = matcher.match(sources, values, random, settings.progress)

    short = {s.request.word: _cause(s, templates) for s in searches if len(s.chosen) < per_word}
    shortfalls = _shortfalls(searches, short, per_word)
    if not any(search.chosen for search in searches):
        sample = f" for {len(searches)} of the words" if len(searches) < len(sources) else ""
        raise OrthonetError(joined("\n", [f"No pseudoword could be made{sample}.", *shortfalls]))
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
        own.carried(table, "word"),
        balance_table(table, list(dict.fromkeys(["length", *goal.measures]))),
        ld1nn(*pairs, apart=False, seed=seed),
        ld1nn(*pairs, apart=True, seed=seed),
        short,
        (*notes, *shortfalls),
    )
    if settings.report is not None:
        write_page(describe(matches), settings.report, "balance", "report")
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
    table, counts = pd.DataFrame(rows), [it for it in values if MEASURES[it].kind == "count"]
    return table.astype(
        {f"{name}_{kind}": int for name in counts for kind in ("word", "pseudoword")}
    )


def _cause(search: Search, templates: Templates) -> str:
    """The constraint that left a word short, with the option that loosens it."""
    if len(search.strings) > len(search.chosen):
        return say("other words took their other candidates; lower {per_word}, or widen {keep}")
    form = joined(" or ", [named(option) for option in templates.options])
    also = say(", or loosen {}", form) if form else ""
    match search.request.tightest():
        case "keep":
            return say("too few strings are that near the word; widen it with {keep:0:1}{}", also)
        case "syllables":
            return say("too few strings have the syllables; try {within:syllables=1}{}", also)
        case "screen":
            return say("nearly all candidates are real words or screened out; widen {keep}{}", also)
        case (option, measure):
            return say("too few candidates meet {}; widen it", named(option, measure))
    remedy = say("loosen {}", form) if form else say("a larger {corpus} may have more")
    return say("the corpus's spellings give too few strings of that length and form; {}", remedy)


def _shortfalls(searches: Sequence[Search], short: Mapping[str, str], per_word: int) -> list[str]:
    by_cause = defaultdict(list)
    for search in searches:
        if search.request.word in short:
            word = search.request.word
            by_cause[short[word]].append(f"{word} ({len(search.chosen)})")
    return [
        say("Fewer than {} for {}: {}.", per_word, examples(words, 200), cause)
        for cause, words in by_cause.items()
    ]
