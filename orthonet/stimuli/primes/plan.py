"""The types of prime that a table will have, and which of them each control is matched to."""

from collections.abc import Sequence

from orthonet.core import OrthonetError, say
from orthonet.stimuli.primes.settings import CONTROLS, GIVEN, WORD_PRIMES, PrimeSettings, PrimeType


def plan_types(settings: PrimeSettings, control_of_given: str | None) -> list[PrimeType]:
    """In the table's order. ``control_of_given`` is the default type, if the user brings primes."""
    types = settings.prime_types
    if control_of_given:
        if "types" not in settings.given:
            types = [PrimeType(control_of_given, control_of_given)]
        types = [PrimeType(GIVEN, GIVEN), *types]
    word_primes = [each for each in types if each.kind in WORD_PRIMES]
    if settings.pseudowords and len(word_primes) != 1:
        raise OrthonetError(
            say("{pseudowords} needs one kind of word prime."),
            say("Give a table with a column prime, or {types:suffixed}, or {types:embedded}."),
        )
    planned = []
    for each in types:
        if each.kind not in CONTROLS:
            planned.append(each)
        elif len(word_primes) > 1:
            names = [related.name for related in word_primes]
            planned += [
                each._replace(name=f"{each.kind}:{name}", control_of=name) for name in names
            ]
        else:
            planned.append(each._replace(control_of=_related_among(word_primes or types)))
    return planned


def _related_among(types: Sequence[PrimeType]) -> str:
    """A real word has most to be matched in. Otherwise it is the first type that is no control."""
    related = [each for each in types if each.kind not in CONTROLS]
    related.sort(key=lambda each: each.kind != "word-neighbour")
    return related[0].name if related else ""
