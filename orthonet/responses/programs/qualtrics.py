"""Qualtrics's export of a survey.

See "Understanding Your Dataset" at https://www.qualtrics.com/support/survey-platform/
"""

import re
from dataclasses import replace

from orthonet.responses.program import Program, Rows
from orthonet.tables.keys import key
from orthonet.tables.table import Table

QUALTRICS = Program(
    "Qualtrics",
    rank=1,
    signature=("startdate|responseid", "status|finished|progress|enddate|recordeddate"),
    participant=("responseid",),
    own=r"(start|end|recorded)date|status|ipaddress|response(id|set)|recipient.*|external.*"
    r"|progress|finished|durationinseconds"
    r"|location(latitude|longitude|accuracy)|distributionchannel|userlanguage|sc\d+"
    r"|.*((first|last)click|pagesubmit|clickcount|displayorder.*)|.*\d(do\d*|text)|fl\d+do.*",
    not_trials=(
        Rows("status", ".*(preview|test).*|1|2|9|17", "from a survey preview or test"),
        Rows("distributionchannel", "preview|test", "from a survey preview or test"),
        Rows("status", ".*spam.*|8|12|40", "that Qualtrics marked as spam"),
    ),
    flagged=(Rows("finished", "false|0", "from unfinished surveys"),),
    questionnaire=True,
)


def with_current_headings(table: Table) -> Table:
    """The legacy export heads Qualtrics's own columns V1, V2 and so on, and names them below."""
    below = table.cells[0]
    if "v1" not in table.keys or "responseid" not in map(key, below):
        return table
    pairs = zip(table.header, below, strict=True)
    return replace(
        table, header=[cell if re.fullmatch(r"V\d+", top) else top for top, cell in pairs]
    )
