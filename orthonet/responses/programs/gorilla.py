"""Gorilla's questionnaires and its two task builders.

Statuses: https://support.gorilla.sc/support/launching-your-study/participants
"""

import numpy as np

from orthonet.responses.columns import pair_codes
from orthonet.responses.logs import cells_of
from orthonet.responses.program import Export, Program, Rows
from orthonet.responses.trials import WAITING

_ID = "participant(private|public)id"
_IDS = ("participantprivateid", "participantpublicid")
_OF_A_TRIAL = (_ID, "treenodekey", "trialnumber", "spreadsheetrow|currentspreadsheetrow")
_OWN = (
    r"(utc|local|experiment|tree|repeat|schedule|participant|room|task|screen|zone|object|component"
    r"|randomis|counterbalance|branch|order|checkpoint|spreadsheet|current|event).*|display|attempt"
    r"|(in)?correct|dishonest|timedout|response(type|onset|duration)|reactiononset|answer|tag"
)
_STATUS = (
    Rows("participantstatus", "rejected.*", "from participants whom Gorilla lists as rejected"),
    Rows("participantstatus", "live", "from participants who did not finish"),
)
_NO_RESPONSE = "from fixations and other zones with no response"


def _mark_timed_screens(export: Export, notes: list[str]) -> None:
    """A time limit that ends a screen is a missed trial only if the screen takes a response, and
    got none.
    """
    table = export.table
    timed_out = Rows("zonetype|responsetype", "timelimit.*|timedout", "").find_in(table)
    answered = Rows("zonetype|responsetype", "response.*", "").find_in(table)
    screens = np.zeros(len(table), dtype=int)
    for name in ("taskname", "display", "screen(number|id)", "screen(name)?"):
        screens = pair_codes(screens, cells_of(table, name))
    trials = screens
    for name in _OF_A_TRIAL:
        trials = pair_codes(trials, cells_of(table, name))
    is_missed = np.isin(screens, screens[answered]) & ~np.isin(trials, trials[answered])
    export.mark(timed_out & ~is_missed, _NO_RESPONSE)


QUESTIONNAIRE = Program(
    "Gorilla questionnaire",
    rank=4,
    signature=(_ID, "questionkey|key", "(question|page).*"),
    participant=_IDS,
    own=rf"{_OWN}|question(key)?|key|page.*|optionorder",
    not_trials=(
        Rows("eventindex", "END OF FILE", "marking the end of the file"),
        Rows("questionkey", "(BEGIN|END) QUESTIONNAIRE", "marking a start or an end"),
        Rows("responsetype", "(?!response$).*", "from events other than responses"),
        Rows("questionkey|key", "(.*-)?quantised", "repeating an answer as its position"),
    ),
    flagged=_STATUS,
)
TASK = Program(
    "Gorilla",
    rank=4,
    signature=(_ID, "zonetype"),
    participant=_IDS,
    own=_OWN,
    not_trials=(
        Rows("eventindex", "END OF FILE", "marking the end of the file"),
        Rows("trialnumber", "(BEGIN|END) TASK", "marking the start or the end of a task"),
        Rows("zonetype", "continue.*", WAITING),
        Rows("zonetype", "(?!response|timelimit).*", _NO_RESPONSE),
        Rows("zonetype", "response_slider_(?!endValue).*", "from a slider before its last move"),
    ),
    flagged=_STATUS,
    tasks="taskname|display|screenname|zonetype",
    prepare=_mark_timed_screens,
)
TASK_BUILDER_2 = Program(
    "Gorilla Task Builder 2",
    rank=4,
    signature=(_ID, "responsetype"),
    participant=_IDS,
    own=_OWN,
    not_trials=(
        Rows("eventindex", "END OF FILE", "marking the end of the file"),
        Rows("responsetype", "continue", WAITING),
        Rows("responsetype", "(?!(response|timedout)$).*", "from events other than responses"),
    ),
    flagged=_STATUS,
    tasks="taskname|display|screen|componentname",
    prepare=_mark_timed_screens,
)
