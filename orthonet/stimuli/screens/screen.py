"""Which strings may be stimuli, and why the others may not."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np

from orthonet.core import Note, OrthonetError, counted, joined, listed, say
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

    It always refuses real words, ``words`` among them, and by default obscenities. With a
    ``reader`` it also applies the screens that ``settings`` leaves on. What the screens
    ``BY_THE_BATCH`` find is reported to ``refuse``.
    """

    def __init__(
        self,
        corpus: Corpus,
        settings: Screens,
        words: Iterable[str] = (),
        reader: Reader | None = None,
    ) -> None:
        self._corpus = corpus
        self._notes: list[str] = []
        lists = refined(listed(settings.screen))
        codes = [entry for entry in lists if isinstance(entry, str) and _is_code(entry)]
        own = screen_language(corpus)
        self._languages = list(dict.fromkeys([*filter(None, [own]), *map(_known, codes)]))
        self._tests = [word_test(corpus), *(language_test(c) for c in self._languages if c != own)]
        files = [entry for entry in lists if entry not in codes]
        self._words = {*words, *read_lists(files, "screen", corpus, self._notes)}
        # A word with an accent added or lost reads as a slip for that word.
        accented = not all(map(str.isascii, corpus.alphabet.letters))
        self._unaccented = set(without_accents("\n".join(corpus.words * accented)).split())
        # Where there is a reader, these are left to the screen for affixes, which can be off.
        self._derived = reader is None
        self._checks: dict[str, Check] = {"word": lambda it: it if self._is_word(it) else ""}
        if not settings.allow_obscene:
            obscene, unlisted = obscenity_pattern(self._languages, corpus)
            self._checks["obscene"] = lambda it: found[0] if (found := obscene.search(it)) else ""
            if unlisted:
                self._notes.append(
                    f"There is no list of obscenities in {', '.join(unlisted)}: read the result."
                )
        if own is None or not dictionaries.has_dictionary(own):
            cause = f"No dictionary is known for {corpus.name}, so real words may get through."
            remedy = say("{language} names its language, and {screen} adds a word list.")
            self._notes.append(Note(cause, remedy))
        screens = settings.screens if reader else []
        if set(screens) & set(BY_SOUND) and (reason := why_silent(corpus)):
            self._notes.append(say("Nothing is screened by its sound. {}", reason))
            screens = [name for name in screens if name not in BY_SOUND]
        self._checks |= {
            name: getattr(reader, name)() for name in screens if name not in BY_THE_BATCH
        }
        #: Every screen that is on.
        self.names = list(dict.fromkeys([*self._checks, *screens]))
        self._refused: dict[str, set[str]] = defaultdict(set)

    def __call__(self, string: str, waived: Collection[str] = ()) -> bool:
        """Whether it passes. If not, it counts towards the first screen that it fails."""
        for name, check in self._checks.items():
            if name not in waived and check(string):
                self.refuse(name, string)
                return False
        return True

    def is_nonword(self, string: str) -> bool:
        """As a call, but asking only that it be no word and hold no obscenity."""
        return self(string, SCREENS)

    def reasons(self, string: str) -> Iterator[tuple[str, str]]:
        """Each screen that it fails, with what that screen found."""
        return ((name, found) for name, check in self._checks.items() if (found := check(string)))

    def refuse(self, name: str, string: str) -> None:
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

    @property
    def warnings(self) -> list[str]:
        """What the screens cannot do for this corpus."""
        return self._notes

    def notes(self, items: Iterable[str] = ()) -> list[str]:
        """The warnings, and how many distinct candidates each screen refused, but for ``items``."""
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
        return [*self._notes, say("Screened out {}: {}.", total, joined(", ", parts))]

    def is_known(self, string: str) -> bool:
        """Whether it is a word by more than a list of surnames, or its rare use on the web."""
        if not self._is_word(string):
            return False
        listed = string in self._words or string in familiar_words(self._corpus)
        for language in self._languages:
            forms = dictionaries.word_forms(language)
            listed |= not forms or string in forms or string in dictionaries.zipfs(language, COMMON)
            listed |= language == "de" and string.capitalize() in forms
            listed |= language == "en" and string in _game_words()
        return listed or not self._languages

    def _is_word(self, string: str) -> bool:
        if string in self._words or any(test(string) for test in self._tests):
            return True
        if self._unaccented and without_accents(string) in self._unaccented:
            return True
        if "en" not in self._languages:
            return False
        # Few readers would call these real words, but they are no safe stimuli.
        stems = derived_from(string) if self._derived else []
        return string in _game_words() or any(map(dictionaries.word_forms("en").get, stems))


def read_lists(sources: Lists, option: str, corpus: Corpus, notes: list[str]) -> dict[str, None]:
    """The distinct normalised strings of an option's lists, in order."""
    strings: dict[str, None] = {}
    for source in refined(listed(sources)):
        entries = read_words(source, option=option)[1]
        strings |= dict.fromkeys(map(corpus.alphabet.normalise, entries))
        notes.extend(entries.notes)
    return strings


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


@cache
def _game_words() -> frozenset[str]:
    return frozenset(dictionaries.shipped("word_game"))
