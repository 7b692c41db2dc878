"""The options that choose a corpus or a lexicon."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from orthonet.core.files import PathLike
from orthonet.core.settings import Option, Settings
from orthonet.lexicon.corpus import Corpus
from orthonet.tables.settings import ItemFile, TableFile

CORPUS = "cmu_wsj"

CorpusSource = PathLike | Iterable[str] | Corpus
CORPUS_OPTION = Option(
    "cmu_wsj, cmu, wordfreq:LANGUAGE (such as wordfreq:fr), or your own word list.", "NAME|FILE"
)


@dataclass(frozen=True, kw_only=True)
class OwnLanguage(Settings):
    language: Annotated[
        str | None, Option("The language of your own list, such as tr.", "CODE")
    ] = None
    vowels: Annotated[
        str | None, Option("The vowels, if not the script's usual ones.", "LETTERS")
    ] = None


@dataclass(frozen=True, kw_only=True)
class CorpusDetails(OwnLanguage):
    wsj: Annotated[
        PathLike | None, Option("Your copy of the WSJ text, for the true cmu_wsj.", "PATH")
    ] = None


@dataclass(frozen=True)
class CorpusSettings(CorpusDetails, ItemFile):
    name: CorpusSource = CORPUS
    _: KW_ONLY
    minimum: int = 50


@dataclass(frozen=True)
class PairSettings(OwnLanguage, TableFile):
    path: PathLike


@dataclass(frozen=True, kw_only=True)
class WithLexicon(Settings):
    lexicon: Annotated[
        CorpusSource | None,
        Option("The words that are neighbours. Default: common English, or the corpus.", "FILE"),
    ] = None
