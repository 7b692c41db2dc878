"""The options of ``make_primes``."""

from collections.abc import Sequence
from typing import NamedTuple

from orthonet.core import OrthonetError, listed, named, say
from orthonet.core.errors import check_choice
from orthonet.core.settings import Seeded, Tracked, argument, option
from orthonet.lexicon.settings import CORPUS, CORPUS_OPTION, CorpusDetails, CorpusSource
from orthonet.stimuli.screens.settings import Lists
from orthonet.stimuli.settings import WithLexicality
from orthonet.tables.settings import ItemFile, Words

MAX_TARGETS = 20_000
PLACED = ("transposed", "substituted", "deleted", "inserted", "word-neighbour", "nonword-neighbour")
"""The types that change a target at some position."""
GIVEN = "related"
"""The type of the primes that the user brings."""
RELATIONS = ("suffixed", "embedded")
WORD_PRIMES = (GIVEN, *RELATIONS)
CONTROLS = ("unrelated", "unrelated-word")
TYPES = ("identity", *PLACED, "reversed", "pseudohomophone", *RELATIONS, *CONTROLS)
POSITIONS = ("inner", "first", "middle", "last", "any")


class PrimeType(NamedTuple):
    """``name`` is the table's, such as ``transposed:first``, and ``kind`` is one of ``TYPES``.

    ``control_of`` names the type that an unrelated prime is matched to.
    """

    name: str
    kind: str
    position: str = "inner"
    control_of: str = ""

    def is_control_of(self, other: "PrimeType") -> bool:
        """Whether it must be made anew when the other is."""
        if other.kind in (*WORD_PRIMES, "word-neighbour", "pseudohomophone"):
            return self.control_of == other.name
        kinds_fit = self.kind == "substituted" and other.kind == "transposed"
        return kinds_fit and self.position == other.position


class PrimeSettings(WithLexicality, CorpusDetails, ItemFile, Seeded, Tracked):
    targets: "Words | None" = argument(default=None, kw_only=False)
    types: str | Sequence[str] = option(
        ("transposed", "substituted"),
        f"A kind of prime, with any position of its own after a colon. Of {', '.join(TYPES)}.",
        "NAME",
        many=True,
        called="type",
    )
    position: str | int | None = option(
        None,
        f"Where the change is: {', '.join(POSITIONS)}, or a letter's number. Default: inner, and "
        "any for neighbours.",
        "WHERE",
    )
    gap: int = option(
        0, "Letters between the two that are transposed or substituted.", low=0, high=9
    )
    find: bool = option(
        False, "List every suffixed and embedded prime, of your targets or of all common words."
    )
    pseudowords: bool = option(
        False, "Add pseudoword targets that begin real words, as the targets of word primes do."
    )
    exclude: Lists = option(
        (), "Primes not to use. They are replaced, and all others stay.", "FILE", many=True
    )
    corpus: CorpusSource = option(CORPUS, CORPUS_OPTION)

    def check(self) -> None:
        types = self.prime_types
        if self.find:
            self._check_finding()
        elif self.targets is None:
            cause = "There are no targets."
            raise OrthonetError(cause, say("Give some, or list those of word primes with {find}."))
        if not types:
            raise OrthonetError(say("{types} names no kind of prime."))
        # A type with a position of its own has a colon in its name.
        if not any(prime_type.name in PLACED for prime_type in types):
            self.refuse(["position"], "on these types")
        if not any(prime_type.kind in ("transposed", "substituted") for prime_type in types):
            self.refuse(["gap"], "on these types")

    def _check_finding(self) -> None:
        self.refuse(["pseudowords", "exclude", "position", "gap", "seed"], say("with {find}"))
        if self.targets is None:
            self.refuse(["lexicality", "item", "sheet", "encoding"], "without targets")
        if "types" in self.given and not {each.kind for each in self.prime_types} <= {*RELATIONS}:
            raise OrthonetError(say("{find} lists only the types suffixed and embedded."))

    @property
    def prime_types(self) -> list[PrimeType]:
        """Each of ``types`` once, with the position that applies to it."""
        texts = [text for given in listed(self.types) for text in given.split(",")]
        return list(dict.fromkeys(map(self._read_type, texts)))

    def _read_type(self, text: str) -> PrimeType:
        name = text.strip().lower().replace("neighbor", "neighbour").replace("_", "-")
        kind, _, own_position = name.partition(":")
        check_choice("types", kind, TYPES)
        if own_position and kind not in PLACED:
            raise OrthonetError(say("{types}: {} has no position.", kind), "Leave that out.")
        if own_position:
            return PrimeType(name, kind, _checked_position(own_position, "types"))
        if self.position is not None:
            return PrimeType(name, kind, _checked_position(str(self.position).lower(), "position"))
        return PrimeType(name, kind, "any" if kind.endswith("neighbour") else "inner")


def _checked_position(position: str, option_name: str) -> str:
    if position in POSITIONS or (position.isdecimal() and int(position) > 0):
        return position
    cause = say("{} cannot have the position {!r}.", named(option_name), position)
    raise OrthonetError(cause, f"Give {', '.join(POSITIONS)}, or a letter's number from 1.")
