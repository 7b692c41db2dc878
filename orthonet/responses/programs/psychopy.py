"""PsychoPy's and Pavlovia's data files.

See docs/source/general/dataOutputs.rst in https://github.com/psychopy/psychopy
"""

from orthonet.responses.logs import cells_of
from orthonet.responses.program import PRACTICE_NAME, Export, Program
from orthonet.responses.trials import PRACTICE


def _mark_practice(export: Export, notes: list[str]) -> None:
    """A loop's counter is filled in only in the rows of that loop."""
    export.mark(cells_of(export.table, f"{PRACTICE_NAME}thisn") != "", PRACTICE)


PSYCHOPY = Program(
    "PsychoPy",
    rank=2,
    signature=("psychopyversion|expname|.+this(trial|rep)?n",),
    response=r"(?!correct).+(response|keys|rating)",
    own=r".*(started|stopped|this(trial|rep)?n|thisindex|ran|order|duration|history)"
    r"|thisrowt|exp(name|start)|psychopyversion|framerate|os",
    screens=".+thisn",
    blank=("undefined", "None"),
    prepare=_mark_practice,
)
