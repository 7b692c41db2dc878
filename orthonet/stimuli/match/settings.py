"""The options of ``match_words``."""

from collections.abc import Iterable, Mapping

from orthonet.core import PathLike
from orthonet.core.settings import Settings, argument, option
from orthonet.lexicon.settings import CORPUS, CORPUS_OPTION, CorpusSource
from orthonet.stimuli.settings import StimulusSettings, Words


class Form(Settings):
    """What a pseudoword must share with its word, and how much it may."""

    keep: str | float | tuple[float, float] = option(
        "0.25:0.65", "How much of the word stays: a share of its letters, or a range.", "SHARE"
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
    per_word: int = option(10, "Pseudowords for each word.", low=1, high=100)
    within: Mapping[str, float] | Iterable[str] | str = option(
        (),
        "The most that a measure may differ from the word's, such as old20=0.1.",
        "MEASURE=DISTANCE",
        many=True,
    )
    corpus: CorpusSource = option(CORPUS, CORPUS_OPTION)
    report: PathLike | None = option(
        None, "Write a page with the distributions to this folder.", writes="folder"
    )
