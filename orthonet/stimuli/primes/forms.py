"""Each type of form prime for one target."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import cycle, islice, product
from random import Random
from typing import NamedTuple

import numpy as np

from orthonet.lexicon.familiar import KNOWN, familiar_words
from orthonet.measures.registry import Measurer
from orthonet.stimuli.match.pseudohomophones import Pseudohomophones
from orthonet.stimuli.match.search import Goal
from orthonet.stimuli.screens.obscenities import decent
from orthonet.stimuli.screens.reader import Reader
from orthonet.stimuli.screens.screen import Screen
from orthonet.stimuli.screens.settings import Screens
from orthonet.stimuli.taken import Taken

# How many candidates a prime is chosen from.
_TRIED = 60
# Letters rarer than this share, in the corpus's first so many words, would mark a prime out.
_RAREST_LETTER, _WORDS_COUNTED = 0.004, 20_000


class Prime(NamedTuple):
    """``position`` is that of the first letter that was changed, from 1."""

    string: str
    position: int | None = None


class Forms:
    """Has a method for each type, which gives a prime or None. No prime is another target, but for
    a word neighbour.

    Each method's ``where`` is one of ``POSITIONS``, or a letter's number.
    """

    def __init__(
        self, measurer: Measurer, targets: Sequence[str], gap: int, random: Random
    ) -> None:
        self._measurer = measurer
        self._corpus = measurer.corpus
        self._split = self._corpus.alphabet.split
        self._targets = set(targets)
        self._gap = gap
        self._random = random
        self.screen = Screen(self._corpus, Screens(), targets)
        words = self._corpus.words[:_WORDS_COUNTED]
        counts = Counter(letter for word in words for letter in self._split(word))
        least = _RAREST_LETTER * counts.total()
        self._common_letters = sorted(letter for letter in counts if counts[letter] >= least)
        self._transpositions: dict[tuple[str, str], Prime | None] = {}
        self._struck: set[str] = set()

    def __call__(self, target: str, kind: str, where: str) -> Prime | None:
        prime = getattr(self, kind.replace("-", "_"))(target, where)
        return None if prime is None or prime.string in self._struck else prime

    def ban(self, string: str) -> None:
        """Never give this prime again."""
        self._struck.add(string)
        for key, prime in list(self._transpositions.items()):
            if prime and prime.string == string:
                del self._transpositions[key]

    def transposed(self, target: str, where: str) -> Prime | None:
        """Two consonants or two vowels if possible, so that the pattern of those stays too."""
        if (target, where) not in self._transpositions:
            letters, alike, mixed = self._split(target), [], []
            for first in self._places(len(letters), self._gap + 2, where):
                second = first + self._gap + 1
                prime = self._with_pair(letters, first, letters[second], letters[first])
                if self._is_vowel(letters[first]) == self._is_vowel(letters[second]):
                    alike.append(prime)
                else:
                    mixed.append(prime)
            self._transpositions[target, where] = self._first_nonword(alike + mixed)
        return self._transpositions[target, where]

    def substituted(self, target: str, where: str) -> Prime | None:
        """Other letters in the transposed prime's two places, with like bigram frequency."""
        letters, transposed = self._split(target), self.transposed(target, where)
        if transposed and transposed.position:
            places, baseline = [transposed.position - 1], transposed.string
        else:
            places, baseline = self._places(len(letters), self._gap + 2, where), target
        for first in places:
            pair = letters[first], letters[first + self._gap + 1]
            # A word such as mountain lacks too few vowels, so some of its own may have to serve.
            for avoided in (letters, pair):
                choices = [self._same_class(letter, avoided) for letter in pair]
                primes = [
                    self._with_pair(letters, first, one, other)
                    for one, other in product(*choices)
                    if one != other
                ]
                primes = self._random.sample(primes, min(_TRIED, len(primes)))
                if found := self._first_nonword(self._by_bigram_likeness(primes, baseline)):
                    return found
        return None

    def deleted(self, target: str, where: str) -> Prime | None:
        letters = self._split(target)
        if len(letters) < 2:
            return None
        primes = [
            Prime("".join(letters[:place] + letters[place + 1 :]), place + 1)
            for place in self._places(len(letters), 1, where)
        ]
        return self._first_nonword(primes)

    def inserted(self, target: str, where: str) -> Prime | None:
        """A letter that the target lacks."""
        letters = self._split(target)
        new = [letter for letter in self._common_letters if letter not in letters]
        primes = [
            Prime("".join([*letters[:place], letter, *letters[place:]]), place + 1)
            for place in self._places(len(letters) + 1, 1, where)
            for letter in self._random.sample(new, len(new))
        ]
        return self._first_nonword(primes)

    def reversed(self, target: str, where: str) -> Prime | None:
        return self._first_nonword([Prime("".join(self._split(target)[::-1]))])

    def word_neighbour(self, target: str, where: str) -> Prime | None:
        """The most frequent one, and if possible none of the other targets."""
        zipfs = familiar_words(self._corpus)
        changed = self._one_changed(target, where, lambda *_: self._corpus.alphabet.letters)
        words = [prime.string for prime in changed if zipfs.get(prime.string, 0) >= KNOWN]
        usable = set(decent(words, self._corpus)) - {target} - self._struck
        return max(
            (prime for prime in changed if prime.string in usable),
            key=lambda prime: (prime.string not in self._targets, zipfs[prime.string]),
            default=None,
        )

    def nonword_neighbour(self, target: str, where: str) -> Prime | None:
        """The most word-like one."""
        changed = self._one_changed(target, where, self._same_class)
        return self._first_nonword(self._likeliest_first(changed))

    def pseudohomophone(self, target: str, where: str) -> Prime | None:
        """The most natural one, of the target's length if possible."""
        spellings = [
            spelling
            for spelling in self._pseudohomophones.ranked(target, {})
            if spelling not in self._struck
        ]
        as_long = [spelling for spelling in spellings if len(spelling) == len(target)]
        return Prime((as_long or spellings)[0]) if spellings else None

    def word_like_neighbours(self, string: str) -> list[str]:
        """It with another vowel for a vowel or consonant for a consonant, the likeliest first."""
        changed = self._one_changed(string, "any", self._same_class)
        return [prime.string for prime in self._likeliest_first(changed)]

    def random_string(self, target: str, length: int) -> str:
        """Not the target's letter in any place, and if possible its pattern of vowels."""
        letters, drawn = self._split(target), []
        for letter in islice(cycle(letters), length):
            choices = self._same_class(letter, letters)
            choices = choices or [other for other in self._common_letters if other != letter]
            drawn.append(self._random.choice(choices))
        return "".join(drawn)

    def _places(self, length: int, width: int, where: str) -> list[int]:
        """Where a change of this width may start, from 0 and in a random order."""
        last = length - width
        by_name = {
            "any": range(last + 1),
            "inner": range(1, last),
            "first": [0],
            "last": [last],
            "middle": {last // 2, (last + 1) // 2},
        }
        wanted = by_name[where] if where in by_name else [int(where) - 1]
        places = sorted(place for place in wanted if 0 <= place <= last)
        return self._random.sample(places, len(places))

    def _is_vowel(self, letter: str) -> bool:
        return letter in self._corpus.alphabet.vowels

    def _same_class(self, letter: str, avoided: Sequence[str]) -> list[str]:
        """The common vowels for a vowel, or consonants for a consonant, but for the ``avoided``."""
        is_vowel = self._is_vowel(letter)
        # Whether y is a vowel depends on its place, so it stands in for neither.
        return [
            other
            for other in self._common_letters
            if self._is_vowel(other) == is_vowel and other not in avoided and other != "y"
        ]

    def _with_pair(self, letters: Sequence[str], place: int, first: str, second: str) -> Prime:
        """The letters with two others in the places of a transposition."""
        changed = list(letters)
        changed[place], changed[place + self._gap + 1] = first, second
        return Prime("".join(changed), place + 1)

    def _one_changed(
        self, string: str, where: str, choices: Callable[[str, Sequence[str]], Iterable[str]]
    ) -> list[Prime]:
        """``choices(letter, letters)`` gives what may stand in for one of the string's letters."""
        letters = self._split(string)
        return [
            Prime("".join([*letters[:place], letter, *letters[place + 1 :]]), place + 1)
            for place in self._places(len(letters), 1, where)
            for letter in choices(letters[place], letters)
        ]

    def _likeliest_first(self, primes: Sequence[Prime]) -> list[Prime]:
        values = self._measurer([prime.string for prime in primes], ["ngram"])["ngram"]
        return [primes[index] for index in np.argsort(-values, kind="stable")]

    def _by_bigram_likeness(self, primes: Sequence[Prime], baseline: str) -> list[Prime]:
        strings = [prime.string for prime in primes]
        values = self._measurer([*strings, baseline], ["bigram"])["bigram"]
        gaps = np.abs(values[:-1] - values[-1])
        return [primes[index] for index in np.argsort(gaps, kind="stable")]

    def _first_nonword(self, primes: Sequence[Prime]) -> Prime | None:
        """The first that is no word. Failing that, one that is only a surname or a slip on the web,
        as the transpositions of many common words are."""
        primes = [prime for prime in primes if prime.string not in self._struck]
        for prime in primes:
            if self.screen(prime.string):
                return prime
        for prime in primes:
            if not self.screen.is_known(prime.string) and self.screen(prime.string, ["word"]):
                return prime
        return None

    @cached_property
    def _pseudohomophones(self) -> Pseudohomophones:
        settings = Screens(allow=("misspelling", "lookalike", "name", "twin"))
        screen = Screen(self._corpus, settings, self._targets, Reader(self._corpus))
        goal = Goal(per_word=1, ranges={}, within={}, spread=None)
        return Pseudohomophones(goal, self._measurer, screen, Taken((), screen))
