"""The results of PCIbex and Ibex, as downloaded or as a table with the same columns.

See docs/manual.md and js_includes/Question.js in https://github.com/addrummond/ibex, and
src/elements in https://github.com/PennController/penncontroller
"""

import re
from urllib.parse import unquote

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, counted, examples, warning
from orthonet.responses.logs import (
    cells_of,
    from_records,
    split,
    with_new_columns,
    with_participants,
    without_nulls,
)
from orthonet.responses.program import PRACTICE_NAME, Export, Program, Rows
from orthonet.responses.trials import PRACTICE
from orthonet.tables.keys import key
from orthonet.tables.table import Table, distinct, each

_RECEIVED = "resultsreceptiontime|timeresultswerereceived"
_HASH = "md5hashofparticipants?ipaddress"
_NUMBER = "ordernumberofitem|itemnumber"
_FIRST_SEVEN = (
    "Time results were received", "MD5 hash of participant's IP address", "Controller name",
    "Item number", "Element number", "Type", "Group",
)  # fmt: skip
_NAME = re.compile(r"(?i)#\s*(?:col\. )?(\d+)[.:] (.*?)\.?")
_ANSWERS = re.compile(
    "scale choice|key (pressed)?key|selector selection|dropdown selected|textinput final"
)


def _parse(lines: list[str], name: str, notes: list[str]) -> Table:
    """A comment names all the columns anew, or some, or those of each line of a cycle."""
    layouts: list[dict[int, str]] = [{}]
    records: dict[int, dict[str, str]] = {}
    turn, spilt = 0, []
    for at, line in enumerate(lines, 1):
        bare = line.strip(' \t",;|')
        if bare.startswith("#"):
            if found := _NAME.fullmatch(bare):
                layouts[-1][int(found[1])] = found[2]
            elif re.match(r"(?i)# (columns below|line 1:)", bare):
                layouts, turn = [{}], 0
            elif re.match(r"(?i)# line \d+:", bare):
                layouts.append({})
            elif re.match(r"(?i)# \.\.\.first 7", bare):
                more = re.findall(r"\[\d+\] (.*?)\.?(?: -- |$)", bare)
                layouts = [dict(enumerate([*_FIRST_SEVEN, *more], 1))]
        elif bare:
            separator = re.match(r'"?\d+(?:\.[\dE+]+)?"?([,;\t|])', line)
            layout, turn = layouts[turn % len(layouts)], turn + 1
            cells = split(line, separator[1]) if separator else []
            if len(cells) < len(_FIRST_SEVEN) or set(layout) != set(range(1, len(layout) + 1)):
                raise OrthonetError(
                    f"{name}, line {at}, is not a row of Ibex's results: {line[:60]!r}.",
                    "Delete the line, or download the results again.",
                )
            if any(cells[len(layout) :]):
                spilt.append(at)
            record = records[at] = {}
            for column, cell in enumerate(cells[: len(layout)], 1):
                # A lab may log a name twice, or one of Ibex's own.
                field = f"{layout[column]} {column}" if layout[column] in record else layout[column]
                record[field] = unquote(cell).strip()
    if spilt:
        rows = f"{counted(len(spilt), 'row')} of {name} (line {examples(map(str, spilt))})"
        remedy = "If a logged value has a comma, the columns after it are shifted."
        notes.append(warning(f"{rows} had more cells than the comments name.", remedy))
    return from_records(name, records)


def _prepare(export: Export, notes: list[str]) -> None:
    """Of the events, the answers are the trials. Each gets what its trial showed."""
    runs = cells_of(export.table, _RECEIVED) + " " + cells_of(export.table, _HASH)
    is_classic = cells_of(export.table, "timetakentoanswer") != ""
    table = with_participants(without_nulls(export.table), runs, runs, notes)
    event = each(cells_of(table, "pennelementtype") + " " + cells_of(table, "parameter"), str.lower)
    is_answer = is_classic | each(event, _ANSWERS.fullmatch, bool)
    values = cells_of(table, "value")
    is_start = (event == "penncontroller _trial_") & (each(values, str.lower) == "start")
    number = runs + " " + cells_of(table, _NUMBER)
    trial = np.cumsum(is_start | (number != np.roll(number, 1)))
    element = cells_of(table, "pennelementname")

    columns = {
        name: _of_trial(values, (event == "var final") & (element == name), trial)
        for name in distinct(element[event == "var final"])
    }
    columns |= _shown(table, event, is_classic, trial)
    clock = cells_of(table, "eventtime")
    is_shown = each(event, lambda name: name.endswith((" print", " play")), bool)
    columns["time since print"] = _since(_last_before(clock, is_shown, trial), clock)
    since_start = _since(_of_trial(clock, is_start, trial), clock)
    if "rt" in {*table.keys, *map(key, columns)}:
        columns["time since start"] = since_start
    else:
        # A classic question that timed out has the timeout for its time.
        is_answered = cells_of(table, "answer|value") != ""
        time_taken = np.where(is_answered, cells_of(table, "timetakentoanswer"), "")
        columns["RT"] = np.where(is_classic, time_taken, since_start)
        if since_start[is_answer & ~is_classic].any():
            notes.append("The column RT is the time from the start of a trial to its response.")
    new = {name: cells for name, cells in columns.items() if cells[is_answer].any()}
    export.table = with_new_columns(table, new)
    if not is_answer.any():
        return
    choices = pd.DataFrame({"trial": trial, "element": element, "answer": is_answer})
    export.mark(~is_answer, "from events other than responses")
    export.mark(
        choices.duplicated(keep="last").to_numpy() & ~is_classic,
        "with a choice that was then changed",
    )
    if silent := sorted(set(runs) - set(runs[is_answer])):
        notes.append(f"Found no responses in {counted(len(silent), 'run')}: {examples(silent)}.")


def _shown(
    table: Table, event: np.ndarray, is_classic: np.ndarray, trial: np.ndarray
) -> dict[str, np.ndarray]:
    """The sentence, question and accuracy of a classic controller."""
    # Inside PennController, a classic controller's first two columns are Parameter and Value.
    is_wrapped = each(event, lambda name: name.startswith("controller-"), bool)
    parameter = cells_of(table, "parameter")
    shows_sentence = is_wrapped & ~is_classic & (cells_of(table, "value") == "")
    sentence = np.where(shows_sentence, parameter, cells_of(table, "sentenceorsentencemd5"))
    return {
        "sentence": _of_trial(sentence, sentence != "", trial),
        "question": np.where(
            is_wrapped & is_classic, parameter, cells_of(table, "questionnullifnone")
        ),
        "correct": cells_of(table, "whetherornotanswerwascorrect.*"),
    }


def _of_trial(cells: np.ndarray, marked: np.ndarray, trial: np.ndarray) -> np.ndarray:
    """In every row, the last cell that the marked rows of its trial have."""
    last = dict(zip(trial[marked], cells[marked], strict=True))
    return np.array([last.get(number, "") for number in trial], dtype=object)


def _since(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Nothing for a time of "Never", or for one that a spreadsheet has rounded to 1.74E+12."""
    return np.array(
        [
            str(int(end) - int(start)) if start.isdecimal() and end.isdecimal() else ""
            for start, end in zip(starts, ends, strict=True)
        ],
        dtype=object,
    )


def _last_before(clock: np.ndarray, marked: np.ndarray, trial: np.ndarray) -> np.ndarray:
    """For each event, the time of its trial's latest marked event up to then."""
    times: dict[int, list[str]] = {}
    for each_trial, time in zip(trial[marked], clock[marked], strict=True):
        times.setdefault(each_trial, []).append(time)
    return np.array(
        [
            max((shown for shown in times.get(each_trial, ()) if shown <= time), default="")
            for each_trial, time in zip(trial, clock, strict=True)
        ],
        dtype=object,
    )


IBEX = Program(
    "PCIbex or Ibex",
    signature=(_RECEIVED, _HASH),
    participant=("participant",),
    response="value|answer",
    own=rf"{_RECEIVED}|{_HASH}|{_NUMBER}|controllername|(inner)?elementnumber|label|type"
    r"|(latinsquare)?group|pennelement(type|name)|parameter|eventtime|comments|timesince.+"
    r"|sentence(orsentencemd5)?|question(nullifnone)?|whetherornot.+|timetakentoanswer",
    shown="sentence|question",
    blank=("undefined",),
    not_trials=(Rows("label|type", PRACTICE_NAME, PRACTICE),),
    tasks="pennelementname|(inner)?elementnumber",
    log=(r"#\s*((col\. )?1[.:] (results reception time|time results were)|\.\.\.first 7)", _parse),
    prepare=_prepare,
)
