"""``orthonet select``."""

from typing import Any

import click

import orthonet
from orthonet.cli import flags, output
from orthonet.report.text import to_text
from orthonet.stimuli.selection.settings import SelectSettings


@click.command("select", flags.Command, settings=SelectSettings, also=[flags.TABLE_OUT])
def command(out: str | None = None, **given: Any) -> None:
    """Choose real words for a factorial design.

    Factors and controls are measures of score, or columns of your own tables. Bounds are
    inclusive, and either may be left out. Prints CSV: word, cell, set, each variable and
    the language.

    \b
    Examples:
      orthonet select --split zipf=:3,4.3: --split n=:1,5: --control length --per-cell 40
      orthonet select --pool norms.csv --split pos=noun,verb --control aoa --range length=4:8
    """
    from orthonet.stimuli.selection.document import describe

    selection = output.tracking(orthonet.select_words, **given)
    output.print_table(selection.table, out)
    output.note("", to_text(describe(selection)))
    output.note_page(given.get("report"))
