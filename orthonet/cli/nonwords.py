"""``orthonet nonwords``."""

from typing import Any

import click

from orthonet.cli import output, stimulus_options


@click.command("nonwords")
@click.option(
    "--method",
    type=click.Choice(["substitution", "scramble"]),
    default="substitution",
    show_default=True,
    help="Legal nonwords, or illegal ones.",
)
@click.option(
    "--iterations",
    type=int,
    metavar="N",
    default=1,
    show_default=True,
    help="Rounds of substitution. The paper's rated nonwords had 5.",
)
@click.option("--count", type=int, metavar="N", help="This many in all, of any length.")
@click.option("--per-length", type=int, metavar="N", help="This many of each length. Default: 150.")
@click.option("--lengths", metavar="5-8", help="A range or a list. Default without --count: 5-8.")
@click.option("--from", "words", metavar="FILE", help="Source words. Alone, one nonword for each.")
@click.option(
    "--flank",
    type=int,
    metavar="N",
    default=3,
    show_default=True,
    help="Letters on each side that must stand around the new one in some word.",
)
@click.option(
    "--anchored",
    is_flag=True,
    help="Word edges must match too. Recommended for stimuli that people will see.",
)
@stimulus_options.shared
def command(corpus: str, out: str | None, **settings: Any) -> None:
    """Make nonwords as the paper does, by substitution or scrambling.

    Prints CSV: nonword, source, length. For pseudowords matched to your own words, see match.

    \b
    Examples:
      orthonet nonwords --iterations 5
      orthonet nonwords --iterations 5 --anchored --spread P --out items.csv
    """
    from orthonet.lexicon.corpora import load_corpus
    from orthonet.stimuli.nonwords.run import make_nonwords

    details = {name: settings.pop(name) for name in ("wsj", "language", "vowels")}
    if settings["words"] is None:
        details |= {name: settings.pop(name) for name in ("item", "sheet", "encoding")}
    with output.progress_bar() as progress:
        table = make_nonwords(load_corpus(corpus, **details), progress=progress, **settings)
    output.note(*table.attrs["notes"])
    output.print_table(table, out)
