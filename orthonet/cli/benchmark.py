"""``orthonet benchmark``."""

from typing import Any

import click

import orthonet
from orthonet.analysis.benchmark.settings import BenchmarkSettings
from orthonet.cli import flags, output


@click.command(
    "benchmark", flags.Command, settings=BenchmarkSettings, also=[flags.TABLE_OUT, flags.AS_JSON]
)
@click.argument("file", metavar="STUDIES.toml")
def command(file: str, out: str | None = None, as_json: bool = False, **given: Any) -> None:
    """Score models and measures against several sets of human data.

    Prints CSV: study, model, measure, r, low, high and ceiling. Letter 4- and 5-grams are always
    scored too. The file has a block for each study, in which only the file is required, and
    rate-compare's options for reading it can be keys:

    \b
      [[study]]
      name = "lexical decision"
      file = "means.csv"
      item = "nonword"
      rating = "accuracy"
      reverse = true
      partial = "length"

    \b
    Examples:
      orthonet benchmark studies.toml --report benchmark
      orthonet benchmark studies.toml --model reference --model mine.safetensors --measure P
    """
    from orthonet.analysis.benchmark.document import describe

    found = output.tracking(orthonet.benchmark, file, **given)
    if out is not None or not as_json:
        output.print_table(found.table, out)
    if as_json:
        output.show(describe(found), as_json=True)
    output.note_page(given.get("report"))
