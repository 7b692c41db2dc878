"""DMDX's .azk files.

See http://psy1.psych.arizona.edu/~jforster/dmdx/help/dmdxhfileformatnotes.htm
"""

import re
from collections import Counter

from orthonet.core import OrthonetError, counted, examples
from orthonet.responses.logs import cells_of, from_records, short_names, with_participants
from orthonet.responses.program import Export, Program, Rows
from orthonet.tables.table import Table, each

# A spreadsheet may have put its own separator in the place of any comma or run of spaces.
_GAP = r'[\s",;|]+'
_SUBJECT = re.compile(rf"(?i)subject (\d+){_GAP}(\d.*?)(?:{_GAP}ID\b(?:{_GAP}(.*))?)?")
_TRIAL = re.compile(
    rf"(?i)(\d+){_GAP}([-+]?)(\d+(?:\.\d*|,\d\d(?![\d.]))?)(?:{_GAP}(\d[\d.,]*))?"
    rf"({_GAP}\*+ ?aborted ?\*+)?"
)
_OTHER = re.compile(rf"(?i)!.*|\**|subjects incorporated.*|data file started.*|item{_GAP}rt\b.*")


def _parse(lines: list[str], name: str, notes: list[str]) -> Table:
    trials: dict[int, dict[str, str]] = {}
    runs: list[dict[str, str]] = []
    for at, padded in enumerate(lines, 1):
        line = padded.strip(' \t",;|\x1a')
        if start := _SUBJECT.fullmatch(line):
            runs.append({"Subject": start[1], "ID": start[3] or "", "DMDX run": f"line {at}"})
        elif runs and (trial := _TRIAL.fullmatch(line)):
            trials[at] = runs[-1] | {
                "Item": trial[1],
                "RT": trial[3].replace(",", "."),
                "correct": "0" if trial[2] == "-" else "1",
                "COT": trial[4] or "",
                "aborted": "1" if trial[5] else "",
            }
        elif not _OTHER.fullmatch(line):
            raise OrthonetError(
                f"{name}, line {at}, is not a line of DMDX's .azk format: {line[:60]!r}.",
                "If it is a remark, put ! before it. A .zil file must first be made a table.",
            )
    with_trials = {trial["DMDX run"] for trial in trials.values()}
    if empty := [run["Subject"] for run in runs if run["DMDX run"] not in with_trials]:
        notes.append(f"In {name}, there are no trials for subject {examples(empty)}.")
    for limit in sorted(_deadlines(list(trials.values()))):
        late = [row for row in trials.values() if row["RT"] and float(row["RT"]) == limit]
        notes.append(
            f"In {name}, {limit:g} ms was taken for the timeout: no response time for "
            f"{counted(len(late), 'trial')}."
        )
        for record in late:
            record["RT"] = ""
    return from_records(name, trials)


def _deadlines(trials: list[dict[str, str]]) -> set[float]:
    """No response is written as an error at the timeout, which the file does not state."""
    times = [float(trial["RT"]) for trial in trials]
    errors = Counter(float(trial["RT"]) for trial in trials if trial["correct"] == "0")
    longest = max(times, default=0)
    # Among times with two decimals, one error in 10,000 falls on a round hundred by chance.
    fine = 2 * sum(not time.is_integer() for time in times) > len(times)
    return {
        time
        for time, count in errors.items()
        if (time == longest and time.is_integer() and (count > 1 or time % 50 == 0))
        or (fine and time % 100 == 0 and (count > 1 or time % 500 == 0))
    }


def _name_participants(export: Export, notes: list[str]) -> None:
    """Subjects are counted from 1 in each file, and merging files can repeat a number."""
    table = export.table
    runs = table.files + " " + cells_of(table, "dmdxrun")
    numbers = cells_of(table, "subject")
    stems = each(table.files, short_names(table).get)
    candidates = (numbers, stems + " " + numbers, runs)
    labels = next(labels for labels in candidates if len(set(labels)) == len(set(runs)))
    export.table = with_participants(table, runs, labels, notes, "id")


DMDX = Program(
    "DMDX",
    signature=("dmdxrun",),
    participant=("participant",),
    own="subject|id|dmdxrun|correct|cot|aborted",
    not_trials=(Rows("aborted", "1", "that DMDX marked as aborted"),),
    numbered=True,
    suffixes=(".azk",),
    log=(rf"subjects incorporated to date|subject \d+{_GAP}\d.*refresh \d", _parse),
    prepare=_name_participants,
)
