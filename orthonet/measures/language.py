"""The language of a job's strings, and the corpus and the model that go with it.

A table states its language in the column ``language``, and an option may not contradict it.
Strings whose language nothing states are taken for English, unless they are evidently not.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

import pandas as pd

from orthonet.core import Choice, Note, OrthonetError, examples, listed, named, say, warning
from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpora import (
    built_in_corpus,
    has_corpus,
    language_code,
    load_corpus,
    read_words,
)
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.identification import language_name, other_language
from orthonet.lexicon.real_words import screen_language
from orthonet.lexicon.settings import CorpusSource
from orthonet.measures import readings
from orthonet.measures.registry import MEASURES, Measurer, check_model
from orthonet.models.loading import open_model
from orthonet.models.model import Model
from orthonet.models.settings import ModelSource
from orthonet.tables.carrying import SUFFIX
from orthonet.tables.keys import heading_for
from orthonet.tables.variables import as_cells

COLUMN = "language"
UNKNOWN = "und"
"""ISO 639's code for an undetermined language: that of a user's own corpus that has no code."""

_CODE = re.compile(r"[a-z]{2,3}([-_][a-z]{2,4})?", re.IGNORECASE)
# The columns of our own tables, and of Wuggy's, that have the words behind the pseudowords.
_WORD_COLUMNS = ("word", "source")


class _Options(Protocol):
    @property
    def language(self) -> str | None: ...
    @property
    def model(self) -> "ModelSource | Sequence[ModelSource]": ...
    @property
    def lexicon(self) -> CorpusSource | None: ...


def column_of(table: pd.DataFrame) -> pd.Series | None:
    """The cells of a table's column ``language``, if it has one."""
    heading = heading_for(COLUMN, table.columns)
    return None if heading is None else table[heading]


def with_words(items: Iterable[str], others: pd.DataFrame) -> list[str]:
    """The strings that show a table's language: its words if it has those beside its items."""
    for name in _WORD_COLUMNS:
        if heading := heading_for(name, others.columns):
            return [*items, *as_cells(others[heading])]
    return list(items)


def stated(cells: Iterable[object] | None) -> list[str]:
    """The codes in a column ``language``. One that holds anything else, such as L1, states none."""
    if cells is None:
        return []
    values = [
        cell for cell in as_cells(pd.Series(cells).drop_duplicates()) if cell not in ("", "NA")
    ]
    if not all(map(_CODE.fullmatch, values)):
        return []
    return list(dict.fromkeys(filter(None, map(language_code, values))))


def settle(cells: Iterable[object] | None, option: str | None) -> str | None:
    """The one language that a table and the option ``language`` state, if either does."""
    codes, given = stated(cells), language_code(option)
    if len(codes) > 1:
        raise OrthonetError(
            f"The column {COLUMN} has several languages: {examples(codes)}.",
            "Take one at a time or, if the column is not about the strings, rename it.",
        )
    if not codes or codes == [UNKNOWN]:
        return given or next(iter(codes), None)
    if given and not same(given, codes[0]):
        raise contradiction(named("language", option), codes[0])
    return codes[0]


def same(first: str, second: str) -> bool:
    """Whether two codes name one language, as ``no`` and ``nb`` do."""
    return dictionaries.frequency_code(first) == dictionaries.frequency_code(second)


def fits(corpus: Corpus, language: str) -> bool:
    """Whether a corpus can be in that language."""
    if language == UNKNOWN:
        return corpus.alphabet.language is None
    own = screen_language(corpus)
    return own is None or same(own, language)


def contradiction(option: object, language: str) -> OrthonetError:
    """The error for an option that is in another language than the table."""
    return OrthonetError(
        say("{} contradicts the table, whose column {} says {}.", option, COLUMN, language),
        "Leave the option out or, if the column is not about the strings, rename the column.",
    )


def ask_unless_english(items: Iterable[str], *, needs_model: bool = False) -> None:
    """Stop with a question if strings that are about to be taken for English are evidently not."""
    found = other_language(items)
    if found is None:
        return
    name = language_name(found.code)
    cause = f"The strings look {name} ({examples(found.words)}), and would be taken for English."
    english = Choice({"language": "en"}, "English is right")
    if needs_model:
        remedy = say("This needs a model of their language. {} Or use", how_to_train(found.code))
        raise OrthonetError(cause, remedy, [english])
    raise OrthonetError(cause, "Say which", [Choice({"language": found.code}, name), english])


def how_to_train(language: str) -> Note:
    """A sentence on getting a model of a language."""
    if has_corpus(language):
        corpus = f"wordfreq:{dictionaries.frequency_code(language)}"
    else:
        corpus = "WORDS.txt" if language == UNKNOWN else f"WORDS.txt --language {language}"
    command = f"orthonet train --corpus {corpus} --out {language}.safetensors"
    return say("Train one with `{}`, and give it as {model}.", command)


def check_models(
    models: Sequence[Model],
    cells: Iterable[object] | None,
    items: Collection[str],
    settings: _Options,
) -> None:
    """Refuse models of another language than the items'.

    ``cells`` are those of the table's column ``language``, or None if it has none.
    """
    language = settle(cells, settings.language)
    for model in models:
        if language is not None:
            check_language_of(model, language)
        elif model.corpus.alphabet.language == "en" and _reads_any(model, items):
            ask_unless_english(items, needs_model=True)


def check_language_of(model: Model, language: str) -> None:
    """Refuse a model that has not learnt the language."""
    if fits(model.corpus, language):
        return
    learnt = screen_language(model.corpus) or UNKNOWN
    cause = say(
        "This needs a model of the strings' language, {}, and {} is for {}.",
        _described(language),
        model.name,
        _described(learnt),
    )
    if language == "en":
        raise OrthonetError(cause, say("For English, give {model:reference}."))
    if language == UNKNOWN:
        remedy = say("{} Or name their language, as in {language:en}.", how_to_train(language))
        raise OrthonetError(cause, remedy)
    raise OrthonetError(cause, how_to_train(language))


def measurer_for(
    cells: Iterable[object] | None,
    items: Collection[str],
    names: Collection[str],
    settings: _Options,
    model: Model | None = None,
) -> Measurer:
    """What gives the measures ``names`` in the items' language.

    ``cells`` are those of the table's column ``language``, or None if it has none. ``model`` is
    that of the settings, if it is open already. The result's ``has_model`` is false where only a
    corpus of the language is used.
    """
    model = model or open_model(next(iter(listed(settings.model)), None))
    language, given = settle(cells, settings.language), bool(listed(settings.model))
    of_model = [name for name in names if MEASURES[name].of_model]
    any_corpus_will_do = all(_needs_no_corpus(name, settings.lexicon) for name in names)
    if language is None:
        is_english = model.corpus.alphabet.language == "en"
        if is_english and not (any_corpus_will_do and all(map(str.isascii, items))):
            ask_unless_english(items, needs_model=given or bool(of_model))
    elif given or of_model:
        check_language_of(model, language)
    elif not fits(model.corpus, language):
        if any_corpus_will_do and settings.lexicon is not None and not has_corpus(language):
            words = read_words(settings.lexicon, option="lexicon")[1].items
            own = load_corpus(words, language=None if language == UNKNOWN else language)
            return Measurer(own, settings.lexicon, has_model=False)
        if not has_corpus(language):
            check_language_of(model, language)
        return Measurer(built_in_corpus(language), settings.lexicon, has_model=False)
    check_model(names, model)
    return Measurer(model.corpus, settings.lexicon, model)


def with_column(table: pd.DataFrame, language: str, notes: list[str]) -> pd.DataFrame:
    """The table with the column ``language``, which comes last unless the input had it.

    A user's column of that name that says something else gets the suffix ``_input``.
    """
    if COLUMN in table:
        if set(as_cells(table[COLUMN])) <= {language, UNKNOWN, ""}:
            return table.assign(**{COLUMN: language})
        if len(stated(table[COLUMN])) > 1:
            return table
        renamed = COLUMN + SUFFIX
        while renamed in table:
            renamed += SUFFIX
        cause = f"Your column {COLUMN} is now {renamed}, as ours has the strings' language code."
        notes.append(warning(cause))
        table = table.rename(columns={COLUMN: renamed})
    return table.assign(**{COLUMN: language})


def _needs_no_corpus(name: str, lexicon: CorpusSource | None) -> bool:
    return name == "length" or (name in ("n", "old20") and lexicon is not None)


def _reads_any(model: Model, items: Collection[str]) -> bool:
    spellings = set(map(model.corpus.alphabet.normalise, items))
    return len(readings.faults(spellings, model.corpus.alphabet)) < len(spellings)


def _described(language: str) -> str:
    if language == UNKNOWN:
        return "that of your own corpus"
    return language_name(language)
