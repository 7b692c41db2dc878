"""What orthonet's own experiment.html saves."""

import pandas as pd

from orthonet.responses.logs import cells_of
from orthonet.responses.program import Export, Program, Rows
from orthonet.responses.trials import FILLER, PRACTICE


def _mark_copies(export: Export, notes: list[str]) -> None:
    """An upload may be sent again, and a file saved half way may lie beside the whole one."""
    fields = ("runid", "phase", "blocknumber", "trialnumber")
    trials = pd.DataFrame({field: cells_of(export.table, field) for field in fields})
    is_copy = trials.duplicated() & (trials["runid"] != "")
    export.mark(is_copy.to_numpy(), "that were saved twice")


ORTHONET = Program(
    "orthonet's experiment",
    rank=-1,
    signature=("orthonettask", "phase", "item"),
    participant=("participant",),
    not_trials=(Rows("phase", "practice", PRACTICE), Rows("phase", "filler", FILLER)),
    flagged=(Rows("answeredwith", "touch", "with answers on a touch screen"),),
    prepare=_mark_copies,
)
