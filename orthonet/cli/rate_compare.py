"""``orthonet rate-compare``."""

from pathlib import Path
from typing import Any

import click

from orthonet.cli import options
from orthonet.cli.output import note, print_json, progress_bar


@click.command("rate-compare")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.ratings
@click.option(
    "--exclude",
    metavar="[RATER]",
    multiple=True,
    is_flag=False,
    flag_value="flagged",
    help="Leave out a rater (repeatable) or, with no name, all whom the summary flags.",
)
@click.option(
    "--predictor",
    metavar="NAME",
    default="P",
    show_default=True,
    help="P, wordlikeness, ngram, old20, n, length, bigram, or a column of your file.",
)
@click.option(
    "--max-p", type=float, metavar="P", help="Leave out items with a higher P. The paper used 4."
)
@click.option(
    "--model", metavar="FILE", multiple=True, help=f"{options.MODEL_HELP} Repeat it to compare."
)
@options.lexicon
@options.out("A folder for report.html, the figures, the tables and an R script.", folder=True)
@options.seed
@options.as_json
def command(files: tuple[str, ...], as_json: bool, out: str | None, **settings: Any) -> None:
    """Compare a model with your participants' ratings.

    FILE is a long or wide table, item means, a folder, or an export from Qualtrics, PsychoPy,
    jsPsych, Gorilla or OpenSesame. Scales, yes/no judgments and response times all work. It prints
    reliability, the item regression, the paper's ANOVA and a mixed model in APA style.

    \b
    Example:
      orthonet rate-compare ratings.csv --out report
      orthonet rate-compare data/ --rating rt --where type=nonword --trim 200-3000
    """
    from orthonet.analysis.compare.run import rate_compare
    from orthonet.analysis.compare.sentences import summary

    with progress_bar() as progress:
        comparison = rate_compare(list(files), out=out, progress=progress, **settings)
    note(*comparison.notes)
    if as_json:
        print_json(comparison.to_dict())
    else:
        click.echo(summary(comparison))
    if out is not None:
        note(f"Wrote {Path(out, 'report.html')}, with its figures and tables beside it.")
