"""What matching gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from orthonet.stimuli.match.balance import Bias


@dataclass(frozen=True)
class Matches:
    """The pseudowords that ``match_words`` made, and how well they match their words.

    Attributes
    ----------
    table : DataFrame
        A row for each pseudoword, with a word's best first: ``word``, ``pseudoword``, ``length``,
        ``edits``, each measure of both, your other columns and ``language``.
    balance : DataFrame
        A row for each measure: both sets' means and SDs, their standardised difference ``d``, and
        ``p_equivalence``. A small p shows that ``d`` is within 0.25 of zero.
    ld1nn_together, ld1nn_apart : Bias or None
        The LD1NN check, for a list that holds each word and its first pseudoword, and for lists
        that hold one or the other. None with under ten words. It says little of
        pseudohomophones, which are near their words by design.
    short : dict
        Each word that got fewer pseudowords than were asked for, with the reason.
    notes : tuple of str
        What was read, screened out and made, and any warnings.
    by_cell : DataFrame or None
        ``balance`` within each condition, if the words have conditions.
    methods : tuple of str
        Sentences for a paper.
    """

    table: pd.DataFrame = field(repr=False)
    balance: pd.DataFrame
    ld1nn_together: Bias | None
    ld1nn_apart: Bias | None
    short: Mapping[str, str]
    notes: tuple[str, ...] = field(repr=False)
    by_cell: pd.DataFrame | None = field(default=None, repr=False)
    methods: tuple[str, ...] = field(default=(), repr=False)

    @property
    def baseline(self) -> str:
        """What ``balance`` compares the pseudowords with: each one's ``word`` or ``control``."""
        return str(self.balance.columns[1]).removesuffix("s_mean")
