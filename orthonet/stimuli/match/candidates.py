"""Drawing candidates for one word: the right form, and past the screen."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from rapidfuzz.distance import OSA, Levenshtein
from rapidfuzz.process import cdist

from orthonet.lexicon.alphabet import Alphabet
from orthonet.lexicon.morphology import Suffixes
from orthonet.lexicon.syllables import estimator
from orthonet.stimuli.limits import Bounds
from orthonet.stimuli.match.chains import Chain
from orthonet.stimuli.match.templates import Template
from orthonet.stimuli.taken import Taken

ORDERS = (4, 3, 2)
"""Longer runs of letters read better. A word falls back on shorter ones when those run out."""
_OTHER_BANK = 0.5

Constraint = str | tuple[str, str]
"""One of the checks here by its name, or an option with the measure that it limits."""


@dataclass
class Request:
    """One source word, and where the search for its pseudowords stands."""

    word: str
    template: Template
    syllables: Bounds
    tier: int = 0
    pull: float = 5.0
    seen: set[str] = field(default_factory=set)
    tested: Counter[Constraint] = field(default_factory=Counter)
    failed: Counter[Constraint] = field(default_factory=Counter)

    def passes(self, constraint: Constraint, passed: np.ndarray) -> np.ndarray:
        """Count the candidates that a constraint let through."""
        self.tested[constraint] += len(passed)
        self.failed[constraint] += int((~passed).sum())
        return passed

    def check(self, constraint: str, passed: bool) -> bool:
        """``passes`` for a single candidate."""
        self.tested[constraint] += 1
        self.failed[constraint] += not passed
        return passed

    def tightest(self) -> Constraint | None:
        """The constraint that refused the largest share of what reached it. Of several that
        refused all, it is the last, since some candidates got that far."""
        shares = {name: self.failed[name] / times for name, times in self.tested.items() if times}
        return max(reversed(shares), key=shares.__getitem__, default=None)


class Candidates:
    """Draws strings from the chains of ``words``, pulled towards the letters of a source word."""

    def __init__(
        self,
        words: Sequence[str],
        alphabet: Alphabet,
        allowed: Callable[[str], bool],
        random: np.random.Generator,
    ) -> None:
        self._alphabet = alphabet
        self._allowed = allowed
        self._random = random
        # In a large corpus, a sequence that only a few words have is a loan or an abbreviation.
        self._chain = cache(lambda order: Chain(words, alphabet, order, 1 + len(words) // 16_000))
        self._packed = np.array([alphabet.pack(letter) for letter in alphabet.letters])
        self._vowels = np.array([letter in alphabet.vowels for letter in alphabet.letters])
        self._no_vowels = dict.fromkeys(map(ord, self._packed[self._vowels]))
        self._syllables = estimator(alphabet)
        self._ending = Suffixes(words).major_suffix

    def draw(self, request: Request, count: int, like: Sequence[str] = ()) -> list[str]:
        """New strings at the right distance from the word. They lean towards those in ``like``."""
        masks = request.template.masks
        if not len(masks):
            return []
        source = self._alphabet.pack(request.word)
        own = self._spots([request.word])
        weights = np.where((own @ self._vowels > 0)[:, None] == self._vowels, 1, _OTHER_BANK)
        weights = weights * np.where(own, request.pull, 1 + 12 * self._spots(like) if like else 1)
        suffix = len(source) - len(self._alphabet.pack(self._ending(request.word)))
        weights[suffix:] *= np.where(own[suffix:], 3, 1)
        ways = self._random.permutation(len(masks))[:6]
        chain = self._chain(ORDERS[request.tier])
        rows = np.vstack(
            [chain.sample(weights * masks[way], count // len(ways), self._random) for way in ways]
        )
        if not len(rows):
            return []
        fewest, most = request.template.edits
        changed = len(source) - own[np.arange(len(source)), rows].sum(axis=1).mean()
        excess = (changed - (2 * fewest + most) / 3) / len(source)
        request.pull = float(np.clip(request.pull * np.exp(4 * excess), 0.02, 1000))
        drawn = self._packed[rows].view(f"<U{len(source)}").ravel().tolist()
        new = [string for string in dict.fromkeys(drawn) if string not in request.seen]
        # A swap of two neighbours, as in "tabel", counts as one edit towards the fewest.
        near = cdist([source], new, scorer=OSA.distance)[0] < fewest
        far = cdist([source], new, scorer=Levenshtein.distance)[0] > most
        fits = request.passes("keep", ~(near | far))
        return [self._alphabet.unpack(new[index]) for index in np.flatnonzero(fits)]

    def usable(
        self, request: Request, strings: Sequence[str], apart: Taken | None
    ) -> Iterator[int]:
        """The positions of the strings that have the syllables and pass the screen.

        With ``apart``, those that it refuses are left for a later round.
        """
        skeleton = self._alphabet.pack(request.word).translate(self._no_vowels)
        low, high = request.syllables
        for index, string in enumerate(strings):
            if apart is not None and apart.refuses(string, request.word):
                continue
            packed = self._alphabet.pack(string)
            request.seen.add(packed)
            # With only its vowels changed, as in "gordan", a word still shows through.
            shows = request.template.edits[0] > 1 and packed.translate(self._no_vowels) == skeleton
            if (
                request.check("keep", not shows)
                and request.check("syllables", low <= max(self._syllables(string), 1) <= high)
                and request.check("screen", self._allowed(string))
            ):
                yield index

    def end_otherwise(self, request: Request, strings: Sequence[str]) -> np.ndarray:
        """Which strings lack the word's suffix, or have one that it lacks."""
        own = self._ending(request.word)
        return np.array([self._ending(string) != own for string in strings], dtype=bool)

    def _spots(self, strings: Sequence[str]) -> np.ndarray:
        """The share of the strings that have each letter at each position."""
        letters = np.array([list(self._alphabet.pack(string)) for string in strings])
        return (letters[:, :, None] == self._packed).mean(axis=0)
