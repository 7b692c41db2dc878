"""``orthonet power``."""

from typing import Any

import click

import orthonet
from orthonet.analysis.power.settings import PowerSettings
from orthonet.cli import flags, output
from orthonet.report.text import to_text


@click.command("power", flags.Command, settings=PowerSettings, also=[flags.TABLE_OUT])
@click.argument("lists")
def command(lists: str, out: str | None = None, **given: Any) -> None:
    """The chance that analyse finds an effect, and the sample that it needs.

    LISTS is the table that trials prints, or its folder. Prints CSV: term, participants, items and
    power. The smallest samples and a paragraph for a preregistration go to the screen.

    \b
    Examples:
      orthonet power study --factor type --effect type=30 --report plan
      orthonet power study --factor a --factor b --effect a:b=20 --pilot data --items 80,160
      orthonet power study --factor type --effect type=0.5 --response rating --sd item=0.6
    """
    from orthonet.analysis.power.document import describe

    found = output.tracking(orthonet.power, lists, **given)
    output.print_table(found.table, out)
    output.note("", to_text(describe(found)))
    output.note_page(given.get("report"))
