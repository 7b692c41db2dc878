"""lab.js's data, as CSV or JSON.

See "docs/reference/data format.rst" and packages/library/src/data.js in
https://github.com/FelixHenninger/lab.js
"""

import numpy as np
import pandas as pd

from orthonet.responses.logs import cells_of, short_names, with_columns, with_participants
from orthonet.responses.program import Export, Program
from orthonet.tables.table import each

_UNANSWERED = ("timeout", "skip", "abort", "complet")


def _prepare(export: Export, notes: list[str]) -> None:
    table = export.table
    # Where files were joined, each run starts with the one row that describes the browser.
    starts = pd.Series(cells_of(table, "meta") != "").groupby(table.files)
    count = starts.cumsum().clip(lower=1).astype(str).to_numpy(dtype=object)
    joined = (starts.transform("sum").between(2, starts.transform("size") / 2)).to_numpy()
    stems = each(table.files, short_names(table).get)
    labels = np.where(joined, stems + " " + count, "")
    table = with_participants(table, table.files + labels, labels, notes)
    if "duration" in table.keys:
        # Fixations, loops and screens that timed out have a duration too.
        ended = each(cells_of(table, "endedon"), str.lower)
        unanswered = each(ended, lambda cause: cause.startswith(_UNANSWERED), bool)
        times = np.where(unanswered, "", cells_of(table, "duration"))
        table = with_columns(table, {"duration": times})
    # A study may send its rows one by one, and then all of them again.
    fields = ("participant", "senderid", "timestamp", "timecommit")
    sent = pd.DataFrame({field: cells_of(table, field) for field in fields})
    again = (sent.duplicated() & (sent != "").all(axis=1)).to_numpy()
    export.table = table
    export.mark(again, "that lab.js sent twice")


LABJS = Program(
    "lab.js",
    signature=("sender", "sendertype|senderid|endedon"),
    participant=("participant", "openlabid"),
    time="duration",
    own=r"sender(type|id)?|timestamp|meta|url|endedon|correctresponse|responseaction"
    r"|time(run|render|show|end|commit|switch)",
    tasks="sender",
    prepare=_prepare,
)
