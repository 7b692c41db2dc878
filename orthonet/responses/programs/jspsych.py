"""jsPsych's data, as CSV or JSON.

See docs/plugins/jspsych-html-keyboard-response.md and, for the key codes, jspsych.js in version 6
of https://github.com/jspsych/jsPsych
"""

from orthonet.responses.program import Program

JSPSYCH = Program(
    "jsPsych",
    rank=3,
    signature=("trialtype", "trialindex|timeelapsed|internalnodeid"),
    response="responses|buttonpressed|keypress",
    own=r"trial(type|index)|timeelapsed|internalnodeid|pluginversion|questionorder"
    r"|sliderstart|viewhistory|success|timeout|stimulus|question",
    shown=("stimulus", "question"),
    blank=("undefined",),
    blank_is_space=True,
    tasks="trialtype|question",
    key_codes="keypress",
)
