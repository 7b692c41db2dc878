"""A prime of each type for each target."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from orthonet.core import Progress
from orthonet.stimuli.primes.forms import Prime
from orthonet.stimuli.primes.primer import Primer
from orthonet.stimuli.primes.settings import CONTROLS, GIVEN, WORD_PRIMES, PrimeType
from orthonet.stimuli.primes.vocabulary import Model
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
    """

    item: str
    spelling: str
    lexicality: str
    row: int
    given: str = ""
    like: "Target | None" = None
    is_new: bool = False
    primes: dict[str, Prime | None] = field(default_factory=dict)

    def prime(self, name: str) -> str:
        """Its prime of a type, or nothing."""
        found = self.primes.get(name)
        return found.string if found else ""


class PrimeSets:
    """Fills in the ``primes`` of its ``targets``."""

    def __init__(
        self, targets: Sequence[Target], types: Sequence[PrimeType], primer: Primer
    ) -> None:
        self.targets, self._types, self._primer = list(targets), types, primer
        self._alphabet = primer.forms.corpus.alphabet
        self._word_in_row = {each.row: each for each in targets if each.lexicality == "word"}
        primer.used.update(self._alphabet.normalise(target.given) for target in targets)

    def make(self, progress: Progress, *, with_pseudowords: bool) -> None:
        """Words get their related primes first, which the pseudowords' and the controls follow."""
        words = [target for target in self.targets if target.lexicality == "word"]
        related = [each for each in self._types if each.kind not in CONTROLS]
        self._fill(words, related)
        word_primes = [each.name for each in related if each.kind in WORD_PRIMES]
        models = [word for word in words if all(map(word.primes.get, word_primes))]
        pseudowords = [target for target in self.targets if target.lexicality != "word"]
        for turn, target in enumerate(pseudowords if models else ()):
            own_word = self._word_in_row.get(target.row)
            has_own = own_word is not None and all(map(own_word.primes.get, word_primes))
            target.like = own_word if has_own else models[turn % len(models)]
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

        return replace_struck(struck, ban=self._primer.ban, places_of=places_of, refill=refill)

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
        model = self._model_of(target.like, prime_type.name)
        if target.is_new:
            found = self._primer.beginnings.like(target.like.spelling, model)
            target.spelling, word = found or ("", "")
            target.item = self._alphabet.cased_like(target.spelling, target.like.item)
            return word
        return self._primer.overlapping_word(target.spelling, model)

    def _model_of(self, target: Target, name: str) -> Model:
        return self._primer.vocabulary.model_of(self._string(target, name), target.spelling)

    def _control(self, target: Target, prime_type: PrimeType) -> str | None:
        vocabulary, controls = self._primer.vocabulary, self._primer.controls
        related = self._string(target, prime_type.model)
        if prime_type.model in WORD_PRIMES:
            if not related:
                return None
            model = self._model_of(target, prime_type.model)
        else:
            own_word = self._word_in_row.get(target.row, target).spelling
            zipfs = [vocabulary.zipfs.get(string) for string in (related, own_word)]
            zipf = next(filter(None, zipfs), _MIDDLING_ZIPF)
            model = Model(vocabulary.length(related or target.spelling), zipf)
        make = controls.word if prime_type.kind == "unrelated-word" else controls.nonword
        return make(target.spelling, model)
