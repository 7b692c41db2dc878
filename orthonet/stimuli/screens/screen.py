"""Which strings may be stimuli, and why the others may not."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np

from orthonet.core import Note, OrthonetError, counted, joined, listed, say, warning
from orthonet.core.settings import refined
from orthonet.lexicon import dictionaries
from orthonet.lexicon.alphabet import without_accents
from orthonet.lexicon.corpora import read_words
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import COMMON, familiar_words
from orthonet.lexicon.morphology import derived_from
from orthonet.lexicon.real_words import language_test, screen_language, word_test
from orthonet.measures.registry import Columns, Measurer
from orthonet.phonology.pronouncer import why_silent
from orthonet.stimuli.screens.lookalikes import are_lookalikes
from orthonet.stimuli.screens.obscenities import obscenity_pattern
from orthonet.stimuli.screens.reader import BY_SOUND, Check, Reader
from orthonet.stimuli.screens.settings import BY_THE_BATCH, SCREENS, Lists, Screens


class Screen:
    """Says whether a normalised string may be a stimulus, and counts those that may not.

    It always refuses real words, and by default obscenities.

    Parameters
    ----------
    corpus : Corpus
        It gives the language and the first list of real words.
    settings : Screens
        The user's further languages and lists, and the screens that are off.
    words : iterable of str
        More real words.
    reader : Reader, optional
        With one, the screens that ``settings`` leaves on are applied too. Those ``BY_THE_BATCH``
        are the caller's to apply, who reports what they find to ``refuse``.

    Attributes
    ----------
    names : list of str
        Every screen that is on.
    caveats : list of str
        Notes on what the screens cannot do for this corpus.
    """

    def __init__(
        self,
        corpus: Corpus,
        settings: Screens,
        words: Iterable[str] = (),
        reader: Reader | None = None,
    ) -> None:
        self._corpus = corpus
        self.caveats: list[str] = []
        self._refused: dict[str, set[str]] = defaultdict(set)

        codes, lists = _codes_and_lists(settings.screen)
        own = screen_language(corpus)
        others = [code for code in codes if code != own]
        self._languages = [own, *others] if own else others
        self._word_tests = [word_test(corpus), *map(language_test, others)]
        self._words = {*words, *read_lists(lists, "screen", corpus, self.caveats)}
        self._unaccented_words = _unaccented_words(corpus)
        # A reader leaves words with a productive affix to the screen `affixed`, which can be off.
        self._derived_are_words = reader is None

        self._checks: dict[str, Check] = {"word": self._real_word}
        if not settings.allow_obscene:
            self._checks["obscene"] = self._obscenity_check()
        if own is None or not dictionaries.has_dictionary(own):
            cause = f"No dictionary is known for {corpus.name}, so real words may get through."
            remedy = say("{language} names its language, and {screen} adds a word list.")
            self.caveats.append(Note(cause, remedy))
        screens = self._possible(settings.screens) if reader else []
        for name in screens:
            if name not in BY_THE_BATCH:
                self._checks[name] = getattr(reader, name)()
        self.names = list(dict.fromkeys([*self._checks, *screens]))

    def __call__(self, string: str, waived: Collection[str] = ()) -> bool:
        """Whether it passes. If not, it counts towards the first screen that it fails."""
        for name, check in self._checks.items():
            if name not in waived and check(string):
                self.refuse(name, string)
                return False
        return True

    def is_nonword(self, string: str) -> bool:
        """As a call, but asking only that it be no word and hold no obscenity."""
        return self(string, waived=SCREENS)

    def reasons(self, string: str) -> Iterator[tuple[str, str]]:
        """Each screen that it fails, with what that screen found."""
        for name, check in self._checks.items():
            if finding := check(string):
                yield name, finding

    def refuse(self, name: str, string: str) -> None:
        """Count a string towards a screen."""
        self._refused[name].add(string)

    def measured(
        self, measurer: Measurer, strings: Sequence[str], names: Collection[str] = ()
    ) -> Columns:
        """The strings' measures, and the column ``lookalike``. Those count as refused."""
        if "lookalike" not in self.names or not strings:
            return measurer(strings, names) | {"lookalike": np.zeros(len(strings), dtype=bool)}
        values = measurer(strings, names, lookalike=are_lookalikes)
        self._refused["lookalike"].update(compress(strings, values["lookalike"]))
        return values

    def notes(self, items: Iterable[str] = ()) -> list[str]:
        """The caveats, and how many distinct candidates each screen refused, but for ``items``."""
        seen, counts = set(items), {}
        for name in self.names:
            counts[name] = len(self._refused[name] - seen)
            seen |= self._refused[name]
        total = counted(sum(counts.values()), "candidate")
        languages = f" ({', '.join(self._languages)})" if self._languages else ""
        parts = [f"{counts.pop('word'):,} as real words{languages}"]
        if "obscene" in counts:
            template = "{:,} for holding an obscenity ({allow_obscene} keeps those)"
            parts.append(say(template, counts.pop("obscene")))
        if counts:
            others = ", ".join(f"{name} {count:,}" for name, count in counts.items())
            parts.append(say("and by the screens that {allow} turns off: {}", others))
        return [*self.caveats, say("Screened out {}: {}.", total, joined(", ", parts))]

    def is_known(self, string: str) -> bool:
        """Whether it is a word by more than a list of surnames, or its rare use on the web."""
        if not self._is_word(string):
            return False
        if not self._languages or string in self._words or string in familiar_words(self._corpus):
            return True
        return any(_is_known_in(language, string) for language in self._languages)

    def _real_word(self, string: str) -> str:
        return string if self._is_word(string) else ""

    def _is_word(self, string: str) -> bool:
        if string in self._words or any(is_word(string) for is_word in self._word_tests):
            return True
        if self._unaccented_words and without_accents(string) in self._unaccented_words:
            return True
        if "en" not in self._languages:
            return False
        # Few readers would call these real words, but they are no safe stimuli.
        if string in _game_words():
            return True
        forms = dictionaries.word_forms("en")
        return self._derived_are_words and any(map(forms.get, derived_from(string)))

    def _obscenity_check(self) -> Check:
        pattern, unlisted = obscenity_pattern(self._languages, self._corpus)
        if unlisted:
            cause = f"there is no list of obscenities in {', '.join(unlisted)}, in its script."
            self.caveats.append(warning(cause, "Read the result."))

        def check(string: str) -> str:
            found = pattern.search(string)
            return found[0] if found else ""

        return check

    def _possible(self, screens: list[str]) -> list[str]:
        """Without those that go by sound, if the corpus's strings cannot be read aloud."""
        if set(screens) & set(BY_SOUND) and (reason := why_silent(self._corpus)):
            self.caveats.append(say("Nothing is screened by its sound. {}", reason))
            return [name for name in screens if name not in BY_SOUND]
        return screens


def read_lists(sources: Lists, option: str, corpus: Corpus, notes: list[str]) -> dict[str, None]:
    """The distinct normalised strings of an option's lists, in order."""
    strings: dict[str, None] = {}
    for source in refined(listed(sources)):
        _, entries = read_words(source, option=option)
        strings |= dict.fromkeys(map(corpus.alphabet.normalise, entries))
        notes.extend(entries.notes)
    return strings


def _codes_and_lists(given: Lists) -> tuple[list[str], Lists]:
    """The values of the option ``screen``, as distinct languages and as word lists."""
    codes, lists = [], []
    for entry in refined(listed(given)):
        if not _is_language_code(entry):
            lists.append(entry)
        elif dictionaries.has_dictionary(entry.lower()):
            codes.append(entry.lower())
        else:
            raise OrthonetError(
                say("{screen} has no dictionary for {!r}.", entry),
                f"Give a language code such as {', '.join(dictionaries.frequency_languages())}, "
                "or the path of a word list.",
            )
    return list(dict.fromkeys(codes)), lists


def _is_language_code(entry: object) -> bool:
    if not isinstance(entry, str) or not re.fullmatch("[A-Za-z]{2,3}", entry):
        return False
    return entry != "cmu" and not Path(entry).is_file()


def _unaccented_words(corpus: Corpus) -> set[str]:
    """A word with an accent added or lost reads as a slip for that word."""
    if all(letter.isascii() for letter in corpus.alphabet.letters):
        return set()
    return set(without_accents("\n".join(corpus.words)).split())


def _is_known_in(language: str, word: str) -> bool:
    forms = dictionaries.word_forms(language)
    # With no dictionary, a word cannot be told from a name.
    if not forms or word in forms or word in dictionaries.zipfs(language, COMMON):
        return True
    if language == "de":
        return word.capitalize() in forms
    return language == "en" and word in _game_words()


@cache
def _game_words() -> frozenset[str]:
    return frozenset(dictionaries.shipped("word_game"))
