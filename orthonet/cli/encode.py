"""``orthonet encode``."""

import io

import click

from orthonet.cli import options, output
from orthonet.core.files import write_atomically


@click.command("encode")
@click.argument("file")
@options.model
@options.reading
@options.out("Draw a map of the strings, as .png or .pdf.", name="--plot")
@options.out("Write the vectors here: a NumPy array if the name ends in .npy, or else a table.")
def command(
    file: str, model: str | None, plot: str | None, out: str | None, **how: str | None
) -> None:
    """The bridge vector of each string, a row each.

    With --plot and no --out, only the map is made.

    \b
    Examples:
      orthonet encode words.txt --out vectors.npy
      orthonet encode words.txt --plot map.png
    """
    import numpy as np
    import pandas as pd

    from orthonet.lexicon.word_lists import read_strings
    from orthonet.measures.vectors import encode, word_map
    from orthonet.models.loading import load_model

    strings, opened = read_strings(file, **how), load_model(model)
    output.note(*strings.notes, opened.note)
    if plot is not None:
        from orthonet.report import pictures

        pictures.save(pictures.word_map(word_map(strings.items, opened)), plot)
        crowded = len(strings.items) > pictures.MOST_LABELS
        labels = f", with labels on the first {pictures.MOST_LABELS}" if crowded else ""
        output.note(f"Drew the strings in {plot}{labels}.")
        if out is None:
            return
    with output.progress_bar() as progress:
        vectors = encode(strings.items, opened, progress=progress)
    if out is not None and out.lower().endswith(".npy"):
        array = io.BytesIO()
        np.save(array, vectors)
        write_atomically(out, array.getvalue())
        output.note(f"Wrote {len(vectors):,} vectors to {out}.")
    else:
        table = pd.DataFrame(vectors, columns=[f"v{n + 1}" for n in range(vectors.shape[1])])
        table.insert(0, "item", strings.items)
        output.print_table(table, out)
