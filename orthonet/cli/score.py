"""``orthonet score``."""

from typing import Any

import click

import orthonet
from orthonet.cli import flags, inputs, output
from orthonet.core import check_writable, say
from orthonet.core.errors import no_effect
from orthonet.core.settings import Declared, Option
from orthonet.core.suffixes import PICTURES
from orthonet.measures.settings import ScoreSettings

OWN = [
    Declared(
        "explain", bool, False, Option("A row for each letter, and a picture of the odd ones.")
    ),
    flags.writing(
        "Where {explain} draws, as .png, .pdf or .svg.  [default: explain.png]", PICTURES, "plot"
    ),
    flags.TABLE_OUT,
]


@click.command("score", flags.Command, settings=ScoreSettings, also=OWN)
@click.argument("file")
def command(
    file: str, explain: bool = False, plot: str | None = None, out: str | None = None, **given: Any
) -> None:
    """P, wordlikeness, n-gram and neighbourhood measures of any strings.

    FILE is a plain list or a table, or - for standard input.

    \b
    Examples:
      orthonet score items.txt --out scores.csv
      orthonet score items.txt --explain
    """
    if explain:
        for name in ("measures", "lexicon", "skip_unreadable"):
            if name in given:
                raise no_effect(name, say("with {explain}"))
        plot = plot or "explain.png"
        check_writable(plot)
    elif plot:
        raise no_effect("plot", say("without {explain}"), "Add that, or leave it out.")
    strings = inputs.strings(file, given)
    table = output.tracking(orthonet.explain if explain else orthonet.score, strings, **given)
    output.print_table(table, out)
    if plot:
        from orthonet.report import pictures

        pictures.save(pictures.oddness(table), plot)
        most = pictures.MOST_EXPLAINED
        shown = f"the first {most}" if len(strings.items) > most else "the"
        output.note(f"Drew {shown} strings in {plot}.")
