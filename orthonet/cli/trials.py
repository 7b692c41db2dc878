"""``orthonet trials``."""

from typing import Any

import click

import orthonet
from orthonet.cli import flags, output
from orthonet.stimuli.trials.settings import TrialSettings


@click.command("trials", flags.Command, settings=TrialSettings)
@click.argument("file")
def command(file: str, **given: Any) -> None:
    """Make counterbalanced trial lists for PsychoPy and jsPsych.

    FILE is what match or nonwords wrote, or any list of nonwords. A word and its pseudoword go
    to different lists. Without --out, prints all the lists as one CSV.

    \b
    Example:
      orthonet match words.txt --per-word 1 --out pairs.csv
      orthonet trials pairs.csv --out lists
    """
    table = orthonet.make_trials(file, **given)
    output.note(*table.attrs["notes"])
    if "out" not in given:
        output.print_table(table, None)
