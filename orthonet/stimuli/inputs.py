"""What the makers of stimuli start from: source words, a lexicon and perhaps a model."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from orthonet.core import Note, OrthonetError, counted, examples, left_out, say, warning
from orthonet.lexicon.alphabet import MAX_LETTERS, Alphabet
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import familiar_words
from orthonet.lexicon.real_words import screen_language
from orthonet.measures import language
from orthonet.measures.registry import MEASURES, Measurer, check_model
from orthonet.stimuli.languages import WithCorpus, corpus_for
from orthonet.stimuli.settings import Measuring
from orthonet.tables.carrying import carry, merge_rows
from orthonet.tables.settings import ItemFile, Words
from orthonet.tables.word_lists import Strings, strings_of

# A list of at least this many words, of which no more than this share are known, gets a warning.
_FEWEST_TO_JUDGE, _TOO_FEW_KNOWN = 5, 1 / 3


@dataclass(frozen=True)
class Sources:
    """Distinct words that the corpus's letters can spell.

    ``written`` has each as the user wrote it, and ``others`` a row for each.
    """

    written: dict[str, str]
    others: pd.DataFrame
    alphabet: Alphabet

    @property
    def words(self) -> list[str]:
        return list(self.written)

    def carried(
        self, table: pd.DataFrame, column: str, made: Iterable[str], notes: list[str]
    ) -> pd.DataFrame:
        """The table with the user's spelling of the words in ``column``, and their other columns.

        The strings in the columns ``made`` get the letter case of their words.
        """
        rows = self.others.index.get_indexer(pd.Index(table[column]))
        written = table[column].map(self.written)
        recased = {name: list(map(self.alphabet.cased_like, table[name], written)) for name in made}
        table = table.assign(**{column: written}, **recased)
        return carry(table, self.others, rows, notes=notes)


def load_sources(words: Words, settings: WithCorpus, notes: list[str]) -> tuple[Sources, Corpus]:
    """The source words and their corpus. ``notes`` gets the corpus's too."""
    strings = strings_of(words, **settings.part(ItemFile))
    corpus = corpus_for(settings, strings.items, strings.others)
    notes.extend(corpus.notes)
    return _sources(strings, corpus, notes), corpus


def _sources(strings: Strings, corpus: Corpus, notes: list[str]) -> Sources:
    notes.extend(strings.notes)
    given = [corpus.alphabet.normalise(word) for word in strings]
    if not any(given):
        raise OrthonetError("The list of words is empty.")
    spelling_of = usable_spellings(given, corpus, notes)
    rows = [row for row, word in enumerate(given) if word in spelling_of]
    spellings = [spelling_of[given[row]] for row in rows]
    written: dict[str, str] = {}
    for row, spelling in zip(rows, spellings, strict=True):
        written.setdefault(spelling, unicodedata.normalize("NFC", strings.items[row].strip()))
    if repeats := len(spellings) - len(written):
        notes.append(f"Merged {counted(repeats, 'repeated word')}.")
    others = merged_rows(strings.others.reindex(rows), spellings, notes)
    return Sources(written, others, corpus.alphabet)


def merged_rows(others: pd.DataFrame, words: Sequence[str], notes: list[str]) -> pd.DataFrame:
    """One row for each word, with a note on the words whose rows differed."""
    merged, differing = merge_rows(others, words)
    if differing:
        notes.append(f"The rows of {examples(differing)} differ, so your columns list each value.")
    return merged


def usable_spellings(words: Iterable[str], corpus: Corpus, notes: list[str]) -> dict[str, str]:
    """Each word that the corpus's letters can spell, if need be without its accents."""
    alphabet, spelling_of = corpus.alphabet, {}
    foreign, too_long = [], []
    for word in dict.fromkeys(words):
        spelling = word
        for letter in alphabet.foreign(word):
            spelling = spelling.replace(letter, unicodedata.normalize("NFD", letter)[0])
        if not word or alphabet.foreign(spelling):
            foreign.append(word or "(empty)")
        elif len(alphabet.split(word)) > MAX_LETTERS:
            too_long.append(word)
        else:
            spelling_of[word] = spelling
    losses = [
        *left_out(foreign, f"with signs that are not letters of {corpus.name}"),
        *left_out(too_long, f"of more than {MAX_LETTERS} letters"),
    ]
    if not spelling_of:
        raise OrthonetError(
            f"No word can be used. {' '.join(losses)}",
            say("Give one word a line, and for another language its corpus: {corpus:wordfreq:ru}."),
        )
    notes += map(warning, losses)
    if respelt := [f"{old} as {new}" for old, new in spelling_of.items() if old != new]:
        notes.append(f"{corpus.name} lacks some of these accents. Measured {examples(respelt)}.")
    return spelling_of


def unknown_words_warning(words: Collection[str], corpus: Corpus) -> list[str]:
    """A warning if few of the user's words are in the corpus's language."""
    known = sum(word in familiar_words(corpus) for word in words)
    if len(words) < _FEWEST_TO_JUDGE or known / len(words) > _TOO_FEW_KNOWN:
        return []
    cause = f"only {known:,} of your {len(words):,} words are words of {corpus.name}."
    remedy = say("For another language, give its corpus, as in {corpus:wordfreq:de}.")
    return [warning(cause, remedy)]


def load_measurer(
    corpus: Corpus, settings: Measuring, names: Collection[str], notes: list[str]
) -> Measurer:
    """What measures ``names``. The model is opened only if one of them needs it."""
    measurer = Measurer(corpus, settings.lexicon, settings.model)
    notes += measurer.lexicon_notes(names) if settings.lexicon is None else measurer.lexicon.notes
    notes += measurer.notes(names)
    if not any(MEASURES[name].of_model for name in names):
        reason = say("unless you choose by one of its measures, as with {ranges:P=2:3}")
        settings.refuse(["model"], reason)
        return measurer
    if code := screen_language(corpus):
        language.check_language_of(measurer.model, code)
    check_model(names, measurer.model)
    notes.append(measurer.model.note)
    learnt = measurer.model.corpus
    if unknown := sorted(set(corpus.alphabet.letters) - set(learnt.alphabet.letters)):
        raise OrthonetError(
            f"The model learnt {learnt.name}, and cannot read {corpus.name}'s letters "
            f"{' '.join(unknown)}.",
            say("Give a {model} that was trained on that corpus."),
        )
    if learnt.name != corpus.name:
        cause = f"The model learnt {learnt.name}, but these stimuli follow {corpus.name}."
        notes.append(Note(cause, say("{corpus} changes that.")))
    return measurer


def check_count(what: str, count: int, most: int) -> None:
    """Refuse a size that is not between 1 and a stated limit."""
    if not 1 <= count <= most:
        raise OrthonetError(say("{} must be between 1 and {:,}; got {:,}.", what, most, count))
