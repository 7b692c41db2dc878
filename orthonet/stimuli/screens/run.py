"""The screens, run on a user's own list."""

from collections import Counter
from itertools import compress

import pandas as pd

from orthonet.core import OrthonetError, counted, public
from orthonet.lexicon.alphabet import MAX_LETTERS, Alphabet
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.familiar import KNOWN, familiar_words
from orthonet.lexicon.neighbours import nearest_words
from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.lexicon.settings import CorpusDetails
from orthonet.measures.registry import Measurer
from orthonet.stimuli.screens.reader import Reader
from orthonet.stimuli.screens.screen import Screen, read_lists
from orthonet.stimuli.screens.settings import SCREENS, ScreenSettings
from orthonet.tables.carrying import carry
from orthonet.tables.settings import ItemFile
from orthonet.tables.word_lists import strings_of

MAX_ITEMS = 200_000
_MOST_TWINS = 5
# Every other command would take a column "word" for the stimuli.
_HEADINGS = {"word": "real_word"}


@public(ScreenSettings)
def screen_items(settings: ScreenSettings) -> pd.DataFrame:
    """A row for each string: whether it ``passed``, the ``reasons`` if not, and what each screen
    found. ``items`` is a file, a table or a list, whose other columns come back too.

    >>> import orthonet
    >>> orthonet.screen_items(["wrent", "plave"])[["passed", "homophone"]].to_numpy().tolist()
    [[False, 'rent'], [True, '']]
    """
    strings = strings_of(settings.items, **settings.part(ItemFile))
    if not 1 <= len(strings.items) <= MAX_ITEMS:
        raise OrthonetError(f"Give 1 to {MAX_ITEMS:,} strings; got {len(strings.items):,}.")
    corpus = load_corpus(settings.corpus, **settings.part(CorpusDetails))
    alphabet, notes = corpus.alphabet, [*corpus.notes, *strings.notes]
    corpus.check_spelt("screen")
    given = read_lists(settings.words, "words", corpus, notes)
    spellings = list(map(alphabet.normalise, strings))
    times = Counter(spellings)
    words = [word for word in given if len(word) <= MAX_LETTERS]
    screen = Screen(corpus, settings, words, Reader(corpus, words, wary=False))
    twins = NeighbourIndex(it for it in {*times, *words} if len(it) <= MAX_LETTERS)
    # As in match, an item may be near the word that it was made from.
    own = {
        (string, alphabet.normalise(str(word)))
        for name in strings.others.columns.intersection(["word", "source"])
        for string, word in zip(spellings, strings.others[name], strict=True)
    }

    readable, measurer = [it for it in times if not _unreadable(it, alphabet)], Measurer(corpus)
    alike = set(compress(readable, screen.measured(measurer, readable)["lookalike"]))

    def findings(string: str) -> dict[str, str]:
        if cause := _unreadable(string, alphabet):
            return {"unreadable": cause}
        found = dict(screen.reasons(string))
        if "word" in found and not screen.is_known(string):
            found["word"] += " (a name, or rare)"
        # The screens ask what a reader would take it for who does not know it.
        if familiar_words(corpus).get(string, 0) >= KNOWN:
            found = {name: found[name] for name in found if name not in SCREENS}
        elif string in alike:
            found["lookalike"] = nearest_words(string, measurer.lexicon, 1)[0][0]
        if "twin" in screen.names:
            near = sorted(
                it
                for it in twins.neighbours(string, transpositions=True)
                if (string, it) not in own
            )
            found["twin"] = " ".join(([string] * (times[string] > 1) + near)[:_MOST_TWINS])
        return {name: text for name, text in found.items() if text}

    found = {}
    for string in times:
        found[string] = findings(string)
        settings.progress("Screening", len(found), len(times))
    rows = [found[it] for it in spellings]
    names = [*screen.names, "unreadable"]
    # A near word is worth knowing of, but having one is no fault.
    faults = [[name for name in row if name != "lookalike"] for row in rows]
    table = pd.DataFrame(
        {
            "item": strings.items,
            "passed": [not it for it in faults],
            "reasons": list(map(" ".join, faults)),
        }
        | {_HEADINGS.get(name, name): [row.get(name, "") for row in rows] for name in names}
    )
    counts = Counter(name for row in faults for name in row)
    failed = ", ".join(f"{name} {counts[name]:,}" for name in names if counts[name])
    summary = f"{table['passed'].sum():,} of {counted(len(rows), 'item')} passed."
    table = carry(table, strings.others)
    if strings.index is not None:
        table.index = strings.index
    table.attrs["notes"] = (
        *notes,
        *screen.warnings,
        summary + f" Reasons: {failed}." * bool(failed),
    )
    return table


def _unreadable(string: str, alphabet: Alphabet) -> str:
    if not 1 <= len(string) <= MAX_LETTERS:
        return f"{len(string)} letters"
    return " ".join(map(repr, alphabet.foreign(string)))
