"""``orthonet bee probe``."""

from typing import Any

import click

import orthonet
from orthonet.bee.probe.settings import ProbeSettings
from orthonet.cli import flags, output

CHECKPOINT = "orthonet-bee.checkpoint"


@click.command("probe", flags.Command, settings=ProbeSettings, also=[flags.AS_JSON])
def command(out: str | None = None, as_json: bool = False, **given: Any) -> None:
    """Spell unseen tokens from their embeddings.

    A probe learns to spell some tokens from their vectors and is tested on others. If a run is
    interrupted, the same command takes up its finished splits.

    \b
    Example:
      orthonet bee probe --embeddings FacebookAI/roberta-base --splits 3
      orthonet bee probe --embeddings glove.txt --filter none --filter lemma --out report
    """
    from orthonet.bee.probe.document import describe

    try:
        probing = output.tracking(
            orthonet.probe_embeddings, out=out, checkpoint=CHECKPOINT, **given
        )
    except KeyboardInterrupt:
        kept = out or CHECKPOINT
        output.note(f"\nAny finished splits are in {kept}. Run the same command to go on.")
        raise
    output.show(describe(probing), as_json=as_json, folder=out)
