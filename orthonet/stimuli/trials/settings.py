"""The options of ``make_trials``."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from orthonet.core.files import PathLike
from orthonet.core.settings import Option, Seeded
from orthonet.stimuli.settings import Words
from orthonet.tables.settings import ItemFile

MAX_TRIALS = 200_000


@dataclass(frozen=True)
class TrialSettings(ItemFile, Seeded):
    stimuli: Words
    _: KW_ONLY
    words: Annotated[
        "Words | None", Option("Real words to mix in, which have no pair.", "FILE")
    ] = None
    lists: Annotated[
        int | None,
        Option("Lists to share the stimuli among. Default: 2 for pairs, else 1.", low=1, high=200),
    ] = None
    max_run: Annotated[
        int, Option("The most words, or pseudowords, in a row.", low=1, high=MAX_TRIALS)
    ] = 4
    keys: Annotated[
        str | Sequence[str], Option("The right keys for a word and for a pseudoword.", "YES,NO")
    ] = "j,f"
    out: Annotated[
        PathLike | None, Option("Write each list here, for PsychoPy and jsPsych.", writes="folder")
    ] = None
