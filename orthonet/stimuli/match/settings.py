"""The options of ``match_words``."""

from collections.abc import Iterable, Mapping

from orthonet.core import PathLike, listed, named, say
from orthonet.core.errors import CannotApply
from orthonet.core.settings import Settings, argument, option
from orthonet.lexicon.settings import CORPUS, CORPUS_OPTION, CorpusSource
from orthonet.stimuli.settings import StimulusSettings
from orthonet.tables.settings import Words

# The screens that most pseudohomophones would fail, and so their controls too.
_WAIVED = ("misspelling", "lookalike", "name")


class Form(Settings):
    """What a pseudoword must share with its word, and how much it may."""

    keep: str | float | tuple[float, float] = option(
        "0:0.65", "How much of the word stays: a share of its letters, or a range.", "SHARE"
    )
    pattern: str | None = option(
        None, "What each looks like: letters, C, V, ? (a letter), * (a run) and [abc].", "CV*e"
    )
    prefixes: str | Iterable[str] = option(
        (), "Kept where a word has one.", "un,re", many=True, called="prefix"
    )
    suffixes: str | Iterable[str] = option(
        (), "Kept where a word has one.", "ing,ed", many=True, called="suffix"
    )
    same_shape: bool = option(False, "Keep each consonant and vowel position.")


class MatchSettings(Form, StimulusSettings):
    words: Words = argument(kw_only=False)
    kind: str = option(
        "pseudoword",
        "A pseudohomophone sounds like its word, and comes with a control that does not.",
        choices=("pseudoword", "pseudohomophone"),
    )
    per_word: int = option(10, "Pseudowords for each word.", low=1, high=100)
    within: Mapping[str, float] | Iterable[str] | str = option(
        (),
        "The most that a measure may differ from the word's, such as old20=0.1.",
        "MEASURE=DISTANCE",
        many=True,
    )
    cell: str | None = option(
        None, "Your column of conditions, each balanced by itself. Default: cell, if any.", "COLUMN"
    )
    corpus: CorpusSource = option(CORPUS, CORPUS_OPTION)
    report: PathLike | None = option(
        None, "Write a page with the distributions to this folder.", writes="folder"
    )

    @property
    def screens(self) -> list[str]:
        if self.kind != "pseudohomophone":
            return super().screens
        # A control that sounded like a word would be none, even if all screens are off.
        screens = dict.fromkeys([*super().screens, "homophone"])
        return [name for name in screens if name not in _WAIVED]

    def check(self) -> None:
        if self.kind != "pseudohomophone":
            return
        self.refuse([*self.changed(Form), "spread"], "on pseudohomophones")
        for screen in listed(self.allow):
            if screen in (*_WAIVED, "homophone"):
                cause = say("{} has no effect on pseudohomophones.", named("allow", screen))
                raise CannotApply(cause, "Leave it out.")
