"""``orthonet corpus``."""

from typing import Any

import click

from orthonet.cli import options, output
from orthonet.core import defaults
from orthonet.core.files import write_atomically


@click.command("corpus")
@click.argument("name", default=defaults.CORPUS)
@options.corpus_details
@options.reading
@options.out("Write the words to this file.")
def command(name: str, out: str | None, **details: Any) -> None:
    """Print a corpus, one word a line.

    NAME is cmu_wsj (the default), cmu, wordfreq:LANGUAGE, or your own word list, which is
    printed as the other commands would use it.

    \b
    Example:
      orthonet corpus wordfreq:fr --out french.txt
    """
    from orthonet.lexicon.corpora import load_corpus

    corpus = load_corpus(name, minimum=1, **details)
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
