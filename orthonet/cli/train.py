"""``orthonet train``."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from orthonet.cli import options, output
from orthonet.cli.evaluate import accuracy_table
from orthonet.core import defaults
from orthonet.core.errors import OrthonetError

if TYPE_CHECKING:
    from orthonet.lexicon.corpus import Corpus

_CORPUS = ("corpus", "pairs", "wsj", "language", "vowels", "item", "sheet", "encoding")


@click.command("train")
@options.corpus
@options.corpus_details
@click.option(
    "--pairs", metavar="FILE", help="Learn to turn a table's first column into its second."
)
@options.reading
@click.option(
    "--encoder", type=click.Choice(defaults.ENCODERS), help="The kind of model.  [default: srn]"
)
@click.option(
    "--recipe",
    type=click.Choice(defaults.RECIPES),
    help="fast takes seconds; paper is the published one, and takes an hour.  [default: fast]",
)
@options.seed
@click.option(
    "--steps", type=int, metavar="N", help="Batches. Default: until 89% of words are exact."
)
@click.option("--members", type=int, metavar="N", help="Networks in an ensemble.  [default: 1]")
@click.option("--hidden", type=int, metavar="N", help="Hidden units in each SRN.  [default: 500]")
@click.option("--bridge", type=int, metavar="N", help="Units in the bridge.  [default: 500]")
@click.option("--encoder-lr", type=float, metavar="RATE", help="The encoder's learning rate.")
@click.option("--decoder-lr", type=float, metavar="RATE", help="The decoder's learning rate.")
@click.option("--noise", type=float, metavar="SD", help="Noise on the bridge during training.")
@click.option(
    "--no-vowel-bank", "vowel_bank", flag_value=False, default=True,
    help="Leave out the consonant/vowel units.",
)  # fmt: skip
@click.option(
    "--embeddings", metavar="SOURCE", help=f"For --encoder bee.  [default: {defaults.EMBEDDINGS}]"
)
@options.out(f"The model file.  [default: {defaults.MODEL_FILE}]")
@click.option("--resume", is_flag=True, help="Go on from the checkpoint of an interrupted run.")
@options.device
@options.as_json
def command(out: str | None, resume: bool, device: str, as_json: bool, **values: Any) -> None:
    """Train a model on a word list, and print its accuracy.

    Ctrl-C leaves a checkpoint. The learning curve is saved beside the model.

    \b
    Examples:
      orthonet train --corpus cmu_wsj
      orthonet train --corpus wordfreq:fr --members 5 --out french.safetensors
    """
    from orthonet.analysis.evaluate.run import evaluate
    from orthonet.report import pictures
    from orthonet.training.run import Interrupted, train

    given = options.typed(values)
    about_corpus = {name: given.pop(name) for name in _CORPUS if name in given}
    corpus = _corpus(**about_corpus) if about_corpus or not resume else None
    out = out or defaults.MODEL_FILE
    output.note(*(corpus.notes if corpus else ()))
    try:
        with output.progress_bar() as progress:
            training = train(
                corpus, out=out, resume=resume, device=device, progress=progress, **given
            )
    except Interrupted as stop:
        where = "" if out == defaults.MODEL_FILE else f" --out {out}"
        output.note(f"{stop} To go on, run: orthonet train --resume{where}")
        raise SystemExit(130) from None
    model, curve = training.model, f"{str(out).removesuffix('.safetensors')}-curve.png"
    output.note(*training.notes, f"Trained in {training.seconds:.1f} s. {model.note}")
    if Path(out).is_file():
        pictures.save(pictures.learning_curve(model.info["curve"]), curve)
        output.note(f"The learning curve is in {curve}.")
    with output.progress_bar() as progress:
        accuracy = evaluate(model, progress=progress)
    if as_json:
        steps = model.info["curve"]["step"][-1]
        output.print_json(
            {"seconds": round(training.seconds, 2), "steps": steps} | accuracy.to_dict()
        )
    else:
        click.echo(accuracy_table(accuracy))


def _corpus(corpus: str | None = None, pairs: str | None = None, **details: Any) -> "Corpus":
    from orthonet.lexicon.corpora import load_corpus
    from orthonet.lexicon.pairs import load_pairs

    if pairs is None:
        return load_corpus(defaults.CORPUS if corpus is None else corpus, **details)
    if corpus is not None or details.keys() & {"wsj", "item"}:
        raise OrthonetError(
            "--pairs takes the place of --corpus, --wsj and --item. Leave them out."
        )
    return load_pairs(pairs, **details)
