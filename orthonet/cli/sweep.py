"""``orthonet sweep``."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from orthonet.cli import options, output
from orthonet.core.errors import OrthonetError
from orthonet.core.wording import counted


def _axes(**helps: str) -> Callable[..., Any]:
    return options.together(
        *(
            click.option(f"--{name.replace('_', '-')}", metavar="LIST", multiple=True, help=text)
            for name, text in helps.items()
        )
    )


@click.command("sweep")
@click.argument("file", metavar="[GRID.toml]", required=False)
@_axes(
    seeds="Such as 1-100 or 1,2,3.",
    corpus="Repeat it for several corpora.",
    **dict.fromkeys(("recipe", "encoder", "hidden", "bridge", "steps", "members"), "As in train."),
    **dict.fromkeys(("encoder_lr", "decoder_lr", "noise"), "As in train."),
    embeddings="As in train and bee probe. Repeat it for several.",
    **dict.fromkeys(("filter", "probe", "train_size", "test_size"), "As in bee probe."),
)
@click.option("--splits", metavar="N", help="Run this many splits of the probe, not trainings.")
@click.option("--ratings", metavar="FILE", multiple=True, help="Score each model against these.")
@options.ratings
@click.option("--keep-models", is_flag=True, help="Store each model in the folder.")
@click.option("--workers", type=int, metavar="N", help="Jobs at once. Default: one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Use a running Dask cluster.")
@options.device
@options.out("A folder for the jobs, the tables and the plot.  [default: sweep]", folder=True)
def command(file: str | None, **values: Any) -> None:
    """Many trainings or probe splits, as one table and a plot.

    A LIST has commas between its values, and every combination is a job. A TOML file takes the
    same names, and options override it. Running a sweep again does only what is missing.

    \b
    Examples:
      orthonet sweep --seeds 1-5 --hidden 250,500 --ratings ratings.csv
      orthonet sweep --splits 10 --filter none,lemma --scheduler tcp://head:8786
    """
    from orthonet.jobs.grid import read_grid
    from orthonet.jobs.sweep import sweep

    settings: dict[str, Any] = (
        {"out": "sweep"} | (read_grid(file) if file else {}) | options.typed(values)
    )
    with output.progress_bar() as progress:
        settings["progress"] = progress
        table = sweep(**settings)
    output.note(*table.attrs["notes"])
    output.print_table(table, None)
    failed = table["error"][table["error"] != ""]
    if len(failed) == len(table):
        raise OrthonetError(f"Every job failed. The first reason: {failed.iloc[0]}")
    if len(failed):
        output.note(f"{counted(len(failed), 'job')} failed. The column error says why.")
    output.note(f"Wrote {Path(settings['out'], 'results.csv')}, summary.csv and summary.png.")
