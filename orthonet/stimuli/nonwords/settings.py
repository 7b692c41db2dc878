"""The options of ``make_nonwords``."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from orthonet.core.errors import OrthonetError
from orthonet.core.notes import say
from orthonet.core.settings import Option, Settings
from orthonet.lexicon.settings import CORPUS, CORPUS_OPTION, CorpusSource
from orthonet.stimuli.settings import StimulusSettings, Words

FLANK, PAPER_PER_LENGTH, MAX_NONWORDS = 3, 150, 200_000


@dataclass(frozen=True, kw_only=True)
class SubstitutionRule(Settings):
    iterations: Annotated[
        int, Option("Rounds of substitution. The paper's rated nonwords had 5.", low=1, high=50)
    ] = 1
    flank: Annotated[
        int,
        Option("Letters on each side of the new one that some word must have too.", low=1, high=20),
    ] = FLANK
    anchored: Annotated[
        bool, Option("Word edges must match too. Recommended for stimuli that people will see.")
    ] = False


@dataclass(frozen=True)
class NonwordSettings(SubstitutionRule, StimulusSettings):
    corpus: Annotated[CorpusSource, CORPUS_OPTION] = CORPUS
    _: KW_ONLY
    method: Annotated[
        str, Option("Legal nonwords, or illegal ones.", choices=("substitution", "scramble"))
    ] = "substitution"
    count: Annotated[
        int | None, Option("This many in all, of any length.", low=1, high=MAX_NONWORDS)
    ] = None
    per_length: Annotated[
        int | None, Option(f"This many of each length. Default: {PAPER_PER_LENGTH}.", low=1)
    ] = None
    lengths: Annotated[
        str | Iterable[int] | None,
        Option("A range or a list. Default without {count}: 5-8.", "5-8"),
    ] = None
    words: Annotated[
        "Words | None", Option("Source words. Alone, one nonword for each.", "FILE", called="from")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.count is not None and self.per_length is not None:
            raise OrthonetError(say("Give {count} or {per_length}, not both."))
        if self.one_each and self.spread:
            cause = say("{spread} with {words} needs a number.")
            raise OrthonetError(cause, say("Add {count} or {per_length}."))

    @property
    def one_each(self) -> bool:
        return self.words is not None and self.count is None and self.per_length is None
