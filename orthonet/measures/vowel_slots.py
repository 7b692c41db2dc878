"""The vowel-centred slots of Davis's Match Calculator, as its published match values imply them."""

import re
import unicodedata
from collections.abc import Sequence

from orthonet.core import OrthonetError

_VOWELS = "aeiouy"
# The first vowel takes its whole English spelling. A pair such as "ai" is listed because it keeps
# the r of "air" from joining the i.
_START = re.compile(
    "(y?[^aeiouy]*)"
    "((?:eigh|ough|igh|are|ear|oar|our|a[ahiuw]|e[air]|i[er]|o[aehiruw]|u[ei]|[aeiouy])*)"
)
#: The first slot of each group, and the slots in which a group of consonants can be aligned.
_ONSET, _NUCLEUS, _CONSONANTS, _LATER_VOWELS, _WIDTH = 0, 4, 8, 13, 4


def vowel_slots(letters: Sequence[str], *, from_right: bool) -> set[tuple[int, str]]:
    """The letters in their slots: onset, first vowel, later consonants, later vowels.

    A group with more letters than slots spills into the next, and the later letter keeps a slot.
    """
    plain = "".join(map(_base, letters))
    start = _START.match(plain)
    assert start is not None
    rest = range(start.end(), len(plain))
    groups = {
        _ONSET: range(*start.span(1)),
        _NUCLEUS: range(*start.span(2)),
        _CONSONANTS: [at for at in rest if plain[at] not in _VOWELS],
        _LATER_VOWELS: [at for at in rest if plain[at] in _VOWELS],
    }
    slots = {}
    for first, places in groups.items():
        if from_right and start[2] and first in (_ONSET, _CONSONANTS):
            first += max(0, _WIDTH - len(places))
        slots.update({at: slot for slot, at in enumerate(places, first)})
    return set({slots[at]: letter for at, letter in enumerate(letters)}.items())


def _base(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0]
    if base.isalpha() and not unicodedata.name(base, "").startswith("LATIN"):
        raise OrthonetError(
            f"The vowel-centred codes know only the Latin alphabet, which lacks {letter!r}.",
            "Choose another code.",
        )
    return "e" if base in "æøœəı" else base
