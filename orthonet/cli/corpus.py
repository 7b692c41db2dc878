"""``orthonet corpus``."""

import csv
import io
from pathlib import Path
from typing import Any

import click

from orthonet.cli import flags, output
from orthonet.core import write_atomically
from orthonet.core.suffixes import TABLES, format_of
from orthonet.lexicon.settings import CorpusSettings, refuse_file_options


@click.command(
    "corpus",
    flags.Command,
    settings=CorpusSettings,
    also=[flags.writing("Write the words to this file.")],
)
@click.argument("name", required=False)
def command(out: str | None = None, **given: Any) -> None:
    """Print a corpus, one word a line.

    NAME is cmu_wsj (the default), cmu, wordfreq:LANGUAGE, or your own word list, which is
    printed as the other commands would use it.

    \b
    Example:
      orthonet corpus wordfreq:fr --out french.txt
    """
    from orthonet.lexicon.corpora import load_corpus
    from orthonet.tables.list_headings import may_be_heading

    settings = CorpusSettings(**given)
    refuse_file_options(settings.name, settings)
    corpus = load_corpus(minimum=1, **given)
    output.note(*corpus.notes)
    columns = {"word": corpus.words}
    if corpus.targets is not None and corpus.targets != corpus.words:
        columns = {"input": corpus.words, "target": corpus.targets}
    if out is not None and format_of(out, TABLES) not in ("csv", "tsv", "tab"):
        import pandas as pd

        output.print_table(pd.DataFrame(columns), out)
        return
    suffix = Path(out or "").suffix.lower()
    rows = list(zip(*columns.values(), strict=True))
    # Read back from a table, a first word such as "wort" would be taken for the heading.
    if suffix in (".csv", ".tsv") and may_be_heading(corpus.words[0]):
        rows.insert(0, tuple(columns))
    text = io.StringIO()
    delimiter = "," if suffix == ".csv" else "\t"
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    if out is None:
        output.print_text(text.getvalue())
    else:
        write_atomically(out, text.getvalue())
        output.note(f"Wrote {len(corpus.words):,} words to {out}.")
