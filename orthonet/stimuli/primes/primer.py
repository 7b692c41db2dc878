"""All that makes primes for one set of targets."""

from collections.abc import Iterable
from functools import cached_property
from random import Random

from orthonet.lexicon.corpus import Corpus
from orthonet.measures.registry import Measurer
from orthonet.stimuli.primes.beginnings import Beginnings
from orthonet.stimuli.primes.controls import Controls
from orthonet.stimuli.primes.embedding import Embeddings
from orthonet.stimuli.primes.forms import Forms
from orthonet.stimuli.primes.vocabulary import Model, Vocabulary


class Primer:
    """Its parts are built when first needed, since form primes need no vocabulary.

    ``used`` has the targets, and the primes that no other target may get. All are normalised.
    """

    def __init__(self, corpus: Corpus, targets: Iterable[str], gap: int, random: Random) -> None:
        self._corpus, self._targets, self._random = corpus, list(targets), random
        self._measurer = Measurer(corpus)
        self.forms = Forms(self._measurer, self._targets, gap, random)
        self.used = set(self._targets)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._corpus, self._random)

    @cached_property
    def controls(self) -> Controls:
        return Controls(self.vocabulary, self.forms, self._targets, self.used)

    @cached_property
    def embeddings(self) -> Embeddings:
        return Embeddings(self.vocabulary)

    @cached_property
    def beginnings(self) -> Beginnings:
        return Beginnings(self.vocabulary, self._measurer, self._targets, self.used)

    def ban(self, string: str) -> None:
        """Never give this string again."""
        self.forms.ban(string)
        self.used.add(string)

    def embedding_word(self, target: str, relation: str) -> str | None:
        """The most frequent free word that stands in that relation to the target."""
        words = (each.prime for each in self.embeddings.of(target) if each.relation == relation)
        return self._claim(next((word for word in words if word not in self.used), None))

    def overlapping_word(self, target: str, model: Model) -> str | None:
        """For a target that may begin no word: the word that comes nearest to that."""
        return self._claim(self.embeddings.nearest(target, model, self.used))

    def _claim(self, word: str | None) -> str | None:
        if word is not None:
            self.used.add(word)
        return word
