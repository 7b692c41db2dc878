"""``orthonet bee probe``."""

from pathlib import Path
from typing import Any

import click

from orthonet.bee.probe import settings as choices
from orthonet.cli import options
from orthonet.cli.output import note, print_json, progress_bar

CHECKPOINT = "orthonet-bee.checkpoint"


@click.command("probe", context_settings={"show_default": True})
@click.option(
    "--embeddings",
    metavar="SOURCE",
    required=True,
    help="A Hugging Face name, a model's folder, word2vec, GloVe or fastText text, an orthonet "
    'model file, or "reference".',
)
@click.option(
    "--filter",
    type=click.Choice(choices.FILTERS),
    multiple=True,
    default=["none"],
    help="Keep the test tokens' neighbours, or also their lemmas, out of training. Repeatable.",
)
@click.option("--control", is_flag=True, help="Probe random vectors in place of the embeddings.")
@click.option("--splits", metavar="N", default=choices.SPLITS, help="Test sets to average over.")
@click.option("--train-size", metavar="N", default=choices.TRAIN_SIZE, help="Training tokens.")
@click.option("--test-size", metavar="N", default=choices.TEST_SIZE, help="Test tokens.")
@click.option(
    "--probe",
    type=click.Choice(choices.PROBES),
    default="lstm",
    help="The fast probe, or the authors' own.",
)
@click.option(
    "--schedule",
    type=click.Choice(list(choices.SCHEDULES)),
    default="paper",
    help="Train the transformer as the paper states, or as the authors' code does (needs a GPU).",
)
@click.option("--steps", metavar="N", type=int, help="Updates, in place of the probe's own number.")
@click.option("--script", metavar="NAME", help="Use only tokens in this script, such as arabic.")
@click.option("--language", metavar="CODE", help="The language of the lemmas. Default: en.")
@click.option(
    "--max-tokens", metavar="N", default=choices.MAX_TOKENS, help="Use only the first N tokens."
)
@options.out("A folder for report.html, its figures and tables, and finished splits.", folder=True)
@click.option(
    "--report-splits",
    metavar="N",
    default=1,
    help="With --out, the splits that also get the control and the curve over training size.",
)
@options.seed
@options.device
@options.as_json
def command(embeddings: str, out: str | None, as_json: bool, **settings: Any) -> None:
    """Spell unseen tokens from their embeddings.

    A probe learns to spell some tokens from their vectors and is tested on others. If a run is
    interrupted, the same command takes up its finished splits.

    \b
    Example:
      orthonet bee probe --embeddings FacebookAI/roberta-base --splits 3
      orthonet bee probe --embeddings glove.txt --filter none --filter lemma --out report
    """
    from orthonet.bee.probe.run import probe_embeddings
    from orthonet.bee.probe.sentences import summary

    try:
        with progress_bar() as progress:
            probing = probe_embeddings(
                embeddings, out=out, checkpoint=CHECKPOINT, progress=progress, **settings
            )
    except KeyboardInterrupt:
        note(f"\nAny finished splits are in {out or CHECKPOINT}. Run the same command to go on.")
        raise
    note(*probing.notes)
    if as_json:
        print_json(probing.to_dict())
    else:
        click.echo(summary(probing))
    if out is not None:
        note(f"Wrote {Path(out, 'report.html')}, with its figures and tables beside it.")
