"""E-Prime: the tables that E-DataAid exports, and the .txt log of each session.

See "LOGGING: E-Prime Data Files [22753]" at https://support.pstnet.com and, for the log's frames,
R/extract.R in https://github.com/tjmahr/rprime
"""

import re

from orthonet.responses.logs import from_records, split, without_nulls
from orthonet.responses.program import PRACTICE_NAME, Export, Program, Rows
from orthonet.responses.trials import PRACTICE
from orthonet.tables.delimited import delimited
from orthonet.tables.keys import matching
from orthonet.tables.table import Table, each

_MARKER = re.compile(r"(?i)\*\*\* (header|logframe) (start|end) \*\*\*")
_MEASURED = re.compile(r"(?i).+\.(resp|rt|acc)")
_SENT = re.compile(r"(?i)(?<=.)\{enter\}$")
# E-DataAid writes Word[Trial] where several levels have a Word.
_LEVELS = r"session|block|trial|subtrial|loglevel\d+"
_LEVEL = f"({_LEVELS})?"
_OWN = (
    r"experiment(name|version)?|session((start)?(date|time).*)?|clock.*|datafilebasename|group"
    r"|displayrefreshrate|randomseed|runtime(version|capabilities).*|studioversion|versionpersist"
    rf"|procedure|running|{_LEVELS}|.+(?<!ex)(cycle|sample|device)"
    r"|.+((onset|offset|start|finish|action|rt)(time|delay)|duration(error)?)"
)


def _parse(lines: list[str], name: str, notes: list[str]) -> Table:
    markers = [line for line in lines[:200] if _MARKER.search(line)]
    if not markers:
        # The format "E-Prime text" has rows of types and levels above the headings.
        top = next((n for n, line in enumerate(lines[:20]) if "experimentname" in line.lower()), 0)
        return delimited("\n" * top + "\n".join(lines[top:]), name)
    separator = next((mark for mark in ",;|" if mark in "".join(markers)), "\t")
    # Each frame that is a row, by its line. Frames of a level wait for the one around them.
    rows: dict[int, dict[str, str]] = {}
    waiting: list[tuple[int, list[dict[str, str]]]] = []
    header: dict[str, str] = {}
    levels: list[str] = []
    frame: dict[str, str] | None = None
    level, start = 1, 0
    for at, padded in enumerate(lines, 1):
        line = separator.join(split(padded, separator)).strip(separator + " \t")
        field, _, value = (part.strip() for part in line.partition(":"))
        if not (marker := _MARKER.fullmatch(line)):
            if frame is None:
                level = int(value) if field.lower() == "level" and value.isdecimal() else level
            elif field.lower() == "levelname":
                levels.append(value)
            elif field:
                frame[field] = value
        elif marker[2].lower() == "start":
            frame, start = {}, at
            if marker[1].lower() == "header":
                header, levels, waiting = frame, [], []
        else:
            if frame is not None and frame is not header:
                inner: list[dict[str, str]] = []
                while waiting and waiting[-1][0] > level:
                    inner += waiting.pop()[1]
                title = levels[level - 1] if 0 < level <= len(levels) else f"LogLevel{level}"
                _hand_down({k: v for k, v in frame.items() if header.get(k) != v}, title, inner)
                if not inner or any(map(_MEASURED.fullmatch, frame)):
                    rows[start] = header | frame
                    inner.append(rows[start])
                waiting.append((level, inner))
            frame = None
    if frame is not None:
        notes.append(f"Left out the end of {name}, which breaks off in the frame at line {start}.")
    return from_records(name, rows)


def _hand_down(frame: dict[str, str], level: str, inner: list[dict[str, str]]) -> None:
    """Give a block's values to its trials. Its responses stay its own, or they would repeat."""
    for field, value in frame.items():
        if not _MEASURED.fullmatch(field):
            for row in inner:
                row[f"{field}[{level}]" if field in row else field] = value


def _clean(export: Export, notes: list[str]) -> None:
    """A typed response ends with the key that sent it."""
    table = without_nulls(export.table)
    for column in matching(table.keys, f".+resp{_LEVEL}"):
        table.cells[:, column] = each(table[column], lambda cell: _SENT.sub("", cell))
    export.table = table


EPRIME = Program(
    "E-Prime",
    rank=6,
    signature=(
        "subject",
        f"experimentname|versionpersist|datafilebasename|running{_LEVEL}",
        f".+(resp|rt|acc|value){_LEVEL}|procedure{_LEVEL}",
    ),
    participant=("subject",),
    response=f".+resp{_LEVEL}",
    time=f".+rt(?<!start)({_LEVELS})",
    own=f"({_OWN}){_LEVEL}",
    screens=f"procedure{_LEVEL}",
    not_trials=(Rows(f"(running|procedure){_LEVEL}", PRACTICE_NAME, PRACTICE),),
    log=(r"\*\*\* header start \*\*\*|expname\W+(subject|variable)\W.*\bvariable\b", _parse),
    prepare=_clean,
)
