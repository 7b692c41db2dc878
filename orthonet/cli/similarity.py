"""``orthonet similarity``."""

from typing import Any

import click

import orthonet
from orthonet.cli import flags, inputs, output
from orthonet.core import say
from orthonet.core.errors import no_effect
from orthonet.core.settings import options_of
from orthonet.measures.settings import NearestSettings, SimilaritySettings


@click.command(
    "similarity",
    flags.Command,
    settings=SimilaritySettings,
    also=[*options_of(NearestSettings), flags.TABLE_OUT],
    defaults={"count": None},
)
@click.argument("file", metavar="PAIRS")
def command(
    file: str,
    count: int | None,
    code: str = SimilaritySettings.code,
    model: str | None = None,
    out: str | None = None,
    **given: Any,
) -> None:
    """How alike the strings in a table's first two columns are.

    Columns headed prime and target are used wherever they stand. With --nearest, the file
    holds single strings.

    \b
    Examples:
      orthonet similarity pairs.csv --code open-bigram
      orthonet similarity items.txt --nearest 10
    """
    from orthonet.measures.vectors import similarity_of_pairs
    from orthonet.tables.word_lists import read_pairs

    if count is not None:
        if code != "bridge":
            raise no_effect("code", say("with {count}"), "Leave one of them out.")
        strings = inputs.strings(file, given)
        table = output.tracking(orthonet.nearest, strings, model, count=count, **given)
    else:
        for name in ("item", "lexicon"):
            if name in given:
                raise no_effect(name, say("without {count}"), "Add that, or leave it out.")
        language = given.pop("language", None)
        pairs = read_pairs(file, **given)
        options = {"model": model, "code": code, "language": language}
        table = output.tracking(similarity_of_pairs, pairs, **options)
    output.print_table(table, out)
