"""OpenSesame's and OSWeb's logs."""

from orthonet.responses.program import Program

OPENSESAME = Program(
    "OpenSesame",
    rank=5,
    signature=("subjectnr", "logfile|subjectparity|opensesame.+|experimentfile|count.+"),
    participant=("subjectnr",),
    response=r"response(?!time).+|formresponse",
    own=r"(count|time|total|average|avg|liverow|font|sound|opensesame|experiment|jatos).*"
    r"|.*backend|acc|accuracy|subjectparity|logfile|datetime|repeatcycle|width|height",
    blank=("undefined", "None", "NA"),
)
