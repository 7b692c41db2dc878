"""Primes for fillers and practice items, which are like those of the experiment's real trials."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from rapidfuzz.distance import Hamming, LCSseq, Levenshtein

from orthonet.lexicon.alphabet import Alphabet
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import familiar_words
from orthonet.stimuli.primes.primer import Primer
from orthonet.stimuli.primes.vocabulary import Model

# A prime is related in form if it has more than this share of the target's letters, in order.
_RELATED = 0.6


class Pair(NamedTuple):
    """A real trial's strings, as the user wrote them."""

    prime: str
    target: str


def overlap(prime: str, target: str) -> float:
    """The share of a target's letters that the prime has, in the same order."""
    return LCSseq.similarity(prime, target) / len(target)


def kind_of(prime: str, target: str, is_word: bool) -> str:
    """How a normalised prime stands to its target, by the nearest of the types of ``primes``."""
    if not prime:
        return "blank"
    if prime == target:
        return "identity"
    n_changed = Hamming.distance(prime, target) if len(prime) == len(target) else None
    if sorted(prime) == sorted(target) and not is_word:
        return "reversed" if prime == target[::-1] else "transposed"
    if n_changed == 1:
        return "word-neighbour" if is_word else "nonword-neighbour"
    if prime.startswith(target) or (is_word and _begins_alike(prime, target)):
        return "extended-word" if is_word else "extended"
    if is_word:
        return "unrelated-word"
    if n_changed == 2 and len(target) > 3:
        return "substituted"
    if Levenshtein.distance(prime, target) == 1 or overlap(prime, target) > _RELATED:
        return {-1: "deleted", 1: "inserted"}.get(len(prime) - len(target), "nonword-neighbour")
    return "unrelated"


def _begins_alike(prime: str, target: str) -> bool:
    return prime[0] == target[0] and overlap(prime, target) > _RELATED


class Imitator:
    """Gives each new target a prime of the kind that one of the ``real`` trials has.

    ``strings`` are all those of the experiment, which no new prime repeats.
    """

    def __init__(
        self, real: Sequence[Pair], strings: Sequence[str], corpus: Corpus, random: Random
    ) -> None:
        self._alphabet: Alphabet = corpus.alphabet
        self._words, self._random = familiar_words(corpus), random
        self._real = list(real)
        targets = [self._alphabet.normalise(string) for string in strings]
        self._primer = Primer(corpus, targets, 0, random)
        self._primer.used.update(self._alphabet.normalise(pair.prime) for pair in real)

    def __call__(self, targets: Sequence[str]) -> list[str]:
        """The kinds come in the real trials' proportions, and so do the primes' lengths."""
        order = self._random.sample(range(len(targets)), len(targets))
        real = self._random.sample(self._real, len(self._real))
        real.sort(key=lambda pair: (self._kind(pair), len(pair.prime)))
        if any(self._kind(pair) == "extended-word" for pair in real):
            # That kind goes to the targets that come nearest to beginning a word.
            real.sort(key=lambda pair: self._kind(pair) != "extended-word")
            order.sort(key=lambda index: self._letters_in_no_word(targets[index]))
        start = self._random.random()
        primes = [""] * len(targets)
        # A systematic sample: one real trial at each of so many equal steps.
        for step, index in enumerate(order):
            pair = real[int((step + start) * len(real) / len(targets))]
            prime = self._like(pair, self._alphabet.normalise(targets[index]))
            primes[index] = self._alphabet.cased_like(prime, pair.prime)
        return primes

    def _letters_in_no_word(self, target: str) -> int:
        return self._primer.embeddings.n_letters_lacking(self._alphabet.normalise(target))

    def _kind(self, pair: Pair) -> str:
        prime, target = map(self._alphabet.normalise, pair)
        return kind_of(prime, target, prime in self._words)

    def _like(self, pair: Pair, target: str) -> str:
        """A target that cannot have a prime of that kind gets an unrelated one."""
        kind, primer = self._kind(pair), self._primer
        real_prime, real_target = map(self._alphabet.normalise, pair)
        if kind in ("blank", "identity"):
            return target if kind == "identity" else ""
        model = primer.vocabulary.model_of(real_prime, real_target)
        if len(real_prime) == len(real_target) or not kind.endswith("word"):
            # A form prime's length goes with its target's.
            n_more = len(real_prime) - len(real_target)
            model = Model(max(primer.vocabulary.length(target) + n_more, 1), model.zipf)
        if kind == "extended":
            prime: str | None = target + real_prime.removeprefix(real_target)
        elif kind == "extended-word":
            prime = primer.overlapping_word(target, model)
        elif kind.startswith("unrelated"):
            prime = None
        else:
            form = primer.forms(target, kind, _position(real_prime, real_target))
            form = form or primer.forms(target, kind, "any")
            prime = form.string if form else None
        control = primer.controls.word if real_prime in self._words else primer.controls.nonword
        return prime or control(target, model) or primer.forms.random_string(target, model.length)


def _position(prime: str, target: str) -> str:
    if prime[0] != target[0]:
        return "first"
    return "inner" if prime[-1] == target[-1] else "last"
