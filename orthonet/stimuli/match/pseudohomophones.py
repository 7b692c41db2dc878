"""Strings that sound like a word, each with a control that only looks as much like it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np
from rapidfuzz.distance import Levenshtein

from orthonet.core import OrthonetError, Progress, say
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import familiar_words
from orthonet.lexicon.ngrams import trigrams
from orthonet.lexicon.one_edit import single_edits
from orthonet.lexicon.syllables import estimator
from orthonet.measures.registry import Columns, Measurer
from orthonet.phonology.pronouncer import pronouncer, why_silent
from orthonet.phonology.respelling import Respeller
from orthonet.stimuli.limits import between
from orthonet.stimuli.match.search import QUICK, Goal, distance
from orthonet.stimuli.screens.screen import Screen
from orthonet.stimuli.taken import Taken

# How many possible controls get the slow measures.
_CONTROLS_MEASURED = 30
_CONTROL_MEASURES = ("old20", "n", *QUICK)
# Costs in log10 of a spelling's probability: of another length than the word's, of a mere slip,
# and of a consonant more, which is mostly silent.
_LENGTH_COST, _SLIP_COST, _CONSONANT_COST = 0.5, 1.5, 3.0
# A word that fails one of these itself, as kingdom does with its ngd, hands that on.
_INHERITED = {"unpronounceable", "compound", "affixed"}


def check_readable_aloud(corpus: Corpus) -> None:
    """Refuse a corpus whose strings have no pronunciations."""
    if reason := why_silent(corpus):
        raise OrthonetError(say("There can be no pseudohomophones. {}", reason))


@dataclass
class Pair:
    """A pseudohomophone and its control."""

    pseudoword: str
    control: str


class Pseudohomophones:
    """Makes pseudohomophones and their controls.

    Attributes
    ----------
    spellings : dict
        Each word's other spellings, the most natural first.
    pairs : dict
        Each word's chosen spellings, with their controls.
    """

    def __init__(self, goal: Goal, measurer: Measurer, screen: Screen, taken: Taken) -> None:
        self._goal = goal
        self._measurer = measurer
        self._screen = screen
        self._taken = taken
        self._alphabet = measurer.corpus.alphabet
        self._count_syllables = estimator(self._alphabet)
        words = familiar_words(measurer.corpus)
        self._trigrams = {run for word in words for run in trigrams(word)}
        self._fourgrams = {run for word in words for run in _fourgrams(word)}
        speaker = pronouncer(measurer.corpus)
        self._respell = Respeller(words, self._alphabet.letters, speaker, self._is_legal)
        self.spellings: dict[str, list[str]] = {}
        self.pairs: dict[str, list[Pair]] = {}

    def make(self, words: Sequence[str], values: Columns, progress: Progress) -> None:
        """``values`` are the words' own measures."""
        for number, word in enumerate(words):
            own = {name: column[number] for name, column in values.items()}
            self.spellings[word] = self.ranked(word, own)
            self.pairs[word] = list(islice(self._new_pairs(word), self._goal.per_word))
            progress("Respelling", number + 1, len(words))

    def replace(self, struck: Collection[str]) -> list[str]:
        """Replace struck controls, and struck pseudohomophones with theirs. Gives notes."""
        return self._taken.replace(struck, self._another)

    def ranked(self, word: str, own: dict[str, float]) -> list[str]:
        """The spellings of a word's sound, the most natural first. ``own`` are its measures."""
        # Nearly every natural respelling, such as rane, is someone's surname or typing slip.
        waived = {"word", "homophone", *self._inherited(word)}
        nonwords = [string for string in self._respell(word) if not self._screen.is_known(string)]
        strings = [string for string in nonwords if self._screen(string, waived)]
        limits = self._goal.limits(own)
        values = self._measurer(strings, {"ngram", *(name for _, name in limits)})
        fits = np.ones(len(strings), dtype=bool)
        for (_, name), bounds in limits.items():
            fits &= between(values[name], bounds)
        costs = [
            self._oddness(string, word) - ngram * (len(string) + 1)
            for string, ngram in zip(strings, values["ngram"], strict=True)
        ]
        return [strings[index] for index in np.argsort(costs, kind="stable") if fits[index]]

    def _another(self, struck: str, word: str) -> str:
        """Another control if there is one, and otherwise another pair."""
        pairs = self.pairs[word]
        pair = next(pair for pair in pairs if struck in (pair.pseudoword, pair.control))
        if struck == pair.control and (control := self._control(pair.pseudoword, word)):
            pair.control = control
            self._taken.add(control, word)
            return control
        self._taken.remove(pair.control if struck == pair.pseudoword else pair.pseudoword)
        new = next(self._new_pairs(word), None)
        if new is None:
            pairs.remove(pair)
            return ""
        pairs[pairs.index(pair)] = new
        return new.pseudoword

    def _oddness(self, spelling: str, word: str) -> float:
        """What a spelling costs beyond being improbable."""
        cost = _LENGTH_COST * abs(len(spelling) - len(word))
        if _undoubled(spelling) == _undoubled(word):
            cost += _SLIP_COST
        if self._count_consonants(spelling) > self._count_consonants(word):
            cost += _CONSONANT_COST
        return cost

    def _count_consonants(self, string: str) -> int:
        return sum(letter not in self._alphabet.vowels for letter in _undoubled(string))

    def _is_legal(self, string: str) -> bool:
        return self._trigrams.issuperset(trigrams(string))

    def _inherited(self, word: str) -> set[str]:
        return {name for name, _ in self._screen.reasons(word)} & _INHERITED

    def _new_pairs(self, word: str) -> Iterator[Pair]:
        for string in self.spellings[word]:
            if self._is_free(string, word) and (control := self._control(string, word)):
                self._taken.add(string, word)
                self._taken.add(control, word)
                yield Pair(string, control)

    def _is_free(self, string: str, word: str) -> bool:
        """The strings of one word are near one another by design, so only others' are twins."""
        taken = self._taken
        if all(taken.items.get(twin) == word for twin in taken.twins(string, word)):
            return string not in taken
        return not taken.refuses(string, word)

    def _control(self, pseudohomophone: str, word: str) -> str:
        """A string that is as long and as many edits from the word, or nothing."""
        one_away = list(self._substitutions(pseudohomophone))
        two_away = (
            further
            for string in one_away
            if self._is_legal(string)
            for further in self._substitutions(string)
        )
        waived, fallback = self._inherited(word), ""
        for pool in ([*one_away, *single_edits(word, self._alphabet.letters)], two_away):
            strings = self._comparable(pool, pseudohomophone, word)
            usable = (
                string
                for string in self._by_likeness(strings, pseudohomophone, QUICK)
                if string != pseudohomophone
                and self._is_free(string, word)
                and self._screen(string, waived)
            )
            found = list(islice(usable, _CONTROLS_MEASURED))
            # Runs of three letters allow strings that nobody can read, such as drehe.
            readable = [
                string for string in found if self._fourgrams.issuperset(_fourgrams(string))
            ]
            if readable:
                return self._by_likeness(readable, pseudohomophone, _CONTROL_MEASURES)[0]
            if found and not fallback:
                fallback = self._by_likeness(found, pseudohomophone, _CONTROL_MEASURES)[0]
        return fallback

    def _comparable(self, strings: Iterable[str], pseudohomophone: str, word: str) -> list[str]:
        """The legal strings that stand to the word as the pseudohomophone does."""
        pack = self._alphabet.pack
        length, packed_word = len(pack(pseudohomophone)), pack(word)
        edits = Levenshtein.distance(pack(pseudohomophone), packed_word)
        syllables = self._count_syllables(pseudohomophone)
        # A reader leans on a word's first letter.
        keeps_first_letter = pseudohomophone[0] == word[0]
        return [
            string
            for string in dict.fromkeys(strings)
            if len(packed := pack(string)) == length
            and Levenshtein.distance(packed, packed_word) == edits
            and self._is_legal(string)
            and sorted(string) != sorted(word)
            and self._count_syllables(string) == syllables
            and (string[0] == word[0]) == keeps_first_letter
        ]

    def _substitutions(self, string: str) -> Iterator[str]:
        edited = single_edits(string, self._alphabet.letters)
        return (other for other in edited if len(other) == len(string))

    def _by_likeness(self, strings: list[str], target: str, names: Sequence[str]) -> list[str]:
        """The strings, with those first that are nearest to the target on these measures."""
        values = self._measurer([*strings, target], names)
        costs = distance(values, {name: values[name][-1] for name in names})[:-1]
        return [strings[index] for index in np.argsort(costs, kind="stable")]


def _fourgrams(string: str) -> list[str]:
    text = f"<{string}>"
    return [text[start : start + 4] for start in range(len(string) - 1)]


def _undoubled(string: str) -> list[str]:
    """Its letters without a final e, and with each doubled one once."""
    return [letter for letter, _ in groupby(string.removesuffix("e"))]
