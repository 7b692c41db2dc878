"""``orthonet similarity``."""

from typing import Any

import click

import orthonet
from orthonet.cli import flags, inputs, output
from orthonet.core import OrthonetError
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
    from orthonet.measures.vectors import code_warnings, similarity_table
    from orthonet.tables.word_lists import read_pairs

    if code != "bridge" and (model or count is not None):
        raise OrthonetError(f"--code {code} uses no model. Leave out --model and --nearest.")
    if count is not None:
        strings = inputs.strings(file, given)
        table = output.tracking(orthonet.nearest, strings, model, count=count, **given)
    elif given.keys() & {"item", "lexicon"}:
        raise OrthonetError("--item and --lexicon go with --nearest. Add it, or leave them out.")
    else:
        pairs = read_pairs(file, **given)
        opened = orthonet.load_model(model) if code == "bridge" else None
        output.note(*pairs.notes, opened.note if opened else f"Code: {code}.")
        values = output.tracking(orthonet.similarity, pairs.first, pairs.second, opened, code=code)
        output.note(*code_warnings([*pairs.first, *pairs.second], code))
        table = similarity_table(pairs, values)
    output.print_table(table, out)
