"""The options of ``make_nonwords``."""

from collections.abc import Iterable
from dataclasses import replace

from orthonet.core import OrthonetError, listed, say
from orthonet.core.errors import CannotApply
from orthonet.core.settings import Settings, argument, option
from orthonet.lexicon.settings import CORPUS, CORPUS_OPTION, CorpusSource
from orthonet.stimuli.settings import StimulusSettings
from orthonet.tables.settings import Words

FLANK, PAPER_PER_LENGTH, MAX_NONWORDS = 3, 150, 200_000


class SubstitutionRule(Settings):
    iterations: int = option(
        1, "Rounds of substitution. The paper's rated nonwords had 5.", low=1, high=50
    )
    flank: int = option(
        FLANK, "Letters on each side of the new one that some word must have too.", low=1, high=20
    )
    anchored: bool = option(False, "Word edges must match too.")


# Fewer or narrower rounds than these leave nearly every nonword a slip for its source.
_NATURAL_RULE = SubstitutionRule(iterations=5, flank=2, anchored=True)


class NonwordSettings(SubstitutionRule, StimulusSettings):
    corpus: CorpusSource = argument(CORPUS_OPTION, default=CORPUS, kw_only=False)
    method: str = option(
        "substitution", "Legal nonwords, or illegal ones.", choices=("substitution", "scramble")
    )
    natural: bool = option(
        False,
        "Start from common words, and screen as match does. Implies {anchored}, and by default "
        "{iterations:5} and {flank:2}.",
    )
    count: int | None = option(None, "This many in all, of any length.", low=1, high=MAX_NONWORDS)
    per_length: int | None = option(
        None, f"This many of each length. Default: {PAPER_PER_LENGTH}.", low=1
    )
    lengths: str | Iterable[int] | None = option(
        None, "A range or a list. Default without {count}: 5-8.", "5-8"
    )
    words: "Words | None" = option(
        None, "Source words. Alone, one nonword for each.", "FILE", called="from"
    )

    def check(self) -> None:
        if self.count is not None and self.per_length is not None:
            raise OrthonetError(say("Give {count} or {per_length}, not both."))
        if self.is_scrambling:
            self.refuse(["natural", "iterations", "flank", "anchored"], "on scrambling")
        if listed(self.allow) and not self.natural:
            cause = say("{allow} turns off a screen that only {natural} turns on.")
            raise CannotApply(cause, say("Add {natural}, or leave it out."))
        if self.one_each and self.spread:
            cause = say("{spread} with {words} needs a number.")
            raise OrthonetError(cause, say("Add {count} or {per_length}."))

    @property
    def is_scrambling(self) -> bool:
        return self.method == "scramble"

    @property
    def rule(self) -> SubstitutionRule:
        """The options of substitution that were given, over the defaults that apply."""
        values = self.part(SubstitutionRule)
        given = {name: value for name, value in values.items() if name in self.given}
        return replace(_NATURAL_RULE if self.natural else SubstitutionRule(), **given)

    @property
    def one_each(self) -> bool:
        """Whether each of the user's words gets one nonword."""
        return self.words is not None and self.count is None and self.per_length is None
