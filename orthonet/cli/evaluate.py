"""``orthonet evaluate``."""

from typing import Any

import click

import orthonet
from orthonet.analysis.evaluate.settings import EvaluateSettings
from orthonet.cli import flags, output


@click.command("evaluate", flags.Command, settings=EvaluateSettings, also=[flags.AS_JSON])
def command(model: str | None = None, as_json: bool = False, **given: Any) -> None:
    """How many words and nonwords a model reproduces exactly.

    \b
    Example:
      orthonet evaluate --model reference
    """
    from orthonet.analysis.evaluate.document import describe
    from orthonet.lexicon.pairs import translates

    opened = orthonet.load_model(model)
    settings = EvaluateSettings(**given)
    output.note(opened.note, *opened.corpus.notes)
    if not translates(opened.corpus):
        output.note(f"Nonwords drawn with seed {settings.seed}.")
    accuracy = output.tracking(orthonet.evaluate, opened, **given)
    output.show(describe(accuracy, {"model_hash": opened.hash}), as_json=as_json)
