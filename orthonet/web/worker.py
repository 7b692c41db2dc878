"""One job in a process of its own, so that it can be stopped and never holds up the page.

It reads its order from standard input, and reports on standard output, a line of JSON at a time.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import orthonet
from orthonet.analysis.evaluate import document as accuracy
from orthonet.core import Note, OrthonetError, Progress, warning
from orthonet.core.document import Document, Plot, Section
from orthonet.core.errors import CannotApply
from orthonet.core.files import one_job
from orthonet.core.folders import Folder
from orthonet.core.notes import worded
from orthonet.core.record import started_by
from orthonet.exclusions import preview
from orthonet.measures import language
from orthonet.report import pictures
from orthonet.report.page import write_page
from orthonet.tables.writing import to_csv, to_records
from orthonet.web import forms
from orthonet.web.messages import message
from orthonet.web.study import RECORD
from orthonet.web.tools import TOOLS

# The page asks for news about this often, in seconds.
_SECONDS_BETWEEN = 0.2
# A model that misspells most of its own words says little about other strings.
_LEAST_USEFUL_ACCURACY = 0.5


@dataclass
class Outcome:
    """``gives`` names what other tools can take from it. ``flags`` complete its command."""

    table: pd.DataFrame
    notes: Sequence[str] = ()
    gives: dict[str, str] = field(default_factory=dict)
    flags: dict[str, object] = field(default_factory=dict)


def _table(table: pd.DataFrame, out: str) -> Outcome:
    return Outcome(table, table.attrs["notes"], {"stimuli": f"{out}/table.csv"})


def _reported(result: Any, out: str) -> Outcome:
    return Outcome(result.table, result.notes, {"stimuli": f"{out}/table.csv"})


def _score(given: dict[str, Any], out: str, progress: Progress) -> Outcome:
    others = {name: value for name, value in given.items() if name != "items"}
    table = orthonet.score(Path(given["items"]), **others, progress=progress)
    return Outcome(table, table.attrs["notes"])


def _trials(given: dict[str, Any], out: str, progress: Progress) -> Outcome:
    table = orthonet.make_trials(**given, out=out)
    gives = {"lists": f"{out}/table.csv"}
    if "simulate" in given:
        gives["data"] = f"{out}/simulated.csv"
    return Outcome(table, table.attrs["notes"], gives, {"out": "experiment"})


def _power(given: dict[str, Any], out: str, progress: Progress) -> Outcome:
    found = orthonet.power(**given, report=out, progress=progress)
    return Outcome(found.table, found.notes)


def _preview(given: dict[str, Any], out: str, progress: Progress) -> Outcome:
    found = orthonet.preview_ratings(**given)
    write_page(preview.describe(found), out, "preview")
    return Outcome(found.trials, found.notes, flags={"dry_run": True})


def _analyse(given: dict[str, Any], out: str, progress: Progress) -> Outcome:
    found = orthonet.analyse(**given, out=out, progress=progress)
    return Outcome(found.coefficients, (*found.warnings, *found.notes))


def _compare(given: dict[str, Any], out: str, progress: Progress) -> Outcome:
    found = orthonet.rate_compare(**given, out=out, progress=progress)
    return Outcome(found.item_table, found.notes)


def _train(given: dict[str, Any], out: str, progress: Progress) -> Outcome:
    def watch(step: int, loss: float) -> None:
        _send({"point": [step, loss]})

    path = f"{out}/model.safetensors"
    training = orthonet.train(**given, out=path, progress=progress, watch=watch)
    model = training.model
    found, curve = orthonet.evaluate(model, progress=progress), model.info["curve"]
    document: Document = accuracy.describe(found, {}, by_size=False)
    plot = Plot("learning_curve", partial(pictures.learning_curve, curve), "The learning curve.")
    write_page(replace(document, sections=[*document.sections, Section("", [plot])]), out, "model")
    notes = [*model.corpus.notes, *training.notes, model.note]
    exact = found.shares()["words"] or 0
    if exact < _LEAST_USEFUL_ACCURACY:
        cause = f"this model spells back only {exact:.1%} of words."
        notes.append(warning(cause, "Train for longer."))
    # Under the default name, the command's model would be taken up by every other command.
    flags: dict[str, object] = {"out": f"{Path(out).name}.safetensors"}
    return Outcome(pd.DataFrame(curve), notes, {"model": path}, flags)


_RUNS: dict[str, Callable[[dict[str, Any], str, Progress], Outcome]] = {
    "score": _score,
    "select": lambda given, out, bar: _reported(
        orthonet.select_words(**given, report=out, progress=bar), out
    ),
    "match": lambda given, out, bar: _reported(
        orthonet.match_words(**given, report=out, progress=bar), out
    ),
    "nonwords": lambda given, out, bar: _table(orthonet.make_nonwords(**given, progress=bar), out),
    "primes": lambda given, out, bar: _table(orthonet.make_primes(**given, progress=bar), out),
    "screen": lambda given, out, bar: _table(orthonet.screen_items(**given, progress=bar), out),
    "trials": _trials,
    "power": _power,
    "preview": _preview,
    "analyse": _analyse,
    "compare": _compare,
    "train": _train,
}


def run(tool: str, given: dict[str, Any], out: str) -> None:
    last = 0.0

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() > last + _SECONDS_BETWEEN or done == total:
            last = time.monotonic()
            _send({"progress": [stage, int(done), int(total)]})

    def attempt(given: dict[str, Any]) -> Outcome:
        # Inside a job no Python warning is issued, which leaves it to the page to show them.
        with one_job(), started_by(partial(forms.command, TOOLS[tool], given)):
            return _RUNS[tool](given, out, progress)

    try:
        outcome = attempt(given)
    except CannotApply as error:
        # The page gives its model to every tool, though many runs have no use for one.
        if error.option != "model" or "model" not in given:
            raise
        given = {name: value for name, value in given.items() if name != "model"}
        outcome = attempt(given)
    _keep(outcome, tool, given, Path(out))


def _keep(outcome: Outcome, tool: str, given: dict[str, Any], out: Path) -> None:
    """The record goes in last, since a result without one counts as unfinished."""
    table = outcome.table
    rows = [list(row.values()) for row in to_records(table)]
    tables = {
        "table.csv": to_csv(table),
        "table.json": json.dumps({"columns": list(map(str, table)), "rows": rows}),
    }
    notes = map(Note, dict.fromkeys(outcome.notes))
    record = {
        "values": given,
        "command": forms.command(TOOLS[tool], given, **outcome.flags),
        "notes": [message(note) | {"urgent": note.urgent} for note in notes],
        "gives": outcome.gives,
        "language": next(iter(language.stated(language.column_of(table))), None),
        "rows": len(table),
        "files": sorted([*tables, *(path.name for path in out.glob("[!.]*"))]),
    }
    Folder(out, "result").write(tables | {RECORD: json.dumps(record, indent=1)})


def _send(news: dict[str, Any]) -> None:
    print(json.dumps(news), flush=True)


def _end_with_the_server() -> None:
    while os.read(0, 1):
        pass
    os._exit(1)


def main() -> None:
    if line := sys.stdin.readline():
        # On Windows, a thread that waits on standard input blocks the loading of libraries.
        if sys.platform != "win32":
            threading.Thread(target=_end_with_the_server, daemon=True).start()
        with worded(forms.as_labels):
            try:
                run(**json.loads(line))
            except OrthonetError as error:
                _send({"error": message(error)})
        # Everything is on disk, and unloading the libraries would keep the page waiting.
        os._exit(0)


if __name__ == "__main__":
    main()
