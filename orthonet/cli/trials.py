"""``orthonet trials``."""

from typing import Any

import click

import orthonet
from orthonet.cli import flags, output
from orthonet.stimuli.trials.settings import TrialSettings


@click.command("trials", flags.Command, settings=TrialSettings)
@click.argument("file")
def command(file: str, **given: Any) -> None:
    """Make counterbalanced lists, and an experiment that runs in a browser.

    FILE is what match, nonwords or primes wrote, or any list of nonwords. From match, a word and
    its pseudoword go to different lists. The lists also load in PsychoPy. Without --out, prints
    them as one CSV.

    \b
    Examples:
      orthonet trials pairs.csv --practice 10 --blocks 2 --consent consent.txt --out study
      orthonet trials primes.csv --rotate type --by target --task priming --out study
    """
    table = orthonet.make_trials(file, **given)
    output.note(*table.attrs["notes"])
    if "out" not in given:
        output.print_table(table, None)
