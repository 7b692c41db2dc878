"""The options that choose a corpus or a lexicon."""

import re
from collections.abc import Iterable

from orthonet.core import PathLike
from orthonet.core.settings import Option, Settings, argument, option
from orthonet.lexicon.corpus import Corpus
from orthonet.tables.settings import ItemFile, TableFile

CORPUS = "cmu_wsj"
BUILT_IN = re.compile(r"cmu(_wsj|_g2p|_phonemes)?|wordfreq:.*")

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


def unread(source: CorpusSource, settings: Settings) -> list[str]:
    """Warnings for the options that say how to read a file, if the corpus is not from one."""
    name = source if isinstance(source, str) else ""
    if not BUILT_IN.fullmatch(name):
        return []
    idle = ["item", "sheet", *["encoding"] * (vars(settings)["wsj"] is None)]
    idle += ["vowels"] * (name in ("cmu_g2p", "cmu_phonemes"))
    return settings.idle(idle, f"on the built-in corpus {name}")


class WithLexicon(Settings):
    lexicon: CorpusSource | None = option(
        None, "The words that are neighbours. Default: common English, or the corpus.", "FILE"
    )
