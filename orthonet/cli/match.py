"""``orthonet match``."""

from pathlib import Path
from typing import Any

import click

from orthonet.cli import options, output, stimulus_options


@click.command("match")
@click.argument("file")
@click.option(
    "--per-word", type=int, metavar="N", default=10, show_default=True, help="Pseudowords for each."
)
@click.option(
    "--keep",
    metavar="SHARE",
    default="0.25:0.65",
    show_default=True,
    help="How much of the word stays: a share of its letters, or a range.",
)
@click.option(
    "--prefix", "prefixes", metavar="un,re", multiple=True, help="Kept where a word has one."
)
@click.option(
    "--suffix", "suffixes", metavar="ing,ed", multiple=True, help="Kept where a word has one."
)
@click.option(
    "--pattern",
    metavar="CV*e",
    help="What every pseudoword looks like: letters, C, V, ? (a letter), * (a run) and [abc].",
)
@click.option("--same-shape", is_flag=True, help="Keep each consonant and vowel position.")
@click.option(
    "--within",
    metavar="MEASURE=DISTANCE",
    multiple=True,
    help="The most that a measure may differ from the word's, such as old20=0.1. Repeatable.",
)
@stimulus_options.shared
@options.out("Write a page with the distributions to this folder.", folder=True, name="--report")
def command(file: str, corpus: str, out: str | None, **settings: Any) -> None:
    """Make pseudowords matched to each of your words.

    They have the word's length and syllables, and nearly its OLD20, N and letter statistics.
    FILE is a list or a table of words. Prints CSV: word, pseudoword and the measures of both.

    \b
    Examples:
      orthonet match words.txt --per-word 1 --out pairs.csv --report balance
      orthonet match mots.txt --corpus wordfreq:fr --screen en
    """
    from orthonet.lexicon.corpora import load_corpus
    from orthonet.stimuli.match.run import match_words
    from orthonet.stimuli.match.sentences import summary

    details = {name: settings.pop(name) for name in ("wsj", "language", "vowels")}
    words = load_corpus(corpus, **details)
    with output.progress_bar() as progress:
        matches = match_words(file, corpus=words, progress=progress, **settings)
    output.print_table(matches.table, out)
    output.note(*matches.notes, "", *summary(matches))
    if settings["report"]:
        output.note(f"Wrote {Path(settings['report'], 'report.html')}.")
