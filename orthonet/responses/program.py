"""What each experiment program writes. To support another, add a file to ``programs``.

Columns are given as patterns over the keys of `orthonet.tables.keys`, values as patterns over
whole cells in any case.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from orthonet.tables.keys import matching
from orthonet.tables.table import Table, each

#: The value that names a list or a loop of practice trials.
PRACTICE_NAME = ".*prac(?!tical).*"


class Rows(NamedTuple):
    """The rows that have a value in a column, and the words that follow their number in a note."""

    column: str
    value: str
    reason: str

    def columns_in(self, table: Table) -> list[int]:
        # A second column of the same name is the user's.
        columns = matching(table.keys, self.column)
        return [column for column in columns if table.keys.index(table.keys[column]) == column]

    def fits(self, cell: str) -> bool:
        return bool(re.fullmatch(self.value, cell, re.IGNORECASE | re.DOTALL))

    def find_in(self, table: Table) -> np.ndarray:
        rows = np.zeros(len(table), dtype=bool)
        for column in self.columns_in(table):
            rows |= each(table[column], self.fits, bool)
        return rows


@dataclass
class Export:
    """A program's table. ``reasons`` says why a row is not a trial, and is empty for a trial."""

    table: Table
    reasons: pd.Categorical

    def mark(self, rows: np.ndarray, reason: str) -> None:
        """A row keeps the first reason that it is given."""
        rows = rows & (self.reasons == "")
        if rows.any():
            self.reasons = with_reason(self.reasons, rows, reason)


def with_reason(reasons: pd.Categorical, rows: np.ndarray, reason: str) -> pd.Categorical:
    """A new reason becomes the last category, so that the categories are in the order given."""
    reasons = reasons.set_categories(list(dict.fromkeys([*reasons.categories, reason])))
    reasons[rows] = reason
    return reasons


@dataclass(frozen=True)
class Program:
    name: str = ""
    #: Every one of these columns is in an export.
    signature: tuple[str, ...] = ()
    #: Where two programs fit, as when one runs inside the other, the lower rank wins.
    rank: int = 0
    #: The columns that name the participant, best first.
    participant: tuple[str, ...] = ()
    response: str = ""
    #: Columns of response times, other than those that end in .rt or the like.
    time: str = ""
    #: The program's bookkeeping: neither items nor responses, unless an option says so.
    own: str = ""
    #: Columns that show the item among other text, for when no column holds it alone.
    shown: str = ""
    #: Columns that say which question was asked, and others that tell screens apart.
    tasks: str = ""
    screens: str = ""
    #: What it writes for a variable that has no value.
    blank: tuple[str, ...] = ()
    #: Whether an empty response with a time is the space bar, since a miss has no time.
    blank_is_space: bool = False
    not_trials: tuple[Rows, ...] = ()
    #: Trials that stay, though the user should know of them.
    flagged: tuple[Rows, ...] = ()
    #: Whether each participant is a row, and the questions' wording a second row of headings.
    questionnaire: bool = False
    #: Whether it never writes an item's string, so that the user must give a table of them.
    numbered: bool = False
    #: Its files' suffixes, where they are not those of any table.
    suffixes: tuple[str, ...] = ()
    #: For a file that is not a plain table: a pattern that one of its first lines starts with,
    #: and what makes a table of its lines, given those, its name and the notes.
    log: tuple[str, Callable[[list[str], str, list[str]], Table]] | None = None
    #: Whatever else it takes to get trials. It is given all the files as one table, and the notes.
    prepare: Callable[[Export, list[str]], None] | None = None


PLAIN = Program()
