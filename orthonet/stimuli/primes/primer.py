"""All that makes primes for one set of targets."""

from collections.abc import Iterable
from functools import cache, cached_property
from random import Random

from orthonet.lexicon.corpus import Corpus
from orthonet.measures.registry import Measurer
from orthonet.stimuli.primes.beginnings import Beginnings
from orthonet.stimuli.primes.controls import Controls
from orthonet.stimuli.primes.embedding import Embeddings
from orthonet.stimuli.primes.forms import Forms
from orthonet.stimuli.primes.vocabulary import Profile, Vocabulary
from orthonet.stimuli.screens.reader import Reader
from orthonet.stimuli.screens.screen import Screen
from orthonet.stimuli.screens.settings import Screens
from orthonet.stimuli.taken import Taken


class Primer:
    """Its parts are built when first needed, since form primes need no vocabulary.

    ``used`` has the targets, and the primes that no other target may get. All are normalised.
    """

    def __init__(self, corpus: Corpus, targets: Iterable[str], gap: int, random: Random) -> None:
        self._corpus, self._targets, self._random = corpus, list(targets), random
        self._measurer, self._gap = Measurer(corpus), gap
        self.alphabet = corpus.alphabet
        self.used = set(self._targets)
        #: Gives the maker of form primes that have so many letters between a transposition's two.
        self.forms_with_gap = cache(lambda gap: Forms(self._measurer, self._targets, gap, random))

    @property
    def forms(self) -> Forms:
        return self.forms_with_gap(self._gap)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._corpus, self._random)

    @cached_property
    def controls(self) -> Controls:
        return Controls(self.vocabulary, self.forms, lambda: self._screen, self._targets, self.used)

    @cached_property
    def embeddings(self) -> Embeddings:
        return Embeddings(self.vocabulary)

    @cached_property
    def beginnings(self) -> Beginnings:
        taken = Taken(self._targets, self._screen)
        return Beginnings(self.vocabulary, self._measurer, taken, self.used)

    def ban(self, string: str) -> None:
        """Never give this string again."""
        self.forms.ban(string)
        self.used.add(string)

    def embedding_word(self, target: str, relation: str) -> str | None:
        """The most frequent free word that stands in that relation to the target."""
        words = (each.prime for each in self.embeddings.of(target) if each.relation == relation)
        return self._claim(next((word for word in words if word not in self.used), None))

    def overlapping_word(self, target: str, profile: Profile) -> str | None:
        """For a target that may begin no word: the word that comes nearest to that."""
        return self._claim(self.embeddings.nearest(target, profile, self.used))

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self._corpus, Screens(), self._targets, Reader(self._corpus))

    def _claim(self, word: str | None) -> str | None:
        if word is not None:
            self.used.add(word)
        return word
