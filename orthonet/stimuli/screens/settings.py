"""The options that say what is screened for."""

from collections.abc import Iterable, Sequence

from orthonet.core import PathLike, listed
from orthonet.core.settings import Settings, Tracked, argument, option
from orthonet.lexicon.settings import CORPUS, CORPUS_OPTION, CorpusDetails, CorpusSource
from orthonet.tables.settings import ItemFile, Words

Lists = PathLike | Sequence[CorpusSource]

SCREENS = (
    "misspelling", "affixed", "compound", "foreign", "unpronounceable", "name", "homophone",
    "rude", "lookalike", "twin",
)  # fmt: skip
"""Those that can be turned off, in the order in which a candidate meets them."""
BY_THE_BATCH = ("lookalike", "twin")
"""Those that whoever chooses the set applies, since they need its measures or its other items."""


class Screens(Settings):
    allow: str | Iterable[str] = option(
        (), "Turn off a screen.", "SCREEN", choices=(*SCREENS, "all"), many=True
    )
    screen: Lists = option(
        (), "Also keep out the words of a language (such as nl) or list.", "CODE|FILE", many=True
    )
    allow_obscene: bool = option(False, "Do not screen for slurs and obscenities.")

    @property
    def screens(self) -> list[str]:
        """Those of ``SCREENS`` that are on."""
        off = set(listed(self.allow))
        if self.allow_obscene:
            off.add("rude")
        return [] if "all" in off else [name for name in SCREENS if name not in off]


class ScreenSettings(Screens, CorpusDetails, ItemFile, Tracked):
    items: Words = argument(kw_only=False)
    words: Lists = option(
        (), "The experiment's real words, so that their twins are found.", "FILE", many=True
    )
    corpus: CorpusSource = option(CORPUS, CORPUS_OPTION)
