"""``orthonet similarity``."""

import click

from orthonet.cli import options, output
from orthonet.core import defaults
from orthonet.core.errors import OrthonetError


@click.command("similarity")
@click.argument("file", metavar="PAIRS")
@options.model
@click.option(
    "--code",
    type=click.Choice(defaults.CODES),
    default="bridge",
    show_default=True,
    help="The model's bridge vectors, or a hand-made letter-position code.",
)
@click.option(
    "--nearest",
    "count",
    type=int,
    metavar="N",
    help="Read single strings, and list the N words that are most like each.",
)
@click.option("--lexicon", metavar="FILE", help="The words that --nearest searches.")
@options.reading
@options.out("Write the table here.")
def command(
    file: str,
    model: str | None,
    code: str,
    count: int | None,
    lexicon: str | None,
    item: str | None,
    out: str | None,
    **how: str | None,
) -> None:
    """How alike the strings in a table's first two columns are.

    Columns headed prime and target are used wherever they stand.

    \b
    Examples:
      orthonet similarity pairs.csv --code open-bigram
      orthonet similarity items.txt --nearest 10
    """
    import pandas as pd

    from orthonet.lexicon.word_lists import read_pairs, read_strings
    from orthonet.measures.vectors import nearest, similarity
    from orthonet.models.loading import load_model

    if code != "bridge" and (model or count is not None):
        raise OrthonetError(f"--code {code} uses no model. Leave out --model and --nearest.")
    if count is None and (item or lexicon):
        raise OrthonetError("--item and --lexicon go with --nearest. Add it, or leave them out.")
    with output.progress_bar() as progress:
        if count is not None:
            strings = read_strings(file, item=item, **how)
            table = nearest(strings.items, model, count=count, lexicon=lexicon, progress=progress)
            notes = [*strings.notes, *table.attrs["notes"]]
        else:
            pairs, opened = read_pairs(file, **how), load_model(model) if code == "bridge" else None
            values = similarity(pairs.first, pairs.second, opened, code=code, progress=progress)
            table = pd.DataFrame(
                {"first": pairs.first, "second": pairs.second, "similarity": values}
            )
            notes = [*pairs.notes, opened.note if opened else f"Code: {code}."]
    output.note(*notes)
    output.print_table(table, out)
