"""Each list as the files that PsychoPy and jsPsych load."""

import json
import re
from pathlib import Path

import pandas as pd

from orthonet.core import check_writable, examples, write_atomically
from orthonet.tables.writing import write_table


def write_lists(table: pd.DataFrame, folder: Path, notes: list[str]) -> None:
    check_writable(folder, folder=True)
    for number, trials in table.groupby("list_number"):
        write_table(trials, folder / f"list{number}.csv")
        text = trials.to_json(orient="records", double_precision=15, date_format="iso")
        records = json.dumps(json.loads(text), indent=1)
        write_atomically(folder / f"list{number}.json", f"{records}\n")
        write_atomically(folder / f"list{number}.js", f"var list{number} = {records};\n")
    last = table["list_number"].max()
    notes.append(f"Wrote each list to {folder}: .csv for PsychoPy, and .js and .json for jsPsych.")
    if unfit := [
        name for name in table.columns if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII)
    ]:
        notes.append(
            "PsychoPy loads only headings made of letters, digits and _, with no digit first. "
            f"For it, rename your columns {examples(unfit)}."
        )
    found = (re.fullmatch(r"list(\d+)\.(csv|js|json)", path.name) for path in folder.iterdir())
    if stale := sorted(name[0] for name in found if name and int(name[1]) > last):
        notes.append(f"These are from an earlier run, so delete them: {examples(stale)}.")
