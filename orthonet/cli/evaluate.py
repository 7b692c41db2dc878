"""``orthonet evaluate``."""

from typing import Any

import click

import orthonet
from orthonet.analysis.evaluate.settings import EvaluateSettings
from orthonet.cli import flags, output
from orthonet.core.settings import SEED


@click.command("evaluate", flags.Command, settings=EvaluateSettings, also=[flags.AS_JSON])
def command(model: str | None = None, as_json: bool = False, **given: Any) -> None:
    """How many words and nonwords a model reproduces exactly.

    \b
    Example:
      orthonet evaluate --model reference
    """
    from orthonet.analysis.evaluate.document import describe

    opened, seed = orthonet.load_model(model), given.get("seed", SEED)
    output.note(opened.note, *opened.corpus.notes, f"Nonwords drawn with seed {seed}.")
    output.show(describe(output.tracking(orthonet.evaluate, opened, **given)), as_json=as_json)
