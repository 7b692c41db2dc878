"""``orthonet corpus``."""

from typing import Any

import click

from orthonet.cli import flags, output
from orthonet.core import write_atomically
from orthonet.lexicon.settings import CorpusSettings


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

    corpus = load_corpus(minimum=1, **given)
    output.note(*corpus.notes)
    lines = corpus.words
    if corpus.targets is not None and corpus.targets != corpus.words:
        lines = tuple(map("\t".join, zip(corpus.words, corpus.targets, strict=True)))
    text = "".join(f"{line}\n" for line in lines)
    if out is None:
        click.echo(text, nl=False)
    else:
        write_atomically(out, text)
        output.note(f"Wrote {len(lines):,} words to {out}.")
