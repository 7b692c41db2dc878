"""Drawing candidates for one word: the right form, and past the screen."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import compress, islice

import numpy as np
from rapidfuzz.distance import OSA, Levenshtein
from rapidfuzz.process import cdist

from orthonet.lexicon.alphabet import Alphabet
from orthonet.lexicon.morphology import Suffixes
from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.lexicon.syllables import estimator
from orthonet.stimuli.limits import Bounds
from orthonet.stimuli.match.chains import Chain, spelt
from orthonet.stimuli.match.dense import DenseStrings
from orthonet.stimuli.match.templates import Template
from orthonet.stimuli.taken import Taken

ORDERS = (4, 3, 2)
"""Longer runs of letters read better. A word falls back on shorter ones when those run out."""

# What multiplies a letter's chance in a position: being a vowel where the word has a consonant or
# the reverse, being in all the best candidates so far, and being part of the word's suffix.
_OTHER_CLASS_WEIGHT, _BEST_LETTER_WEIGHT, _SUFFIX_WEIGHT = 0.5, 12, 3
# The weight of the word's own letters adapts at this rate, and within these limits.
_ADAPTATION_RATE, _OWN_WEIGHT_LIMITS = 4, (0.02, 1000)
# A pattern that fits a word in many ways is tried in this many at a time.
_LAYOUTS_PER_DRAW = 6
# A run of letters must occur once more for each so many words. Rarer ones are loans.
_WORDS_PER_RUN = 16_000
# Beginnings of these lengths bring their words to mind.
_TELLING = (5, 6, 7)

Constraint = str | tuple[str, str]
"""One of the checks here by its name, or an option with the measure that it limits."""


@dataclass
class Request:
    """One source word, and where the drawing of its candidates stands.

    Attributes
    ----------
    backoff : int
        Which of ``ORDERS`` it draws from.
    own_letter_weight : float
        How strongly a draw favours the word's own letters.
    seen : set of str
        Packed strings that need not be drawn again.
    tested, failed : Counter
        How many candidates reached each constraint, and how many it refused.
    """

    word: str
    template: Template
    syllables: Bounds
    backoff: int = 0
    own_letter_weight: float = 5.0
    seen: set[str] = field(default_factory=set)
    tested: Counter[Constraint] = field(default_factory=Counter)
    failed: Counter[Constraint] = field(default_factory=Counter)

    def tally(self, constraint: Constraint, passed: np.ndarray) -> np.ndarray:
        """Count the candidates that a constraint let through, and give ``passed`` back."""
        self.tested[constraint] += len(passed)
        self.failed[constraint] += int((~passed).sum())
        return passed

    def tally_one(self, constraint: str, passed: bool) -> bool:
        """``tally`` for a single candidate."""
        self.tested[constraint] += 1
        self.failed[constraint] += not passed
        return passed

    def tightest(self) -> Constraint | None:
        """The constraint that refused the largest share of what reached it. Of several that
        refused all, it is the last, since some candidates got that far."""
        shares = {name: self.failed[name] / times for name, times in self.tested.items() if times}
        return max(reversed(shares), key=shares.__getitem__, default=None)


class Candidates:
    """Draws strings from Markov chains of ``words``, leaning towards a source word's letters."""

    def __init__(
        self,
        words: Sequence[str],
        alphabet: Alphabet,
        lexicon: NeighbourIndex,
        allowed: Callable[[str], bool],
        random: np.random.Generator,
    ) -> None:
        self._alphabet = alphabet
        self._allowed = cache(allowed)
        # Packed strings that the screen has refused, for any word.
        self._refused: set[str] = set()
        self._random = random
        least = 1 + len(words) // _WORDS_PER_RUN
        self._chain = cache(lambda order: Chain(words, alphabet, order, least))
        self._lexicon = lexicon
        self._dense = DenseStrings(lexicon, alphabet, self._chain)
        self._letters = np.array([alphabet.pack(letter) for letter in alphabet.letters])
        self._is_vowel = np.array([letter in alphabet.vowels for letter in alphabet.letters])
        self._drop_vowels = dict.fromkeys(map(ord, self._letters[self._is_vowel]))
        self._count_syllables = cache(estimator(alphabet))
        self._beginnings = {word[:size] for word in words for size in _TELLING}
        self._suffix_of = Suffixes(words).major_suffix

    def draw(self, request: Request, count: int, best: Sequence[str] = ()) -> list[str]:
        """New strings at the right distance from the word, which lean towards those in ``best``."""
        masks = request.template.masks
        if not len(masks):
            return []
        own_letters = self._letter_shares([request.word])
        weights = self._weights(request, own_letters, best)
        layouts = self._random.permutation(len(masks))[:_LAYOUTS_PER_DRAW]
        chain = self._chain(ORDERS[request.backoff])
        each = count // len(layouts)
        rows = np.vstack(
            [chain.sample(weights * mask, each, self._random) for mask in masks[layouts]]
        )
        if not len(rows):
            return []
        _adapt_weight(request, own_letters, rows)

        drawn = dict.fromkeys(spelt(rows, self._letters))
        new = [string for string in drawn if string not in request.seen]
        # A chain draws many words, and they are not worth measuring.
        may_pass = [string not in self._refused and string not in self._lexicon for string in new]
        request.tally("screen", np.array(may_pass, dtype=bool))
        return self._at_the_distance(request, list(compress(new, may_pass)))

    def dense(self, request: Request, count: int, n: float) -> list[str]:
        """New strings that have many neighbours, and as nearly ``n`` substitutions as can be."""
        masks, order = request.template.masks, ORDERS[request.backoff]
        strings = self._dense.nearest(masks, n, order, self._random)
        new = (
            string for string in strings if not (string in request.seen or string in self._refused)
        )
        # Few are near enough to a word whose pseudowords must keep some of it.
        if request.template.edits[1] < request.template.length:
            return self._at_the_distance(request, list(new))[:count]
        return self._at_the_distance(request, list(islice(new, count)))

    def _at_the_distance(self, request: Request, packed: Sequence[str]) -> list[str]:
        """Those that are as near the word as they should be, unpacked."""
        word = self._alphabet.pack(request.word)
        fewest, most = request.template.edits
        # A swap of two neighbours, as in "tabel", counts as one edit towards the fewest.
        too_near = cdist([word], packed, scorer=OSA.distance)[0] < fewest
        too_far = cdist([word], packed, scorer=Levenshtein.distance)[0] > most
        fits = request.tally("keep", ~(too_near | too_far))
        return list(map(self._alphabet.unpack, compress(packed, fits)))

    def usable(
        self, request: Request, strings: Sequence[str], taken: Taken | None
    ) -> Iterator[int]:
        """The positions of the strings that have the syllables and pass the screen.

        Those that ``taken`` refuses are left for a later round.
        """
        consonants = self._alphabet.pack(request.word).translate(self._drop_vowels)
        must_hide_word = request.template.edits[0] > 1
        fewest, most = request.syllables
        for index, string in enumerate(strings):
            packed = self._alphabet.pack(string)
            request.seen.add(packed)
            # With only its vowels changed, as in "gordan", a word still shows through.
            shows_word = must_hide_word and packed.translate(self._drop_vowels) == consonants
            if not request.tally_one("keep", not shows_word):
                continue
            syllables = max(self._count_syllables(string), 1)
            if not request.tally_one("syllables", fewest <= syllables <= most):
                continue
            if taken is not None and taken.refuses(string, request.word):
                request.seen.remove(packed)
            elif request.tally_one("screen", self._allowed(string)):
                yield index
            else:
                self._refused.add(packed)

    def suffix_differs(self, word: str, strings: Sequence[str]) -> np.ndarray:
        """Which strings lack the word's suffix, or have one that it lacks.

        Most of a corpus is inflected, so pseudowords drawn from it blindly would end in -s and
        -ed far more often than an experiment's words do, and participants would notice.
        """
        suffix = self._suffix_of(word)
        return np.array([self._suffix_of(string) != suffix for string in strings], dtype=bool)

    def letters_of_a_word(self, strings: Sequence[str]) -> np.ndarray:
        """How many letters beyond the fourth each string's beginning shares with some word.

        A reader takes *inhibing* for a slip, though it is two edits from *inhibiting*.
        """
        counts = np.zeros(len(strings), dtype=int)
        for size in _TELLING:
            if strings and size < len(strings[0]):
                counts += [string[:size] in self._beginnings for string in strings]
        return counts

    def _weights(
        self, request: Request, own_letters: np.ndarray, best: Sequence[str]
    ) -> np.ndarray:
        """What multiplies each letter's chance in each position."""
        has_vowel = own_letters @ self._is_vowel > 0
        weights = np.where(has_vowel[:, None] == self._is_vowel, 1, _OTHER_CLASS_WEIGHT)
        of_others = 1 + _BEST_LETTER_WEIGHT * self._letter_shares(best) if best else 1
        weights = weights * np.where(own_letters, request.own_letter_weight, of_others)
        suffix = self._alphabet.pack(self._suffix_of(request.word))
        start = len(own_letters) - len(suffix)
        weights[start:] *= np.where(own_letters[start:], _SUFFIX_WEIGHT, 1)
        return weights

    def _letter_shares(self, strings: Sequence[str]) -> np.ndarray:
        """The share of the strings that have each letter at each position."""
        letters = np.array([list(self._alphabet.pack(string)) for string in strings])
        return (letters[:, :, None] == self._letters).mean(axis=0)


def _adapt_weight(request: Request, own_letters: np.ndarray, rows: np.ndarray) -> None:
    """Favour the word's letters more if the ``rows`` changed too many, and less if too few."""
    length = len(own_letters)
    n_changed = length - own_letters[np.arange(length), rows].sum(axis=1).mean()
    fewest, most = request.template.edits
    n_wanted = (2 * fewest + most) / 3
    excess = (n_changed - n_wanted) / length
    weight = request.own_letter_weight * np.exp(_ADAPTATION_RATE * excess)
    request.own_letter_weight = float(np.clip(weight, *_OWN_WEIGHT_LIMITS))
