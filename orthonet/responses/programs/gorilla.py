"""Gorilla's questionnaires and its two task builders.

Statuses: https://support.gorilla.sc/support/launching-your-study/participants
"""

from orthonet.responses.program import Program

_ID = "participant(private|public)id"
_IDS = ("participantprivateid", "participantpublicid")
_OWN = (
    r"(utc|local|experiment|tree|repeat|schedule|participant|room|task|screen|zone|object|component"
    r"|randomis|counterbalance|branch|order|checkpoint|spreadsheet|current|event).*|display|attempt"
    r"|(in)?correct|dishonest|timedout|response(type|onset|duration)|reactiononset|answer|tag"
)
_STATUS = (
    ("participantstatus", "rejected.*", "from participants whom Gorilla lists as rejected"),
    ("participantstatus", "live", "from participants who did not finish"),
)

QUESTIONNAIRE = Program(
    "Gorilla questionnaire",
    rank=4,
    signature=(_ID, "questionkey|key", "(question|page).*"),
    participant=_IDS,
    own=rf"{_OWN}|question(key)?|key|page.*|optionorder",
    skip=(
        ("eventindex", "END OF FILE", "marking the end of the file"),
        ("questionkey", "(BEGIN|END) QUESTIONNAIRE", "marking a start or an end"),
        ("responsetype", "(?!response$).*", "from events other than responses"),
        ("questionkey|key", "(.*-)?quantised", "repeating an answer as its position"),
    ),
    flag=_STATUS,
)
TASK = Program(
    "Gorilla",
    rank=4,
    signature=(_ID, "zonetype"),
    participant=_IDS,
    own=_OWN,
    skip=(
        ("eventindex", "END OF FILE", "marking the end of the file"),
        ("trialnumber", "(BEGIN|END) TASK", "marking the start or the end of a task"),
        ("timedout", "1|true", "that timed out"),
        ("zonetype", "(?!response).*", "from fixations and other zones with no response"),
        ("zonetype", "response_slider_(?!endValue).*", "from a slider before its last move"),
    ),
    flag=_STATUS,
    tasks="taskname|display|screenname|zonetype",
)
TASK_BUILDER_2 = Program(
    "Gorilla Task Builder 2",
    rank=4,
    signature=(_ID, "responsetype"),
    participant=_IDS,
    own=_OWN,
    skip=(
        ("eventindex", "END OF FILE", "marking the end of the file"),
        ("responsetype", "(?!response$).*", "from events other than responses"),
    ),
    flag=_STATUS,
    tasks="taskname|display|screen|componentname",
)
