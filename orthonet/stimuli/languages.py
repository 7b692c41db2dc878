"""The corpus of a job's language, and the column that passes that language on."""

import os
from collections.abc import Iterable
from typing import Any, Protocol

import pandas as pd

from orthonet.core import OrthonetError, PathLike, say
from orthonet.lexicon.corpora import corpus_name, has_corpus, load_corpus
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.settings import CORPUS, CorpusDetails, CorpusSource
from orthonet.measures import language


class WithCorpus(Protocol):
    """Settings with the option ``corpus``, and those of ``CorpusDetails`` and ``ItemFile``."""

    @property
    def corpus(self) -> CorpusSource: ...
    @property
    def language(self) -> str | None: ...
    @property
    def wsj(self) -> PathLike | None: ...
    @property
    def given(self) -> tuple[str, ...]: ...
    def part(self, base: Any) -> dict[str, Any]: ...


def corpus_for(
    settings: WithCorpus,
    items: Iterable[str] = (),
    others: pd.DataFrame | None = None,
    **how: str | None,
) -> Corpus:
    """The corpus that the options name, or else that of the input's language.

    ``items`` are the input's strings, and ``others`` the rest of its table. ``how`` has the options
    of ``ItemFile``, if they are meant for the corpus's file.
    """
    others = pd.DataFrame() if others is None else others
    strings = language.with_words(items, others)
    cells = language.column_of(others)
    code = language.settle(cells, strings, settings.language, ours=language.is_ours(others))
    source = settings.corpus
    details: dict[str, Any] = settings.part(CorpusDetails) | how
    is_default = isinstance(source, str) and source == CORPUS and "corpus" not in settings.given
    if is_default and settings.wsj is None:
        if code is None:
            language.ask_unless_english(strings)
        elif not has_corpus(code):
            raise _no_corpus(code)
        details["language"] = None  # The corpus's name says it.
        return load_corpus(corpus_name(code or "en"), **details)
    corpus = load_corpus(source, **details)
    if code is None or code == language.UNKNOWN or settings.language is not None:
        return corpus
    if not language.fits(corpus, code):
        raise language.contradiction(say("{corpus} ({})", corpus.name), code)
    is_file = isinstance(source, str | os.PathLike) and source != "-"
    if corpus.alphabet.language is None and is_file:
        # The language's rules of letter case apply to the list too.
        details["language"] = code
        return load_corpus(source, **details)
    return corpus


def _no_corpus(code: str) -> OrthonetError:
    if code == language.UNKNOWN:
        return OrthonetError(
            "The table was made from your own corpus, whose language has no code there.",
            say("Give that corpus again as {corpus}, or name the language, as in {language:en}."),
        )
    cause = f"There is no built-in corpus of the language {code}."
    return OrthonetError(cause, say("Give a list of its words as {corpus}."))


def with_language(table: pd.DataFrame, corpus: Corpus, notes: list[str]) -> pd.DataFrame:
    """A finished table, the user's columns included, with the column ``language``."""
    # A corpus that has no code takes the table's word for it.
    codes = [corpus.alphabet.language, *language.stated(language.column_of(table))]
    code = next(filter(None, codes), language.UNKNOWN)
    return language.with_column(table, code, notes)
