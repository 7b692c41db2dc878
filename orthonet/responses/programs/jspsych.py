"""jsPsych's data, as CSV or JSON.

See docs/plugins/jspsych-html-keyboard-response.md and, for the key codes, jspsych.js in version 6
of https://github.com/jspsych/jsPsych
"""

import re

from orthonet.responses.program import Export, Program
from orthonet.tables.keys import matching
from orthonet.tables.table import each

_KEY_NAMES = {
    -1: "", 13: "enter", 32: "", 37: "leftarrow", 38: "uparrow", 39: "rightarrow",
    40: "downarrow", 188: "comma", 190: "period", 191: "slash",
}  # fmt: skip
_DIGITS_AND_LETTERS, _KEYPAD = range(48, 91), range(96, 106)


def _name_keys(export: Export, notes: list[str]) -> None:
    """Version 6 writes JavaScript's key codes."""
    table = export.table
    for column in matching(table.keys, "keypress"):
        table.cells[:, column] = each(table[column], _key_of)


def _key_of(cell: str) -> str:
    if not re.fullmatch(r"-?\d{1,3}(\.0)?", cell):
        return cell
    code = int(float(cell))
    if code in _DIGITS_AND_LETTERS:
        return chr(code).lower()
    if code in _KEYPAD:
        return str(_KEYPAD.index(code))
    return _KEY_NAMES.get(code, cell if code < 32 else f"key{code}")


JSPSYCH = Program(
    "jsPsych",
    rank=3,
    signature=("trialtype", "trialindex|timeelapsed|internalnodeid"),
    response="responses|buttonpressed|keypress",
    own=r"trial(type|index)|timeelapsed|internalnodeid|pluginversion|questionorder"
    r"|sliderstart|viewhistory|success|timeout|stimulus|question",
    shown="stimulus|question",
    tasks="trialtype|question",
    screens="stimulus",
    blank=("undefined",),
    blank_is_space=True,
    prepare=_name_keys,
)
