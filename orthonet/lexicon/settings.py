"""The options that choose a corpus or a lexicon."""

from collections.abc import Iterable

from orthonet.core import PathLike
from orthonet.core.settings import Option, Settings, argument, option
from orthonet.lexicon.corpus import Corpus
from orthonet.tables.settings import ItemFile, TableFile

CORPUS = "cmu_wsj"

CorpusSource = PathLike | Iterable[str] | Corpus
CORPUS_OPTION = Option(
    "cmu_wsj, cmu, wordfreq:LANGUAGE (such as wordfreq:fr), or your own word list.", "NAME|FILE"
)


class OwnLanguage(Settings):
    language: str | None = option(None, "The language of your own list, such as tr.", "CODE")
    vowels: str | None = option(None, "The vowels, if not the script's usual ones.", "LETTERS")


class CorpusDetails(OwnLanguage):
    wsj: PathLike | None = option(None, "Your copy of the WSJ text, for the true cmu_wsj.", "PATH")


class CorpusSettings(CorpusDetails, ItemFile):
    name: CorpusSource = argument(default=CORPUS, kw_only=False)
    minimum: int = 50


class PairSettings(OwnLanguage, TableFile):
    path: PathLike = argument(kw_only=False)


class WithLexicon(Settings):
    lexicon: CorpusSource | None = option(
        None, "The words that are neighbours. Default: common English, or the corpus.", "FILE"
    )
