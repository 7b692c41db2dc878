"""What each experiment program writes. To support another, add a file to ``programs``.

Columns are given as patterns over the keys of `orthonet.tables.keys`, values as patterns over
whole cells in any case.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    name: str = ""
    #: Every one of these columns is in an export.
    signature: tuple[str, ...] = ()
    #: Where two programs fit, as when one runs inside the other, the lower rank wins.
    rank: int = 0
    #: The columns that name the rater, best first.
    participant: tuple[str, ...] = ()
    response: str = ""
    time: str = ""
    #: The program's bookkeeping: neither items nor ratings, unless an option says so.
    own: str = ""
    #: Columns that show the item among other text, for when no column holds it alone.
    shown: tuple[str, ...] = ()
    #: What it writes for a variable that has no value.
    blank: tuple[str, ...] = ()
    #: Whether an empty response with a time is the space bar, since a miss has no time.
    blank_is_space: bool = False
    #: Rows that are not trials: column, value, reason.
    skip: tuple[tuple[str, str, str], ...] = ()
    #: Rows that stay, though the user should know of them: column, value, remark.
    flag: tuple[tuple[str, str, str], ...] = ()
    #: Columns that tell apart several responses to one item.
    tasks: str = ""
    #: Columns that hold JavaScript key codes.
    key_codes: str = ""
    #: Whether each rater is a row, and the questions' wording a second row of headings.
    questionnaire: bool = False


PLAIN = Program()
