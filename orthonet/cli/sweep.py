"""``orthonet sweep``."""

from pathlib import Path
from typing import Any

import click

import orthonet
from orthonet.cli import flags, output
from orthonet.core import OrthonetError, counted
from orthonet.core.settings import Declared, Option
from orthonet.jobs.settings import PLURALS, PROBE_AXES, TRAINING_AXES, SweepSettings


def _as_list(axis: Declared) -> Declared:
    name, help = axis.name, axis.option.help
    help += f" Of {', '.join(map(str, axis.option.allowed))}." if axis.option.choices else ""
    shape = {"split": "N", "corpus": "NAME|FILE", "embeddings": "SOURCE"}.get(name, "LIST")
    option = Option(help, shape, many=name != "split", called=PLURALS.get(name))
    return Declared(name, str, None, option)


AXES = [_as_list(axis) for axis in TRAINING_AXES + PROBE_AXES if axis.kind is not bool]


@click.command("sweep", flags.Command, settings=SweepSettings, also=AXES)
@click.argument("file", metavar="[GRID.toml]", required=False)
def command(file: str | None = None, **given: Any) -> None:
    """Many trainings or probe splits, as one table and a plot.

    A LIST is values with commas, or a range such as 1-100. Every combination is a job. A TOML file
    takes the same names, and options override it. Running a sweep again does only what is missing.

    \b
    Examples:
      orthonet sweep --seeds 1-5 --hidden 250,500 --ratings ratings.csv
      orthonet sweep --splits 10 --filter none,lemma --scheduler tcp://head:8786
    """
    from orthonet.jobs.grid import read_grid

    given = (read_grid(file) if file else {}) | given
    table = output.tracking(orthonet.sweep, **given)
    output.print_table(table, None)
    failed = table["error"][table["error"] != ""]
    if len(failed) == len(table):
        raise OrthonetError(f"Every job failed. The first reason: {failed.iloc[0]}")
    if len(failed):
        output.note(f"{counted(len(failed), 'job')} failed. The column error says why.")
    results = Path(given.get("out", SweepSettings.out), "results.csv")
    output.note(f"Wrote {results}, summary.csv and summary.png.")
