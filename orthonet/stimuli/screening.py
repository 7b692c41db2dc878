"""Keeping real words and obscenities out of the stimuli."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from orthonet.core import Note, OrthonetError, counted, joined, say
from orthonet.lexicon import dictionaries
from orthonet.lexicon.affixes import derived_from
from orthonet.lexicon.corpora import read_words
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.real_words import language_test, screen_language, word_test
from orthonet.lexicon.settings import CorpusSource
from orthonet.stimuli.obscenities import obscenity_pattern


class Screen:
    """Says whether a normalised string may be a stimulus, and counts those that may not.

    It refuses real words and obscenities. ``screen`` adds language codes and word lists,
    ``exclude`` adds lists of any strings, and ``words`` are further words already in hand.
    """

    def __init__(
        self,
        corpus: Corpus,
        *,
        screen: Sequence[CorpusSource] = (),
        exclude: Sequence[CorpusSource] = (),
        allow_obscene: bool = False,
        words: Iterable[str] = (),
    ) -> None:
        self._corpus = corpus
        self._notes: list[str] = []
        codes = [entry for entry in screen if isinstance(entry, str) and _is_code(entry)]
        own = screen_language(corpus)
        self._languages = list(dict.fromkeys([*filter(None, [own]), *map(_known, codes)]))
        self._tests = [word_test(corpus), *(language_test(c) for c in self._languages if c != own)]
        self._words = {*words, *self._read([s for s in screen if s not in codes], "screen")}
        # A word with an accent added or lost reads as a slip for that word.
        accented = not all(map(str.isascii, corpus.alphabet.letters))
        self._unaccented = set(_bare("\n".join(corpus.words)).split("\n")) if accented else set()
        self._excluded = self._read(exclude, "exclude")
        self._obscene = None
        if not allow_obscene:
            self._obscene, unlisted = obscenity_pattern(self._languages, corpus)
            if unlisted:
                self._notes.append(
                    f"There is no list of obscenities in {', '.join(unlisted)}: read the result."
                )
        if own is None or not dictionaries.has_dictionary(own):
            cause = f"No dictionary is known for {corpus.name}, so real words may get through."
            remedy = say("{language} names its language, and {screen} adds a word list.")
            self._notes.append(Note(cause, remedy))
        self._refused: dict[str, set[str]] = {"word": set(), "obscene": set(), "excluded": set()}

    def __call__(self, string: str) -> bool:
        if string in self._excluded:
            reason = "excluded"
        elif self._is_word(string):
            reason = "word"
        elif self._obscene and self._obscene.search(string):
            reason = "obscene"
        else:
            return True
        self._refused[reason].add(string)
        return False

    def notes(self) -> list[str]:
        """What was screened for, and how many distinct candidates each check has refused."""
        words, obscene, excluded = map(len, self._refused.values())
        languages = f" ({', '.join(self._languages)})" if self._languages else ""
        parts = [f"{words:,} as real words{languages}"]
        if self._obscene:
            parts.append(
                say("{:,} for holding an obscenity ({allow_obscene} keeps those)", obscene)
            )
        if self._excluded:
            parts.append(say("{:,} by {exclude}", excluded))
        total = counted(words + obscene + excluded, "candidate")
        return [*self._notes, say("Screened out {}: {}.", total, joined(", ", parts))]

    def _is_word(self, string: str) -> bool:
        if string in self._words or any(test(string) for test in self._tests):
            return True
        if self._unaccented and _bare(string) in self._unaccented:
            return True
        return "en" in self._languages and _rare_english(string)

    def _read(self, sources: Sequence[CorpusSource], option: str) -> set[str]:
        strings: set[str] = set()
        for source in sources:
            entries = read_words(source, option=option)[1]
            strings.update(map(self._corpus.alphabet.normalise, entries))
            self._notes.extend(entries.notes)
        return strings


def _bare(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _is_code(entry: str) -> bool:
    return (
        bool(re.fullmatch("[A-Za-z]{2,3}", entry)) and not Path(entry).is_file() and entry != "cmu"
    )


def _known(code: str) -> str:
    if not dictionaries.has_dictionary(code.lower()):
        raise OrthonetError(
            say("{screen} has no dictionary for {!r}.", code),
            f"Give a language code such as {', '.join(dictionaries.frequency_languages())}, "
            "or the path of a word list.",
        )
    return code.lower()


def _rare_english(string: str) -> bool:
    """Whether this is an obscure word, or reads as a word with an affix. It is then no safe
    stimulus, though few readers would call it a real word."""
    return string in _game_words() or any(
        map(dictionaries.word_forms("en").get, derived_from(string))
    )


@cache
def _game_words() -> frozenset[str]:
    return frozenset(dictionaries.shipped("word_game"))
