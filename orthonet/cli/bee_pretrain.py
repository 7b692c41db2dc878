"""``orthonet bee pretrain``."""

from pathlib import Path
from typing import Any

import click

from orthonet.bee.probe.settings import Size
from orthonet.cli import options
from orthonet.cli.output import note, print_json, progress_bar

FOLDER = "orthonet-pretraining"


@click.command("pretrain", context_settings={"show_default": True})
@click.option(
    "--text",
    metavar="PATH",
    multiple=True,
    required=True,
    help="Running text to learn from: a file, or a folder of .txt files. Repeatable.",
)
@click.option("--encoding", metavar="NAME", help="The text's encoding, such as cp1251.")
@click.option(
    "--tokenizer",
    metavar="SOURCE",
    help="Take the vocabulary of this Hugging Face model or folder. Default: learn one.",
)
@click.option(
    "--vocabulary", metavar="N", type=int, help=f"Tokens to learn. Default: {Size.vocabulary}."
)
@click.option("--width", metavar="N", default=Size.width, help="Units in an embedding.")
@click.option("--layers", metavar="N", default=Size.layers, help="Layers of the language model.")
@click.option("--length", metavar="N", default=Size.length, help="Tokens in a sequence.")
@click.option("--batch", metavar="N", default=Size.batch, help="Sequences in a batch.")
@click.option("--steps", metavar="N", default=Size.steps, help="Updates of each language model.")
@click.option(
    "--spelling-steps",
    metavar="N",
    type=int,
    help="Updates in learning to spell, and in probing. Default: by the size of the vocabulary.",
)
@options.out(f"A folder for the models and report.html. Default: {FOLDER}.", folder=True)
@options.seed
@options.device
@options.as_json
def command(text: tuple[str, ...], out: str | None, as_json: bool, **settings: Any) -> None:
    """Test whether spelling helps a language model.

    It trains embeddings to spell the whole vocabulary and checks them with a fresh probe. Then it
    trains two masked language models, one from those embeddings and one from random ones.

    \b
    Example:
      orthonet bee pretrain --text books.txt --out pretraining
    """
    from orthonet.bee.pretrain.document import summary
    from orthonet.bee.pretrain.run import pretrain_embeddings

    out = out or FOLDER
    with progress_bar() as progress:
        pretraining = pretrain_embeddings(list(text), out=out, progress=progress, **settings)
    note(*pretraining.notes)
    if as_json:
        print_json(pretraining.to_dict())
    else:
        click.echo(summary(pretraining))
    note(f"Wrote {Path(out, 'report.html')}, with the embeddings and both models beside it.")
