"""The options that nonwords and matched pseudowords share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

from orthonet.core import PathLike
from orthonet.core.settings import Seeded, Tracked, option
from orthonet.lexicon.settings import CorpusDetails, CorpusSource, WithLexicon
from orthonet.models.settings import WithModel
from orthonet.tables.settings import ItemFile

if TYPE_CHECKING:
    import pandas as pd

Words: TypeAlias = "PathLike | Iterable[str] | pd.DataFrame"
Lists = PathLike | Sequence[CorpusSource]
Ranges = Mapping[str, tuple[float | None, float | None]] | Iterable[str] | str
"""``{"P": (2, 3), "n": (None, 4)}``, or as text, ``["P=2:3", "n=:4"]``."""


class StimulusSettings(WithModel, WithLexicon, CorpusDetails, ItemFile, Seeded, Tracked):
    ranges: Ranges = option(
        (),
        "Keep a measure of score in a range, such as P=2:3. Either end may be left out.",
        "MEASURE=LOW:HIGH",
        many=True,
        called="range",
    )
    spread: str | None = option(
        None, "Cover a measure such as P evenly, with length and OLD20 held level.", "MEASURE"
    )
    screen: Lists = option(
        (), "Also keep out the words of a language (such as nl) or list.", "CODE|FILE", many=True
    )
    exclude: Lists = option((), "Strings not to use.", "FILE", many=True)
    allow_obscene: bool = option(False, "Do not screen for slurs and obscenities.")
