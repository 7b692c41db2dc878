"""The options of ``match_words``."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from orthonet.core.files import PathLike
from orthonet.core.settings import Option, Settings
from orthonet.lexicon.settings import CORPUS, CORPUS_OPTION, CorpusSource
from orthonet.stimuli.settings import StimulusSettings, Words


@dataclass(frozen=True, kw_only=True)
class Form(Settings):
    """What a pseudoword must share with its word, and how much it may."""

    keep: Annotated[
        str | float | tuple[float, float],
        Option("How much of the word stays: a share of its letters, or a range.", "SHARE"),
    ] = "0.25:0.65"
    pattern: Annotated[
        str | None,
        Option("What each looks like: letters, C, V, ? (a letter), * (a run) and [abc].", "CV*e"),
    ] = None
    prefixes: Annotated[
        str | Iterable[str],
        Option("Kept where a word has one.", "un,re", many=True, called="prefix"),
    ] = ()
    suffixes: Annotated[
        str | Iterable[str],
        Option("Kept where a word has one.", "ing,ed", many=True, called="suffix"),
    ] = ()
    same_shape: Annotated[bool, Option("Keep each consonant and vowel position.")] = False


@dataclass(frozen=True)
class MatchSettings(Form, StimulusSettings):
    words: Words
    _: KW_ONLY
    per_word: Annotated[int, Option("Pseudowords for each word.", low=1, high=100)] = 10
    within: Annotated[
        Mapping[str, float] | Iterable[str] | str,
        Option(
            "The most that a measure may differ from the word's, such as old20=0.1.",
            "MEASURE=DISTANCE",
            many=True,
        ),
    ] = ()
    corpus: Annotated[CorpusSource, CORPUS_OPTION] = CORPUS
    report: Annotated[
        PathLike | None,
        Option("Write a page with the distributions to this folder.", writes="folder"),
    ] = None
