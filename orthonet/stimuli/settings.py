"""The options that the makers of stimuli share."""

from collections.abc import Iterable, Mapping

from orthonet.core.settings import Seeded, Settings, Tracked, option
from orthonet.lexicon.settings import CorpusDetails, WithLexicon
from orthonet.models.settings import WithModel
from orthonet.stimuli.screens.settings import Lists, Screens
from orthonet.tables.settings import ItemFile

MAX_CELLS = 64

Ranges = Mapping[str, tuple[float | None, float | None]] | Iterable[str] | str
"""``{"P": (2, 3), "n": (None, 4)}``, or as text, ``["P=2:3", "n=:4"]``."""


class WithLexicality(Settings):
    lexicality: str | None = option(
        None,
        "Which strings are words: a column, a column with its codes for words and nonwords "
        "(type=1,2), or word or pseudoword for all.",
        "COLUMN",
    )


class Measuring(WithModel, WithLexicon, CorpusDetails, ItemFile, Seeded, Tracked):
    """What any job needs that chooses strings by their measures."""


class StimulusSettings(Screens, Measuring):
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
    exclude: Lists = option(
        (), "Strings not to use. They are replaced, and all other items stay.", "FILE", many=True
    )
