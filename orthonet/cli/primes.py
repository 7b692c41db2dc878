"""``orthonet primes``."""

from typing import Any

import click

import orthonet
from orthonet.cli import flags, output
from orthonet.stimuli.primes.settings import PrimeSettings


@click.command("primes", flags.Command, settings=PrimeSettings, also=[flags.TABLE_OUT])
@click.argument("file", required=False)
def command(file: str | None = None, out: str | None = None, **given: Any) -> None:
    """Make form primes or word primes for each target, and their controls.

    FILE is a list or a table of targets, or what select or match wrote. If it has a column
    prime, each of those gets a matched control. Prints CSV: target, type, prime, the position of
    the change, and the target's lexicality.

    \b
    Examples:
      orthonet primes pairs.csv --type transposed --type substituted --out primes.csv
      orthonet primes words.txt --type transposed:first --type transposed:last --type unrelated
      orthonet primes --find --out candidates.csv
      orthonet primes chosen_pairs.csv --pseudowords --out primes.csv
    """
    output.print_table(output.tracking(orthonet.make_primes, file, **given), out)
