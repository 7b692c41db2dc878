"""The options that nonwords and matched pseudowords share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, TypeAlias

from orthonet.core.files import PathLike
from orthonet.core.settings import Option, Seeded, Tracked
from orthonet.lexicon.settings import CorpusDetails, CorpusSource, WithLexicon
from orthonet.models.settings import WithModel
from orthonet.tables.settings import ItemFile

if TYPE_CHECKING:
    import pandas as pd

Words: TypeAlias = "PathLike | Iterable[str] | pd.DataFrame"
Lists = PathLike | Sequence[CorpusSource]
Ranges = Mapping[str, tuple[float | None, float | None]] | Iterable[str] | str
"""``{"P": (2, 3), "n": (None, 4)}``, or as text, ``["P=2:3", "n=:4"]``."""


@dataclass(frozen=True, kw_only=True)
class StimulusSettings(WithModel, WithLexicon, CorpusDetails, ItemFile, Seeded, Tracked):
    ranges: Annotated[
        Ranges,
        Option(
            "Keep a measure of score in a range, such as P=2:3. Either end may be left out.",
            "MEASURE=LOW:HIGH",
            many=True,
            called="range",
        ),
    ] = ()
    spread: Annotated[
        str | None,
        Option("Cover a measure such as P evenly, with length and OLD20 held level.", "MEASURE"),
    ] = None
    screen: Annotated[
        Lists,
        Option(
            "Also keep out the words of a language (such as nl) or list.", "CODE|FILE", many=True
        ),
    ] = ()
    exclude: Annotated[Lists, Option("Strings not to use.", "FILE", many=True)] = ()
    allow_obscene: Annotated[bool, Option("Do not screen for slurs and obscenities.")] = False
