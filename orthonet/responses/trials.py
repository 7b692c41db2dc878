"""Every row of a study, with its role and the reason that it was left out."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from orthonet.core import counted
from orthonet.responses.program import Program, with_reason
from orthonet.tables.table import Table

PRACTICE = "of practice"
FILLER = "of fillers"
WAITING = "from screens that only wait to go on"
UNRATED = "with no rating"
KEPT = ""
#: The role that goes with a reader's reason. With any other reason, a row is another screen.
ROLES = {KEPT: "trial", PRACTICE: "practice", FILLER: "filler"}


@dataclass(frozen=True)
class Reading:
    """Where a table's items, ratings and raters were found, in words."""

    source: str
    program: str
    item: str
    rating: str
    participant: str


@dataclass(frozen=True, eq=False)
class TrialTable:
    """``frame`` has a row for each row of ``table``, or for each response of a wide one.

    Its columns are:

    - ``participant``, ``item`` and ``response``, as text;
    - ``reply``, the key or button that gave a time, and empty if there was no response;
    - ``row`` and ``column``, the response's place in ``table``, where its other cells are;
    - ``role``: trial, practice, filler or screen;
    - ``reason``, why the row was left out. Its categories are the rules in the order applied.
    """

    frame: pd.DataFrame
    table: Table
    program: Program
    readings: tuple[Reading, ...]
    response_name: str
    #: Whether the responses are response times, as measured.
    timed: bool = False
    #: Whether nothing says whose the responses are.
    item_means: bool = False
    item_column: int | None = None
    participant_column: int | None = None

    def __getitem__(self, name: str) -> Any:
        """A column as an array. Those of text are categorical."""
        return self.frame[name].values

    def cells(self, column: int) -> np.ndarray:
        """A column of the table, row for row with the frame."""
        return self.table[column][self["row"]]

    @property
    def files(self) -> np.ndarray:
        return self.table.files[self["row"]]

    @cached_property
    def kept(self) -> np.ndarray:
        return self["reason"] == KEPT

    @cached_property
    def response_columns(self) -> list[int]:
        return pd.unique(self["column"]).tolist()

    @property
    def other_columns(self) -> list[int]:
        """Those of the table that hold neither the items, the participants nor the responses."""
        taken = {self.item_column, self.participant_column, *self.response_columns}
        return [column for column in self.table.positions if column not in taken]

    def assign(self, **columns: Any) -> Self:
        return replace(self, frame=self.frame.assign(**columns))

    def exclude(self, rows: np.ndarray, reason: str, *, report_none: bool = False) -> Self:
        """Give these trials a reason, unless they have gone already.

        With ``report_none``, the rule is counted even if it leaves nothing out.
        """
        rows = rows & self.kept
        if not rows.any() and not report_none:
            return self
        return self.assign(reason=with_reason(self["reason"], rows, reason))

    def exclusions(self) -> dict[str, int]:
        """How many trials each rule left out, in order. Other rows were never trials."""
        counts = self.frame["reason"].value_counts(sort=False)
        not_rules = {KEPT, *self["reason"][self["role"] != "trial"].unique()}
        return {str(reason): int(n) for reason, n in counts.items() if reason not in not_rules}

    def drop_log(self) -> pd.DataFrame:
        """Every row's place, role and reason, for the user."""
        log = self.frame[["participant", "item", "response", "role", "reason"]].copy()
        files = pd.Categorical(self.table.files, list(dict.fromkeys(self.table.files)))
        log.insert(0, "file", files[self["row"]])
        log.insert(1, "line", self.table.lines[self["row"]])
        return log

    def left_out(self) -> list[str]:
        """A note for each reason, which says where its rows are."""
        notes = []
        rules = self.exclusions()
        for reason in self["reason"].categories.drop(KEPT):
            rows = self["reason"] == reason
            if reason in rules:
                count = rules[reason]
                number = counted(count, "trial")
            else:
                count = len(np.unique(self["row"][rows]))
                number = counted(count, "row")
            if count:
                notes.append(f"Left out {number} {reason} ({self.places(rows)}).")
            else:
                notes.append(f"There are no trials {reason}.")
        return notes

    def places(self, rows: np.ndarray) -> str:
        """The files and lines of the first few marked rows."""
        in_table = np.zeros(len(self.table), dtype=bool)
        in_table[self["row"][rows]] = True
        return self.table.places(in_table)

    def place_of_first(self, rows: np.ndarray) -> str:
        """The file, line and column of the first marked response."""
        row, column = self.frame[["row", "column"]].iloc[int(rows.argmax())]
        return f"{self.table.place(row)}, column {self.table.title(column)}"


def with_roles(frame: pd.DataFrame) -> pd.DataFrame:
    """With the column ``role``, which follows from the reasons that a reader has given."""
    reasons = frame["reason"].array.remove_unused_categories()
    reasons = reasons.set_categories(list(dict.fromkeys([KEPT, *reasons.categories])))
    roles = [ROLES.get(reason, "screen") for reason in reasons.categories]
    role = pd.Categorical(roles, [*ROLES.values(), "screen"])[reasons.codes]
    return frame.assign(role=role, reason=reasons)
