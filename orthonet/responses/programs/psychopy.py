"""PsychoPy's and Pavlovia's data files.

See docs/source/general/dataOutputs.rst in https://github.com/psychopy/psychopy
"""

from orthonet.responses.program import Program

PSYCHOPY = Program(
    "PsychoPy",
    rank=2,
    signature=("psychopyversion|expname|.+this(trial|rep)?n",),
    response=r"(?!correct).+(response|keys|rating)",
    time=r".+rt(?<!start)",
    own=r".*(started|stopped|this(trial|rep)?n|thisindex|ran|order|duration|history)"
    r"|thisrowt|exp(name|start)|psychopyversion|framerate|os",
    blank=("undefined", "None"),
)
