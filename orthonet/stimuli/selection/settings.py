"""The options of ``select_words``."""

from collections.abc import Sequence

from orthonet.core import OrthonetError, PathLike, say
from orthonet.core.settings import Option, argument, option
from orthonet.lexicon.settings import CORPUS, CORPUS_OPTION, CorpusSource
from orthonet.stimuli.screens.settings import Lists
from orthonet.stimuli.settings import Measuring
from orthonet.tables.settings import Words

MAX_WORDS = 10_000


class SelectSettings(Measuring):
    pool: "Words | None" = argument(
        Option(
            "Words to choose from, with any norms. Default: the language's common words.", "FILE"
        ),
        default=None,
        kw_only=False,
    )
    split: str | Sequence[str] = option(
        (),
        "A factor and its levels: zipf=:3,4.5: for numbers, or pos=noun,verb.",
        "COLUMN=LEVELS",
        many=True,
    )
    controls: str | Sequence[str] = option(
        (), "A column or a measure of score to hold level.", "COLUMN", many=True, called="control"
    )
    per_cell: int = option(30, "Words in each cell.", low=1, high=MAX_WORDS)
    ranges: str | Sequence[str] = option(
        (),
        "Use only such words: length=4:8, or pos=noun.",
        "COLUMN=LOW:HIGH",
        many=True,
        called="range",
    )
    any_morphology: bool = option(False, "Do not balance affixed words and compounds.")
    norms: Lists = option((), "A further table of norms, joined by word.", "FILE", many=True)
    missing: str | Sequence[str] = option(
        (),
        "The number that stands for no value in one of your columns: aoa=-999, or aoa=none.",
        "COLUMN=CODE",
        many=True,
    )
    exclude: Lists = option(
        (), "Words not to use. They are replaced, and all other words stay.", "FILE", many=True
    )
    corpus: CorpusSource = option(CORPUS, CORPUS_OPTION)
    report: PathLike | None = option(
        None, "Write a page with the balance and the methods to this folder.", writes="folder"
    )

    def check(self) -> None:
        if not self.split:
            raise OrthonetError(
                say("There is no factor in {split}."),
                say("Give each with its levels, as in {split:zipf=:3,4.5:}."),
            )
        if self.pool is None:
            self.refuse(["item", "sheet", "encoding"], "without a pool")
