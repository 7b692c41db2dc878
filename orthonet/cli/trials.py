"""``orthonet trials``."""

from typing import Any

import click

from orthonet.cli import options, output


@click.command("trials")
@click.argument("file")
@click.option("--words", metavar="FILE", help="Real words to mix in, which have no pair.")
@click.option(
    "--lists",
    type=int,
    metavar="N",
    help="Lists to share the stimuli among. Default: 2 for pairs, else 1.",
)
@click.option(
    "--max-run",
    type=int,
    metavar="N",
    default=4,
    show_default=True,
    help="The most words, or pseudowords, in a row.",
)
@click.option(
    "--keys",
    metavar="YES,NO",
    default="j,f",
    show_default=True,
    help="The right keys for a word and for a pseudoword.",
)
@options.reading
@options.seed
@options.out("Write each list to this folder, for PsychoPy and jsPsych.", folder=True)
def command(file: str, out: str | None, **settings: Any) -> None:
    """Make counterbalanced trial lists for PsychoPy and jsPsych.

    FILE is what match or nonwords wrote, or any list of nonwords. A word and its pseudoword go
    to different lists. Without --out, prints all the lists as one CSV.

    \b
    Example:
      orthonet match words.txt --per-word 1 --out pairs.csv
      orthonet trials pairs.csv --out lists
    """
    from orthonet.stimuli.trials.run import make_trials

    table = make_trials(file, out=out, **settings)
    output.note(*table.attrs["notes"])
    if out is None:
        output.print_table(table, None)
