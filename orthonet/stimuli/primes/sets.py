"""A prime of each type for each target."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import cycle

from orthonet.core import Progress
from orthonet.stimuli.primes.forms import Prime
from orthonet.stimuli.primes.kinds import begins_alike, overlap
from orthonet.stimuli.primes.primer import Primer
from orthonet.stimuli.primes.settings import CONTROLS, GIVEN, WORD_PRIMES, PrimeType
from orthonet.stimuli.primes.vocabulary import Profile
from orthonet.stimuli.striking import Replacement, replace_struck

# The Zipf frequency of an unrelated word whose target has none, and no word that it was made for.
_MIDDLING_ZIPF = 3.5


@dataclass(eq=False)
class Target:
    """A target, and its primes by the names of their types.

    Attributes
    ----------
    item, spelling : str
        As the user wrote it, and in the corpus's letters.
    row : int
        Where the user's other columns have its values.
    given : str
        The prime that the user brought, if any.
    like : Target or None
        For a pseudoword, the word whose word primes its own should resemble.
    is_new : bool
        Whether it is a pseudoword that is cut from its prime.
    profiles : dict
        What each of its controls was to be like.
    """

    item: str
    spelling: str
    lexicality: str
    row: int
    given: str = ""
    like: "Target | None" = None
    is_new: bool = False
    primes: dict[str, Prime | None] = field(default_factory=dict)
    profiles: dict[str, Profile] = field(default_factory=dict)

    def prime(self, name: str) -> str:
        """Its prime of a type, or nothing."""
        found = self.primes.get(name)
        return found.string if found else ""

    def has_primes(self, names: Sequence[str]) -> bool:
        return all(self.prime(name) for name in names)


class PrimeSets:
    """Fills in the ``primes`` of its ``targets``."""

    def __init__(
        self, targets: Sequence[Target], types: Sequence[PrimeType], primer: Primer
    ) -> None:
        self.targets, self._types, self._primer = list(targets), types, primer
        self._alphabet = primer.alphabet
        self._word_in_row = {each.row: each for each in targets if each.lexicality == "word"}
        self._word_primes = [each.name for each in types if each.kind in WORD_PRIMES]
        primer.used.update(self._alphabet.normalise(target.given) for target in targets)

    def make(self, progress: Progress, *, with_pseudowords: bool) -> None:
        """Words get their related primes first, which the pseudowords' and the controls follow."""
        words = [target for target in self.targets if target.lexicality == "word"]
        related = [each for each in self._types if each.kind not in CONTROLS]
        self._fill(words, related)
        models = [word for word in words if word.has_primes(self._word_primes)]
        pseudowords = [target for target in self.targets if target.lexicality != "word"]
        for target, in_turn in zip(pseudowords, cycle(models), strict=False):
            own_word = self._word_in_row.get(target.row)
            has_own = own_word is not None and own_word.has_primes(self._word_primes)
            target.like = own_word if has_own else in_turn
        if with_pseudowords:
            new = [
                Target("", "", "pseudoword", word.row, like=word, is_new=True) for word in models
            ]
            pseudowords += new
            self.targets += new
        self._fill(pseudowords, sorted(related, key=lambda each: each.kind not in WORD_PRIMES))
        for done, target in enumerate(self.targets, 1):
            self._fill([target], [each for each in self._types if each.kind in CONTROLS])
            progress("Priming", done, len(self.targets))

    def replace(self, struck: Collection[str]) -> list[str]:
        """A prime that is replaced takes its controls with it, and any target cut from it."""

        def places_of(string: str) -> list[tuple[Target, PrimeType]]:
            places = []
            for target in self.targets:
                hit = [each for each in self._types if self._string(target, each.name) == string]
                is_cut_from_it = any(each.kind in WORD_PRIMES for each in hit)
                if target.is_new and (target.spelling == string or is_cut_from_it):
                    hit = sorted(self._types, key=lambda each: each.kind not in WORD_PRIMES)
                controls = [one for one in self._types if any(map(one.is_control_of, hit))]
                places += [(target, each) for each in dict.fromkeys([*hit, *controls])]
            return places

        def refill(place: tuple[Target, PrimeType]) -> Replacement:
            target, prime_type = place
            old_target, old = target.spelling, self._string(target, prime_type.name)
            if prime_type.kind == GIVEN:
                target.given = ""
            self._fill([target], [prime_type])
            if old_target in struck and target.is_new:
                return Replacement(old_target, target.spelling, target.item)
            return Replacement(old, self._string(target, prime_type.name), target.item)

        notes = replace_struck(struck, ban=self._primer.ban, places_of=places_of, refill=refill)
        # A word that has lost its prime is out, and needs no pseudoword.
        self.targets = [
            target
            for target in self.targets
            if not (target.is_new and target.like and not target.like.has_primes(self._word_primes))
        ]
        return notes

    def _string(self, target: Target, name: str) -> str:
        return self._alphabet.normalise(target.prime(name))

    def _fill(self, targets: Sequence[Target], types: Sequence[PrimeType]) -> None:
        for target in targets:
            for prime_type in types:
                target.primes[prime_type.name] = self._prime(target, prime_type)

    def _prime(self, target: Target, prime_type: PrimeType) -> Prime | None:
        if prime_type.kind in WORD_PRIMES:
            string = self._word_prime(target, prime_type)
        elif not target.spelling:
            return None
        elif prime_type.kind in CONTROLS:
            string = self._control(target, prime_type)
        elif prime_type.kind == "identity":
            string = self._alphabet.normalise(target.item)  # With any accent that the corpus lacks.
        else:
            return self._primer.forms(target.spelling, prime_type.kind, prime_type.position)
        return Prime(string) if string else None

    def _word_prime(self, target: Target, prime_type: PrimeType) -> str | None:
        if prime_type.kind == GIVEN and target.given:
            return target.given
        if target.lexicality == "word":
            return self._primer.embedding_word(target.spelling, prime_type.kind)
        if target.like is None or not self._string(target.like, prime_type.name):
            return None
        profile = self._profile_of(target.like, prime_type.name)
        word = None
        if target.is_new:
            found = self._primer.beginnings.like(target.like.spelling, profile)
            target.spelling, word = found or ("", "")
            target.item = self._alphabet.cased_like(target.spelling, target.like.item)
        if not target.spelling:
            return None
        words_prime = self._string(target.like, prime_type.name)
        if not begins_alike(words_prime, target.like.spelling):
            # Where the word's prime is related in meaning alone, overlap would mark a pseudoword.
            profile = profile._replace(overlap=overlap(words_prime, target.like.spelling))
            return self._primer.controls.word(target.spelling, profile)
        return word or self._primer.overlapping_word(target.spelling, profile)

    def _profile_of(self, target: Target, name: str) -> Profile:
        return self._primer.vocabulary.profile_of(self._string(target, name), target.spelling)

    def _control(self, target: Target, prime_type: PrimeType) -> str | None:
        related = self._string(target, prime_type.control_of)
        if prime_type.control_of not in WORD_PRIMES:
            length = self._primer.vocabulary.length(related or target.spelling)
            profile = Profile(length, self._zipf_of_control(target, related))
        elif related:
            profile = self._profile_of(target, prime_type.control_of)
        else:
            return None
        target.profiles[prime_type.name] = profile
        controls = self._primer.controls
        make = controls.word if prime_type.kind == "unrelated-word" else controls.nonword
        return make(target.spelling, profile)

    def _zipf_of_control(self, target: Target, related: str) -> float:
        """That of the related prime, or else of the target, or of the word that it was made for."""
        zipfs = self._primer.vocabulary.zipfs
        own_word = self._word_in_row.get(target.row, target)
        return zipfs.get(related) or zipfs.get(own_word.spelling) or _MIDDLING_ZIPF
