"""Primes for fillers and practice items, which are like those of the experiment's real trials."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import familiar_words
from orthonet.phonology.pronouncer import pronouncer, why_silent
from orthonet.stimuli.primes.kinds import changed_places, kind_of, overlap
from orthonet.stimuli.primes.primer import Primer
from orthonet.stimuli.primes.vocabulary import Profile

# The kinds whose length is their own, and does not go with the target's.
_OF_ANY_LENGTH = ("extended-word", "unrelated-word")
# The kinds that a pseudohomophone can be taken for.
_RESPELLINGS = (
    "nonword-neighbour",
    "substituted",
    "deleted",
    "inserted",
    "transposed",
    "unrelated",
)


class RealTrial(NamedTuple):
    """Its strings, as the user wrote them."""

    prime: str
    target: str


class Imitator:
    """Gives each new target a prime of the kind that one of the ``real`` trials has.

    ``strings`` are all the experiment's targets, which no new prime repeats.
    """

    def __init__(
        self, real: Sequence[RealTrial], strings: Sequence[str], corpus: Corpus, random: Random
    ) -> None:
        self._corpus, self._normalise = corpus, corpus.alphabet.normalise
        self._words, self._random = familiar_words(corpus), random
        self._real = list(real)
        self._primer = Primer(corpus, map(self._normalise, strings), 0, random)
        self._primer.used.update(self._normalise(trial.prime) for trial in real)
        self._kind = cache(self._find_kind)

    def __call__(self, targets: Sequence[str]) -> list[str]:
        """The kinds come in the real trials' proportions, and so do the primes' lengths."""
        spellings = list(map(self._normalise, targets))
        order = self._random.sample(range(len(targets)), len(targets))
        real = self._random.sample(self._real, len(self._real))
        real.sort(key=lambda trial: (self._kind(trial), len(trial.prime)))
        if any(self._kind(trial) == "extended-word" for trial in real):
            # That kind goes to the targets that come nearest to beginning a word.
            real.sort(key=lambda trial: self._kind(trial) != "extended-word")
            order.sort(
                key=lambda index: self._primer.embeddings.n_letters_lacking(spellings[index])
            )
        start = self._random.random()
        primes = [""] * len(targets)
        # A systematic sample: one real trial at each of so many equal steps.
        for step, index in enumerate(order):
            trial = real[int((step + start) * len(real) / len(targets))]
            prime = self._like(trial, spellings[index])
            primes[index] = self._corpus.alphabet.cased_like(prime, trial.prime)
        return primes

    def _find_kind(self, trial: RealTrial) -> str:
        prime, target = map(self._normalise, trial)
        kind = kind_of(prime, target, is_word=prime in self._words)
        can_be_said = not (
            why_silent(self._corpus) or self._corpus.alphabet.foreign(prime + target)
        )
        if kind in _RESPELLINGS and can_be_said:
            speaker = pronouncer(self._corpus)
            if speaker.sound(speaker.likeliest(prime)) == speaker.sound(speaker.likeliest(target)):
                return "pseudohomophone"
        return kind

    def _like(self, trial: RealTrial, target: str) -> str:
        """A target that cannot have a prime of that kind gets an unrelated one."""
        kind, primer = self._kind(trial), self._primer
        real_prime, real_target = map(self._normalise, trial)
        n_more = len(real_prime) - len(real_target)
        if kind == "identity":
            return target
        if kind == "neutral":
            return real_prime[:1] * len(target) if n_more == 0 else real_prime
        if kind == "extended":
            return target + real_prime.removeprefix(real_target)
        profile = primer.vocabulary.profile_of(real_prime, real_target)
        if n_more == 0 or kind not in _OF_ANY_LENGTH:
            profile = Profile(max(primer.vocabulary.length(target) + n_more, 1), profile.zipf)
        if kind == "unrelated-word":
            # Primes that are related in meaning share some letters by chance.
            profile = profile._replace(overlap=overlap(real_prime, real_target))
        prime = None
        if kind == "extended-word":
            prime = primer.overlapping_word(target, profile)
        elif not kind.startswith("unrelated"):
            prime = self._form(kind, real_prime, real_target, target)
        control = primer.controls.word if real_prime in self._words else primer.controls.nonword
        return (
            prime or control(target, profile) or primer.forms.random_string(target, profile.length)
        )

    def _form(self, kind: str, real_prime: str, real_target: str, target: str) -> str | None:
        """With the change where the real prime has it, if that can be."""
        places = changed_places(real_prime, real_target)
        forms = self._primer.forms_with_gap(places[1] - places[0] - 1 if len(places) == 2 else 0)
        where = "inner" if real_prime[-1] == real_target[-1] else "last"
        if real_prime[0] != real_target[0]:
            where = "first"
        prime = forms(target, kind, where) or forms(target, kind, "any")
        if prime is None and kind == "pseudohomophone":
            prime = forms(target, "nonword-neighbour", "any")
        return prime.string if prime else None
