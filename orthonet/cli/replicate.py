"""``orthonet replicate``."""

from typing import Any

import click

import orthonet
from orthonet.analysis.replicate.settings import ReplicateSettings
from orthonet.cli import flags, output


@click.command("replicate", flags.Command, settings=ReplicateSettings)
def command(**given: Any) -> None:
    """Sibley and Kello's paper in one go, beside its published figures.

    It trains a model, tests it, makes the 600 nonwords and analyses ratings of them. The paper's
    ratings were never published, so these are simulated unless you give --ratings.

    \b
    Example:
      orthonet replicate --out replication
    """
    from orthonet.analysis.replicate.document import describe
    from orthonet.training.run import Interrupted

    try:
        result = output.tracking(orthonet.replicate, **given)
    except Interrupted as stop:
        output.note(f"{stop} Run the same command to go on.")
        raise SystemExit(130) from None
    output.show(describe(result), folder=given.get("out", ReplicateSettings.out))
