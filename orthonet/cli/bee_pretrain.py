"""``orthonet bee pretrain``."""

from typing import Any

import click

import orthonet
from orthonet.bee.pretrain.settings import PretrainSettings
from orthonet.cli import flags, output


@click.command(
    "pretrain",
    flags.Command,
    settings=PretrainSettings,
    also=[flags.AS_JSON],
    defaults={"out": "orthonet-pretraining"},
)
def command(out: str, as_json: bool = False, **given: Any) -> None:
    """Test whether spelling helps a language model.

    It trains embeddings to spell the whole vocabulary and checks them with a fresh probe. Then it
    trains two masked language models, one from those embeddings and one from random ones.

    \b
    Example:
      orthonet bee pretrain --text books.txt --out pretraining
    """
    from orthonet.bee.pretrain.document import describe

    pretraining = output.tracking(orthonet.pretrain_embeddings, out=out, **given)
    output.show(describe(pretraining), as_json=as_json, folder=out)
