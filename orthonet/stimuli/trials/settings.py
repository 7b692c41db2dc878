"""The options of ``make_trials``."""

import re
from collections.abc import Sequence

from orthonet.core import OrthonetError, PathLike, say
from orthonet.core.settings import Seeded, Settings, argument, option
from orthonet.stats.settings import RESPONSES, PopulationSettings
from orthonet.stimuli.settings import WithLexicality
from orthonet.tables.settings import ItemFile, Words

MAX_TRIALS = 200_000
TASKS, CASES = ("lexical-decision", "priming", "rating"), ("lower", "upper", "as-is")
PAGE_LANGUAGES = ("en", "fr", "de", "es", "nl")
_MOST_MS = 600_000
_ADDRESS = re.compile(r"https?://[\w.-]+(:\d{1,5})?([/?#]\S*)?", re.IGNORECASE)


class Page(Settings):
    """What only experiment.html uses."""

    consent: PathLike | None = option(None, "Your consent form, as plain text.", "FILE")
    instructions: PathLike | None = option(None, "Your instructions, as plain text.", "FILE")
    texts: PathLike | None = option(
        None, "A table of key and text, for the page's other words.", "FILE"
    )
    page_language: str | None = option(
        None,
        "The language of the page's words. Default: that of the stimuli.",
        choices=PAGE_LANGUAGES,
    )
    fixed_keys: bool = option(False, "Do not swap the two keys for half of the participants.")
    fixation_ms: int = option(500, "How long the cross is shown.", low=0, high=_MOST_MS)
    mask_ms: int = option(500, "How long the mask is shown before a prime.", low=0, high=_MOST_MS)
    prime_ms: int = option(50, "How long a prime is shown.", low=1, high=_MOST_MS)
    timeout_ms: int | None = option(
        None,
        "The deadline, or 0 for none. Default: 3000, and none for ratings.",
        low=0,
        high=_MOST_MS,
    )
    prime_case: str = option("lower", "The primes' letter case.", choices=CASES)
    target_case: str | None = option(
        None, "The items' letter case. Default: upper after a prime, else as-is.", choices=CASES
    )
    points: int = option(7, "The points of the rating scale.", low=2, high=9)
    keyboard_only: bool = option(False, "Turn phones and tablets away, instead of giving buttons.")
    completion_url: str | None = option(
        None, "Where participants go once their data are safe, as Prolific or SONA gives it.", "URL"
    )
    dropout_minutes: int = option(
        30, "On JATOS, a list's place is freed after this long with no answer.", low=1, high=10_000
    )


class Simulated(PopulationSettings):
    """What only simulated.csv uses."""

    response: str | None = option(
        None, "Which simulated response has the effects. Default: rt, or rating.", choices=RESPONSES
    )


class Extras(Settings):
    """What goes into the folder beside the lists."""

    practice: int | None = option(None, "Practice trials, with feedback.", low=0, high=200)
    practice_items: "Words | None" = option(
        None, "Your own practice items. Default: new ones like the stimuli.", "FILE"
    )
    simulate: int | None = option(
        None, "Also write simulated.csv: this many participants.", low=1, high=500
    )


class TrialSettings(Page, Extras, Simulated, WithLexicality, ItemFile, Seeded):
    stimuli: Words = argument(kw_only=False)
    task: str | None = option(
        None,
        "What participants do. Default: priming with a column prime, else lexical-decision with "
        "both words and pseudowords, else rating.",
        choices=TASKS,
    )
    rotate: str | Sequence[str] = option(
        (), "A Latin square over the levels of this column.", "COLUMN", many=True
    )
    by: str | None = option(None, "What each list has once, in a Latin square.", "COLUMN")
    balance: str | Sequence[str] = option(
        (),
        "Each list gets an equal share of this column's levels. Default: cell, or else every "
        "column with a few.",
        "COLUMN",
        many=True,
    )
    words: "Words | None" = option(None, "Real words to mix in, which have no pair.", "FILE")
    fillers: "Words | None" = option(None, "Items that every list gets, and no analysis.", "FILE")
    lists: int | None = option(
        None,
        "Lists to share the stimuli among. Default: one a rotated level, 2 for pairs, else 1.",
        low=1,
        high=200,
    )
    blocks: int = option(1, "Blocks of each list, with a break between.", low=1, high=100)
    max_run: int = option(
        4,
        "The most words, pseudowords or trials of one condition in a row.",
        low=1,
        high=MAX_TRIALS,
    )
    keys: str | Sequence[str] = option(
        "j,f",
        "The keys for a word and for a pseudoword, by their places on a US keyboard.",
        "YES,NO",
    )
    language: str | None = option(
        None,
        "The language of the stimuli, and so of the page. Default: the table's, else en.",
        "CODE",
    )
    out: PathLike | None = option(
        None, "Write the lists, the experiment and its methods here.", writes="folder"
    )

    def check(self) -> None:
        if self.by and not self.rotate:
            raise OrthonetError(say("{by} needs {rotate}."), "Name the column of conditions too.")
        if self.rotate and self.words is not None:
            raise OrthonetError(say("{words} cannot be rotated."), say("Give them as {fillers}."))
        if self.out is None:
            unused = [*self.changed(Page), *self.changed(Extras)]
            self.refuse(unused, "without a folder for the experiment")
        if self.simulate is None:
            self.refuse(self.changed(Simulated), say("without {simulate}"))
        if self.completion_url is not None and not _ADDRESS.fullmatch(self.completion_url):
            cause = say("{completion_url} is not a web address: {!r}.", self.completion_url)
            raise OrthonetError(cause, "Give the whole of it, from https:// on.")
