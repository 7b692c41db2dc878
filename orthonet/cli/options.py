"""Options that mean the same in every command."""

from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from orthonet.core import defaults
from orthonet.core.files import check_writable


def together(*options: Callable[..., Any]) -> Callable[..., Any]:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def typed(values: dict[str, Any]) -> dict[str, Any]:
    """Only the options that the user gave, so that a file can supply the rest."""
    source = click.get_current_context().get_parameter_source
    return {name: v for name, v in values.items() if source(name) is not ParameterSource.DEFAULT}


def out(help: str, *, folder: bool = False, name: str = "--out") -> Callable[..., Any]:
    """A place to write to, which is checked before the work starts. ``-`` is standard output."""

    def check(context: click.Context, option: click.Parameter, path: str | None) -> str | None:
        if path is None or path == "-":
            return None
        check_writable(path, folder=folder)
        return path

    return click.option(name, metavar="DIR" if folder else "FILE", callback=check, help=help)


seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    default=defaults.SEED,
    show_default=True,
    help="The same seed gives the same result.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
device = click.option(
    "--device",
    type=click.Choice(["cpu", "cuda", "mps"]),
    default="cpu",
    show_default=True,
    help="Where to compute.",
)
MODEL_HELP = (
    f"A model file. Default: {defaults.MODEL_FILE} if it is here, else the reference model."
)
model = click.option("--model", metavar="FILE", help=MODEL_HELP)
lexicon = click.option(
    "--lexicon",
    metavar="FILE",
    help="The words that N and OLD20 count. Default: common English words, or else the corpus.",
)
corpus = click.option(
    "--corpus",
    metavar="NAME|FILE",
    default=defaults.CORPUS,
    show_default=True,
    help="cmu_wsj, cmu, wordfreq:LANGUAGE (such as wordfreq:fr), or your own word list.",
)
corpus_details = together(
    click.option("--wsj", metavar="PATH", help="Your copy of the WSJ text, for the true cmu_wsj."),
    click.option("--language", metavar="CODE", help="The language of your own list, such as tr."),
    click.option("--vowels", metavar="LETTERS", help="The vowels, if not the script's usual ones."),
)
reading = together(
    click.option("--item", metavar="COLUMN", help="The column that holds the letter strings."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1251."),
)
ratings = together(
    click.option("--rating", metavar="COLUMN", help="The column that holds the responses."),
    click.option(
        "--participant", metavar="COLUMN", help='The column that names the raters, or "file".'
    ),
    reading,
    click.option(
        "--scale",
        metavar="LABELS",
        help='Numbers for worded responses: "bad,fair,good" or "j=0,f=1".',
    ),
    click.option(
        "--where",
        metavar="COLUMN=VALUE",
        multiple=True,
        help="Keep only these trials, or with != leave them out. Repeatable.",
    ),
    click.option(
        "--trim", metavar="RULE", help="Cut response times: 200-3000, 2.5sd or 200-3000,2.5sd."
    ),
)
