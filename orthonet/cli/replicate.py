"""``orthonet replicate``."""

from pathlib import Path
from typing import Any

import click

from orthonet.cli import options, output
from orthonet.core import defaults


@click.command("replicate")
@click.option("--model", metavar="FILE", help="Use this model, and train none.")
@click.option("--recipe", type=click.Choice(defaults.RECIPES), help="As in train.  [default: fast]")
@click.option("--ratings", metavar="FILE", multiple=True, help="Use these, and simulate none.")
@options.ratings
@options.seed
@options.device
@options.out("A folder for the model and report.html.  [default: replication]", folder=True)
def command(out: str | None, **values: Any) -> None:
    """Sibley and Kello's paper in one go, beside its published figures.

    It trains a model, tests it, makes the 600 nonwords and analyses ratings of them. The paper's
    ratings were never published, so these are simulated unless you give --ratings.

    \b
    Example:
      orthonet replicate --out replication
    """
    from orthonet.analysis.replicate.run import replicate

    out = out or "replication"
    with output.progress_bar() as progress:
        result = replicate(out=out, progress=progress, **options.typed(values))
    output.note(*result.notes)
    for figure, paper, ours in [result.figures.columns, *result.figures.to_numpy()]:
        click.echo(f"{figure:50}{paper:>17}{ours:>19}")
    output.note(f"Wrote {Path(out, 'report.html')}, with its figures and tables beside it.")
