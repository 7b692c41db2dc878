"""The results of PCIbex and Ibex, as downloaded or as a table with the same columns.

See docs/manual.md and js_includes/Question.js in https://github.com/addrummond/ibex, and
src/elements in https://github.com/PennController/penncontroller
"""

import re
from urllib.parse import unquote

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, counted, examples
from orthonet.responses.logs import (
    cells_of,
    from_records,
    split,
    with_columns,
    with_raters,
    without_nulls,
)
from orthonet.responses.program import Program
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
            if len(cells) < 7 or any(it not in layout for it in range(1, len(layout) + 1)):
                raise OrthonetError(
                    f"{name}, line {at}, is not a row of Ibex's results: {line[:60]!r}.",
                    "Delete the line, or download the results again.",
                )
            if any(cells[len(layout) :]):
                spilt.append(at)
            record = records[at] = {}
            for column, cell in enumerate(cells[: len(layout)], 1):
                # A lab may log a name twice, or one of Ibex's own.
                field = layout[column] + f" {column}" * (layout[column] in record)
                record[field] = unquote(cell).strip()
    if spilt:
        notes.append(
            f"Warning: {counted(len(spilt), 'row')} of {name} (line {examples(map(str, spilt))}) "
            "had more cells than the comments name. If a logged value has a comma, the columns "
            "after it are shifted."
        )
    return from_records(name, records)


def _trials(table: Table, notes: list[str]) -> Table:
    """From a row for each event to a row for each answer, with what its trial showed."""
    runs = cells_of(table, _RECEIVED) + " " + cells_of(table, _HASH)
    everyone = distinct(runs)
    taken = cells_of(table, "timetakentoanswer")
    table = with_raters(without_nulls(table), runs, runs, notes)
    kind, element, parameter, value = (
        cells_of(table, it) for it in ("pennelementtype", "pennelementname", "parameter", "value")
    )
    event = each(kind + " " + parameter, str.lower)
    begins = (event == "penncontroller _trial_") & (each(value, str.lower) == "start")
    number = runs + " " + cells_of(table, _NUMBER)
    trial = np.cumsum(begins | (number != np.roll(number, 1)))

    def shared(cells: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """In every row, the last cell that the marked rows of its trial have."""
        last = dict(zip(trial[rows], cells[rows], strict=True))
        return np.array([last.get(it, "") for it in trial], dtype=object)

    classic = taken != ""
    answers = classic | each(event, _ANSWERS.fullmatch, bool)
    # Inside PennController, a classic controller's first two columns are Parameter and Value.
    wrapped = each(event, lambda it: it.startswith("controller-"), bool)
    shown = np.where(wrapped & ~classic & (value == ""), parameter, "")
    shown = np.where(shown == "", cells_of(table, "sentenceorsentencemd5"), shown)
    clock = cells_of(table, "eventtime")
    printed = each(event, lambda it: it.endswith((" print", " play")), bool)
    since_start = _since(shared(clock, begins), clock)
    # A question that timed out has the timeout for its time.
    taken = np.where(cells_of(table, "answer|value") == "", "", taken)
    variables = event == "var final"
    more = {it: shared(value, variables & (element == it)) for it in distinct(element[variables])}
    has_rt = "rt" in {*table.keys, *map(key, more)}
    more |= {
        "sentence": shared(shown, shown != ""),
        "question": np.where(wrapped & classic, parameter, cells_of(table, "questionnullifnone")),
        "correct": cells_of(table, "whetherornotanswerwascorrect.*"),
        "time since start": since_start * has_rt,
        "time since print": _since(_last_before(clock, printed, trial), clock),
        "RT": np.where(classic, taken, since_start) * (not has_rt),
    }
    more = {name: it for name, it in more.items() if any(it[answers]) and not table.lookup(name)}
    if "RT" in more and not has_rt and (answers & ~classic).any():
        notes.append("The column RT is the time from the start of a trial to its response.")
    table = with_columns(table, more)
    if not answers.any():
        return table
    kinds = np.where(kind == "", cells_of(table, "controllername"), kind)[~answers]
    what = f"from events other than responses: {examples(distinct(kinds))}"
    again = pd.DataFrame({"trial": trial, "element": element, "answer": answers}).duplicated(
        keep="last"
    )
    table = table.without(~answers, what, notes)
    changed = (again.to_numpy() & ~classic)[answers]
    if silent := sorted(set(everyone) - set(runs[answers])):
        notes.append(f"Found no responses in {counted(len(silent), 'run')}: {examples(silent)}.")
    return table.without(changed, "with a choice that was then changed", notes)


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
            max((it for it in times.get(each_trial, ()) if it <= time), default="")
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
    shown=("sentence", "question"),
    blank=("undefined",),
    flag=(("label|type", ".*prac.*", "that seem to be practice"),),
    tasks="pennelementname|(inner)?elementnumber",
    log=(r"#\s*((col\. )?1[.:] (results reception time|time results were)|\.\.\.first 7)", _parse),
    prepare=_trials,
)
