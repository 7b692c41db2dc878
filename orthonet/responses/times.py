"""Columns of response times, and the responses that they belong to."""

import re
from dataclasses import replace

import numpy as np

from orthonet.core import OrthonetError, named, say
from orthonet.responses import names
from orthonet.responses.program import Program
from orthonet.responses.request import no_column
from orthonet.responses.scales import holds_responses
from orthonet.responses.trimming import Trim
from orthonet.tables.keys import matching
from orthonet.tables.numbers import is_missing
from orthonet.tables.table import Table, each

_TIME_WORD = r"(response|reaction|resp)times?(ms|s$)?|latency(ms|s)?$|rt(ms|s)?$"
_RESPONSE_WORD = r"(key|button)?resp(onses?|key)?|keys?(press(ed)?)?|button(pressed)?|answer|rating"
_NO_RESPONSE = re.compile(r"timed?[ _-]?out|miss(ed|ing)?|no[ _-]?(resp(onse)?|answer|key)")
_TRANSFORMED = r".*(log|ln|inv|resid|cent|diff|effect).*|.*z(rt|score).*|.*rtz|z.*"


def is_time(table: Table, program: Program, column: int) -> bool:
    """Whether a heading says that its column holds times, as in rt, Target.RT or decisionRT."""
    by_key = re.fullmatch(f"{names.TIME}|{program.time}", table.keys[column])
    by_part = re.search(r"[\W_](?i:rt)(\W*ms\W*)?$|[a-z\d]RT$", table.header[column])
    return bool(table.keys[column] and (by_key or by_part))


def is_measured(table: Table, program: Program, column: int) -> bool:
    """Whether they are times as they were measured, and so above zero."""
    return is_time(table, program, column) and not re.fullmatch(_TRANSFORMED, table.keys[column])


def time_columns(table: Table, program: Program) -> list[int]:
    found = [it for it in range(len(table.header)) if is_time(table, program, it)]
    return [column for column in found if holds_responses(table[column], {})]


def responses_of(table: Table, time: int) -> list[int]:
    """The columns of the response that was timed: Target.RESP for Target.RT, response for rt."""
    name = table.keys[time]
    word = re.search(_TIME_WORD, name)
    if not word:
        return []
    start, end = re.escape(name[: word.start()]), re.escape(name[word.end() :])
    alone = f"|{start}" if re.fullmatch(f".*({_RESPONSE_WORD})", start) else ""
    return matching(table.keys, f"{start}({_RESPONSE_WORD}){end}{alone}")


def unanswered(table: Table, program: Program, time: int) -> np.ndarray:
    """The rows with no response, for which programs write the deadline or 0 as the time."""
    rows = np.zeros(len(table), dtype=bool)
    for column in matching(table.keys, "timed?out"):
        rows |= each(table[column], lambda cell: cell.lower() in ("1", "true"), bool)
    silent = [each(table[it], _is_silence, bool) for it in responses_of(table, time)]
    # A column that is empty throughout was not recorded, and says nothing.
    if (silent := [it for it in silent if not it.all()]) and not program.blank_is_space:
        rows |= np.all(silent, axis=0)
    return rows & ~each(table[time], is_missing, bool)


def _is_silence(cell: str) -> bool:
    return is_missing(cell) or bool(_NO_RESPONSE.fullmatch(cell.lower()))


def trimmed_by(
    table: Table, program: Program, answers: list[int], trim: Trim, notes: list[str]
) -> int | None:
    """The column that trials are trimmed by, or None for the rating itself."""
    name = trim.column
    found = table.lookup(name) if name else time_columns(table, program)
    if name and not found:
        raise no_column(table, name, "trim")
    if not name and (not found or set(found) & set(answers) or len(answers) > 1):
        notes.append(say("{trim} goes by the ratings themselves."))
        return None
    found = [it for it in found if answers[0] in responses_of(table, it)] or found
    # PsychoPy names a component's columns alike, as slider.response and slider.rt.
    component = table.header[answers[0]].partition(".")[0] + "."
    found = [it for it in found if table.header[it].startswith(component)] or found
    if any((table[it] != table[found[0]]).any() for it in found):
        raise OrthonetError(
            f"{table.name} has several columns of response times.",
            "Choose one",
            [named("trim", str(replace(trim, column=table.title(it)))) for it in found],
        )
    notes.append(say("{trim} goes by column {}.", table.title(found[0])))
    return found[0]
