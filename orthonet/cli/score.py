"""``orthonet score``."""

from pathlib import Path

import click

from orthonet.cli import options, output
from orthonet.core import defaults
from orthonet.core.errors import OrthonetError


@click.command("score")
@click.argument("file")
@options.model
@options.lexicon
@options.reading
@click.option(
    "--measure",
    "measures",
    multiple=True,
    type=click.Choice(defaults.MEASURES),
    help="Compute only this column. Can be repeated.",
)
@click.option(
    "--skip-unreadable",
    is_flag=True,
    help="Leave a row empty, and go on, where a string has a letter that the model lacks.",
)
@click.option(
    "--explain", is_flag=True, help="A row for each letter, and a picture of the odd ones."
)
@options.out("Where --explain draws, as .png or .pdf.  [default: explain.png]", name="--plot")
@options.out("Write the table here.")
def command(
    file: str,
    model: str | None,
    lexicon: str | None,
    measures: tuple[str, ...],
    skip_unreadable: bool,
    explain: bool,
    plot: str | None,
    out: str | None,
    **how: str | None,
) -> None:
    """P, wordlikeness, n-gram and neighbourhood measures of any strings.

    FILE is a plain list or a table, or - for standard input.

    \b
    Examples:
      orthonet score items.txt --out scores.csv
      orthonet score items.txt --explain
    """
    from orthonet.lexicon.word_lists import read_strings

    if (plot and not explain) or (explain and (measures or lexicon or skip_unreadable)):
        raise OrthonetError(
            "--plot goes with --explain, and --measure, --lexicon and --skip-unreadable do not."
        )
    strings = read_strings(file, **how)
    output.note(*strings.notes)
    if explain:
        _explain(strings.items, model, plot or "explain.png", out)
        return
    from orthonet.measures.scores import score

    with output.progress_bar() as progress:
        table = score(
            strings.items,
            model,
            lexicon=lexicon,
            measures=measures,
            skip_unreadable=skip_unreadable,
            progress=progress,
        )
    output.note(*table.attrs["notes"])
    output.print_table(table, out)


def _explain(items: list[str], model: str | None, plot: str, out: str | None) -> None:
    from orthonet.measures.explanation import explain
    from orthonet.report import pictures

    with output.progress_bar() as progress:
        steps = explain(items, model, progress=progress)
    output.note(*steps.attrs["notes"])
    output.print_table(steps, out)
    pictures.save(pictures.oddness(steps), plot)
    shown = (
        f"the first {pictures.MOST_EXPLAINED}" if len(items) > pictures.MOST_EXPLAINED else "the"
    )
    output.note(f"Drew {shown} strings in {Path(plot)}.")
