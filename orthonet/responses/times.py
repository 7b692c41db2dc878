"""Columns of response times, and the keys or buttons that they belong to."""

import re

from orthonet.responses import names
from orthonet.responses.program import Program
from orthonet.responses.scales import holds_responses
from orthonet.tables.keys import matching
from orthonet.tables.table import Table

_MEASURE_WORD = (
    r"(response|reaction|resp)times?(ms|s$)?|latency(ms|s)?$|rt(ms|s)?$|corr(ect)?$|acc(uracy)?$"
)
_REPLY_WORD = r"(key|button)?resp(onses?|key)?|keys?(press(ed)?)?|button(pressed)?|answer|rating"
_TRANSFORMED = (
    r"(mean|item)?(log(10|2)?|ln|z|inv(erse)?|resid(ual)?|cent(e?red)?)(mean)?"
    r"(rt|latency|re\w+time).*|.*(rt|time|latency)(z|log|ln|resid\w*|diff\w*|effect|cent\w*)"
    r"|.*(log|z|resid|diff)rt"
)


def is_time(table: Table, program: Program, column: int) -> bool:
    """Whether a heading says that its column holds times, as in rt, Target.RT or decisionRT."""
    by_key = re.fullmatch(f"{names.TIME}|{program.time}", table.keys[column])
    by_ending = re.search(r"[\W_](?i:rt)(\W*ms\W*)?$|[a-z\d]RT$", table.header[column])
    return bool(table.keys[column] and (by_key or by_ending))


def is_measured(table: Table, program: Program, column: int) -> bool:
    """Whether they are times as they were measured, and so above zero."""
    return is_time(table, program, column) and not re.fullmatch(_TRANSFORMED, table.keys[column])


def time_columns(table: Table, program: Program) -> list[int]:
    headed = [column for column in table.positions if is_time(table, program, column)]
    return [column for column in headed if holds_responses(table[column], {})]


def reply_columns(table: Table, column: int) -> list[int]:
    """The keys behind a time or an accuracy: Target.RESP for Target.RT, response for correct."""
    heading = table.keys[column]
    word = re.search(_MEASURE_WORD, heading)
    if not word:
        return []
    before, after = re.escape(heading[: word.start()]), re.escape(heading[word.end() :])
    pattern = f"{before}({_REPLY_WORD}){after}"
    if re.fullmatch(f".*({_REPLY_WORD})", before):
        pattern += f"|{before}"  # key_resp, beside key_resp_rt
    return matching(table.keys, pattern)
