"""Strings that sound like a word, each with a control that only looks as much like it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import groupby, islice

import numpy as np
from rapidfuzz.distance import Levenshtein

from orthonet.core import Progress
from orthonet.lexicon.familiar import familiar_words
from orthonet.lexicon.ngrams import trigrams
from orthonet.lexicon.one_edit import single_edits
from orthonet.lexicon.syllables import estimator
from orthonet.measures.registry import Columns, Measurer
from orthonet.phonology.pronouncer import pronouncer
from orthonet.phonology.respelling import Respeller
from orthonet.stimuli.limits import between
from orthonet.stimuli.match.search import QUICK, Goal, distance
from orthonet.stimuli.screens.screen import Screen
from orthonet.stimuli.taken import Taken

_CONTROLS = 15
# Costs in log10 of a spelling's probability: of another length than the word's, of a mere slip,
# and of a consonant more, which is mostly silent.
_LENGTH, _SLIP, _CONSONANT = 0.5, 1.5, 3.0
# A word that fails one of these itself, as kingdom does with its ngd, hands that on.
_INHERITED = {"unpronounceable", "compound", "affixed"}


@dataclass
class Pair:
    pseudoword: str
    control: str


class Pseudohomophones:
    """``pairs`` has each word's, the most natural spelling first."""

    def __init__(self, goal: Goal, measurer: Measurer, screen: Screen, taken: Taken) -> None:
        self._goal, self._measurer, self._screen, self._taken = goal, measurer, screen, taken
        corpus = measurer.corpus
        self._letters, self._syllables = corpus.alphabet.letters, estimator(corpus.alphabet)
        self._runs = {run for word in familiar_words(corpus) for run in trigrams(word)}
        self._long_runs = {run for word in familiar_words(corpus) for run in _fours(word)}
        self._respell = Respeller(
            familiar_words(corpus), self._letters, pronouncer(corpus), self._legal
        )
        self.pairs: dict[str, list[Pair]] = {}
        self.spellings: dict[str, list[str]] = {}

    def make(self, words: Sequence[str], values: Columns, progress: Progress) -> None:
        """``values`` are the words' own measures."""
        for number, word in enumerate(words):
            self.spellings[word] = self.ranked(word, {it: values[it][number] for it in values})
            self.pairs[word] = []
            self.pairs[word] += islice(self._new_pairs(word), self._goal.per_word)
            progress("Respelling", number + 1, len(words))

    def replace(self, struck: Collection[str]) -> list[str]:
        """Replace struck controls, and struck pseudohomophones with theirs. Gives a note."""

        def another(string: str, word: str) -> str:
            pairs = self.pairs[word]
            place, pair = next((i, it) for i, it in enumerate(pairs) if string in astuple(it))
            if string == pair.control and (control := self._control(pair.pseudoword, word)):
                pair.control = control
                self._taken.add(control, word)
                return control
            self._taken.remove(pair.control if string == pair.pseudoword else pair.pseudoword)
            pairs[place : place + 1] = new = list(islice(self._new_pairs(word), 1))
            return new[0].pseudoword if new else ""

        return self._taken.strike(struck, another)

    def _legal(self, string: str) -> bool:
        return self._runs.issuperset(trigrams(string))

    def _inherited(self, word: str) -> set[str]:
        return {name for name, _ in self._screen.reasons(word)} & _INHERITED

    def ranked(self, word: str, own: dict[str, float]) -> list[str]:
        """The spellings of a word's sound, the most natural first. ``own`` are its measures."""
        # Nearly every natural respelling, such as rane, is someone's surname or typing slip.
        waived, screen = {"word", "homophone", *self._inherited(word)}, self._screen
        strings = [it for it in self._respell(word) if not screen.is_known(it)]
        strings = [it for it in strings if screen(it, waived)]
        limits = self._goal.limits(own)
        values = self._measurer(strings, {"ngram", *(name for _, name in limits)})
        fits = np.ones(len(strings), dtype=bool)
        for (_, name), bounds in limits.items():
            fits &= between(values[name], bounds)
        odd = [
            _LENGTH * abs(len(it) - len(word))
            + _SLIP * (_undoubled(it) == _undoubled(word))
            + _CONSONANT * (self._consonants(it) > self._consonants(word))
            - ngram * (len(it) + 1)
            for it, ngram in zip(strings, values["ngram"], strict=True)
        ]
        order = np.argsort(odd, kind="stable")
        return [strings[index] for index in order if fits[index]]

    def _consonants(self, string: str) -> int:
        return sum(it not in self._measurer.corpus.alphabet.vowels for it in _undoubled(string))

    def _new_pairs(self, word: str) -> Iterator[Pair]:
        for string in self.spellings[word]:
            if self._is_free(string, word) and (control := self._control(string, word)):
                self._taken.add(string, word)
                self._taken.add(control, word)
                yield Pair(string, control)

    def _is_free(self, string: str, word: str) -> bool:
        """The strings of one word are near one another by design, so only others' are twins."""
        taken = self._taken
        if all(taken.items.get(it) == word for it in taken.twins(string, word)):
            return string not in taken
        return not taken.refuses(string, word)

    def _control(self, model: str, word: str) -> str:
        """A string as long as the model and as many edits from the word, or nothing."""
        pack, syllables = self._measurer.corpus.alphabet.pack, self._syllables(model)
        packed_model, packed_word = pack(model), pack(word)
        edits = Levenshtein.distance(packed_model, packed_word)
        near, waived = list(self._changed(model)), self._inherited(word)
        further = (it for string in near if self._legal(string) for it in self._changed(string))
        pools = near + list(single_edits(word, self._letters)), further
        fallback = ""
        for pool in pools:
            strings = [
                it
                for it in dict.fromkeys(pool)
                if len(packed := pack(it)) == len(packed_model)
                and Levenshtein.distance(packed, packed_word) == edits
                and self._legal(it)
                and sorted(it) != sorted(word)
                and self._syllables(it) == syllables
                # A reader leans on a word's first letter.
                and (it[0] == word[0]) == (model[0] == word[0])
            ]
            ranked = (it for it in self._by_likeness(strings, model, QUICK) if it != model)
            free = (it for it in ranked if self._is_free(it, word))
            usable = (it for it in free if self._screen(it, waived))
            found = list(islice(usable, 2 * _CONTROLS))
            # Runs of three letters allow strings that nobody can read, such as drehe.
            if best := [it for it in found if self._long_runs.issuperset(_fours(it))]:
                return self._by_likeness(best, model, ("old20", "n", *QUICK))[0]
            if found and not fallback:
                fallback = self._by_likeness(found, model, ("old20", "n", *QUICK))[0]
        return fallback

    def _changed(self, string: str) -> Iterator[str]:
        return (it for it in single_edits(string, self._letters) if len(it) == len(string))

    def _by_likeness(self, strings: list[str], model: str, names: Sequence[str]) -> list[str]:
        values = self._measurer([*strings, model], names)
        costs = distance(values, {name: values[name][-1] for name in names})[:-1]
        return [strings[index] for index in np.argsort(costs, kind="stable")]


def _fours(string: str) -> list[str]:
    return [f"<{string}>"[start : start + 4] for start in range(len(string) - 1)]


def _undoubled(string: str) -> list[str]:
    return [letter for letter, _ in groupby(string.removesuffix("e"))]
