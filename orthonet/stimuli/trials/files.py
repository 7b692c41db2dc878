"""Each list as the files that PsychoPy and jsPsych load."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from orthonet.core import examples
from orthonet.core.folders import Folder
from orthonet.core.wording import in_words
from orthonet.tables.writing import to_csv, to_records

PAGE = "experiment.html"


def reserve_lists(folder: Path) -> None:
    """Refuse early what every run would fail on. The other names are known only at the end."""
    Folder(folder, "lists", lambda _: ()).reserve(["list1.csv", PAGE])


def write_lists(
    table: pd.DataFrame, folder: Path, others: Mapping[str, str], notes: list[str]
) -> None:
    files = dict(others)
    for number, trials in table.groupby("list_number"):
        name, records = f"list{number}", json.dumps(to_records(trials), indent=1)
        files[f"{name}.csv"], files[f"{name}.json"] = to_csv(trials), f"{records}\n"
        files[f"{name}.js"] = _script(name, records)
    Folder(folder, "lists", lambda _: ()).write(files)
    last = table["list_number"].max()
    notes.append(f"Wrote each list to {folder}: .csv for PsychoPy, and .js and .json for jsPsych.")
    notes.append(f"Wrote {in_words(list(others))} there too. The page runs in a browser, offline.")
    if unfit := [
        name for name in table.columns if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII)
    ]:
        notes.append(
            "PsychoPy loads only headings made of letters, digits and _, with no digit first. "
            f"For it, rename your columns {examples(unfit)}."
        )
    found = (re.fullmatch(r"list(\d+)\.(csv|js|json)", path.name) for path in folder.iterdir())
    if stale := sorted(name[0] for name in found if name and int(name[1]) > last):
        notes.append(f"These are not of this run, and were left alone: {examples(stale)}.")


def _script(name: str, records: str) -> str:
    return f"var {name} = {records};\n"
