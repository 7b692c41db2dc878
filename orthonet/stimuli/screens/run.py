"""The screens, run on a user's own list."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress

import pandas as pd

from orthonet.core import OrthonetError, counted, public
from orthonet.lexicon.alphabet import MAX_LETTERS, Alphabet
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import KNOWN, familiar_words
from orthonet.lexicon.neighbours import nearest_words
from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.measures.registry import Measurer
from orthonet.stimuli import languages
from orthonet.stimuli.screens.reader import Reader
from orthonet.stimuli.screens.screen import Screen, read_lists
from orthonet.stimuli.screens.settings import SCREENS, ScreenSettings
from orthonet.tables.carrying import carry
from orthonet.tables.settings import ItemFile
from orthonet.tables.word_lists import strings_of

MAX_ITEMS = 200_000
_MOST_TWINS_NAMED = 5
# Every other command would take a column "word" for the stimuli.
_HEADINGS = {"word": "real_word"}

Findings = dict[str, str]
"""What each screen found against one string."""


@public(ScreenSettings)
def screen_items(settings: ScreenSettings) -> pd.DataFrame:
    """Find the nonwords of a list that a reader would strike out.

    Each string is checked for being a real word or an obscenity, and for reading as a
    misspelling, an affixed word, a compound, a foreign word, a name or a homophone.

    Parameters
    ----------
    items : path, DataFrame or list of str
        The strings. A table's column ``language`` chooses the corpus.

    Returns
    -------
    DataFrame
        A row for each string, in order: ``item``, whether it ``passed``, the ``reasons`` if not,
        a column for each screen with what it found, and then the table's other columns.
        ``attrs["notes"]`` has the counts.

    Notes
    -----
    A string with signs that the corpus lacks keeps its row, and fails as ``unreadable``. A missing
    value in a list is an error.

    Examples
    --------
    >>> import orthonet
    >>> orthonet.screen_items(["wrent", "plave"])[["passed", "homophone"]].to_numpy().tolist()
    [[False, 'rent'], [True, '']]
    """
    strings = strings_of(settings.items, **settings.part(ItemFile))
    if not 1 <= len(strings.items) <= MAX_ITEMS:
        raise OrthonetError(f"Give 1 to {MAX_ITEMS:,} strings; got {len(strings.items):,}.")
    corpus = languages.corpus_for(settings, strings.items, strings.others)
    corpus.check_spelt("screen")
    notes = [*corpus.notes, *strings.notes]
    given_words = read_lists(settings.words, "words", corpus, notes)
    words = [word for word in given_words if len(word) <= MAX_LETTERS]
    screen = Screen(corpus, settings, words, Reader(corpus, words, strict=False))

    spellings = [corpus.alphabet.normalise(item) for item in strings.items]
    sources = _source_words(spellings, strings.others, corpus.alphabet)
    findings = _findings(spellings, words, sources, screen, corpus, settings)
    rows = [findings[spelling] for spelling in spellings]

    names = [*screen.names, "unreadable", "repeat"]
    table = carry(_table(strings.items, rows, names), strings.others, notes=notes)
    if strings.index is not None:
        table.index = strings.index
    table.attrs["notes"] = (*notes, *screen.caveats, _summary(rows, names))
    return table


def _source_words(
    spellings: Sequence[str], others: pd.DataFrame, alphabet: Alphabet
) -> dict[str, set[str]]:
    """The words that the table says each string was made from. It may be near those."""
    sources: dict[str, set[str]] = {spelling: set() for spelling in spellings}
    for heading in others.columns.intersection(["word", "source"]):
        for spelling, word in zip(spellings, others[heading], strict=True):
            sources[spelling].add(alphabet.normalise(str(word)))
    return sources


def _findings(
    spellings: Sequence[str],
    words: Sequence[str],
    sources: Mapping[str, set[str]],
    screen: Screen,
    corpus: Corpus,
    settings: ScreenSettings,
) -> dict[str, Findings]:
    """What the screens find against each distinct string."""
    occurrences = Counter(spellings)
    findings = {}
    readable = []
    for string in occurrences:
        if cause := _why_unreadable(string, corpus.alphabet):
            findings[string] = {"unreadable": cause}
        else:
            readable.append(string)
    measurer = Measurer(corpus)
    lookalikes = set(compress(readable, screen.measured(measurer, readable)["lookalike"]))
    index = NeighbourIndex(
        string for string in (*occurrences, *words) if len(string) <= MAX_LETTERS
    )
    zipfs = familiar_words(corpus)

    for string in readable:
        found = dict(screen.reasons(string))
        if "word" in found and not screen.is_known(string):
            found["word"] += " (a name, or rare)"
        if zipfs.get(string, 0) >= KNOWN:
            # The other screens ask what it would be taken for by a reader who does not know it.
            found = {name: finding for name, finding in found.items() if name not in SCREENS}
        elif string in lookalikes:
            found["lookalike"], _ = nearest_words(string, measurer.lexicon, 1)[0]
        if "twin" in screen.names:
            twins = sorted(index.neighbours(string, transpositions=True) - sources[string])
            if twins:
                found["twin"] = " ".join(twins[:_MOST_TWINS_NAMED])
        findings[string] = found
        settings.progress("Screening", len(findings), len(occurrences))
    for string, count in occurrences.items():
        if count > 1:
            findings[string]["repeat"] = f"{count} times"
    return findings


def _why_unreadable(string: str, alphabet: Alphabet) -> str:
    if not 1 <= len(string) <= MAX_LETTERS:
        return f"{len(string)} letters"
    return " ".join(map(repr, alphabet.foreign(string)))


def _reasons(findings: Findings) -> list[str]:
    """A near word is worth knowing of, but having one is no fault."""
    return [name for name in findings if name != "lookalike"]


def _table(items: Sequence[str], rows: Sequence[Findings], names: Sequence[str]) -> pd.DataFrame:
    reasons = [" ".join(_reasons(row)) for row in rows]
    columns = {"item": items, "passed": [not text for text in reasons], "reasons": reasons}
    for name in names:
        columns[_HEADINGS.get(name, name)] = [row.get(name, "") for row in rows]
    return pd.DataFrame(columns)


def _summary(rows: Sequence[Findings], names: Sequence[str]) -> str:
    n_passed = sum(not _reasons(row) for row in rows)
    summary = f"{n_passed:,} of {counted(len(rows), 'item')} passed."
    counts = Counter(name for row in rows for name in _reasons(row))
    if not counts:
        return summary
    reasons = ", ".join(f"{name} {counts[name]:,}" for name in names if counts[name])
    return f"{summary} Reasons: {reasons}."
