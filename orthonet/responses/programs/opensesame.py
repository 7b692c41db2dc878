"""OpenSesame's and OSWeb's logs.

See variables.md and osweb/data.md under content/pages/manual in
https://github.com/open-cogsci/osdoc
"""

import numpy as np

from orthonet.core import Note, say
from orthonet.responses.logs import cells_of, with_columns
from orthonet.responses.program import Export, Program


def _tell_apart(export: Export, notes: list[str]) -> None:
    """Online, nobody types a subject_nr for each person, so that many may share one."""
    table = export.table
    numbers, results = cells_of(table, "subjectnr"), cells_of(table, "jatosstudyresultid")
    online = results != ""
    if len(set(zip(numbers[online], results[online], strict=True))) == len(set(numbers[online])):
        return
    cause = "Several JATOS results share a subject_nr, so each result was taken for a rater."
    notes.append(Note(cause, say("If they are one person's, add {participant:subject_nr}.")))
    participants = np.where(online, results, "subject " + numbers)
    export.table = with_columns(table, {"JATOS result": participants})


OPENSESAME = Program(
    "OpenSesame",
    rank=5,
    signature=("subjectnr", "logfile|subjectparity|opensesame.+|experimentfile|count.+|jatos.+"),
    participant=("jatosresult", "subjectnr"),
    response=r"response(?!time).+|formresponse",
    own=r"(count|time|total|average|avg|liverow|font|sound|opensesame|experiment|jatos).*"
    r"|.*backend|acc|accuracy|subjectparity|logfile|datetime|repeatcycle|width|height",
    blank=("undefined", "None", "NA"),
    prepare=_tell_apart,
)
