"""``orthonet encode``."""

import io
from typing import Any

import click

import orthonet
from orthonet.cli import flags, inputs, output
from orthonet.core import examples, write_atomically
from orthonet.core.suffixes import PICTURES, TABLES, VECTORS, format_of
from orthonet.measures.settings import ItemSettings

OWN = [
    flags.writing("Draw a map of the strings, as .png, .pdf or .svg.", PICTURES, "plot"),
    flags.writing("Write the vectors here: as .npy or .npz for NumPy, or as a table.", VECTORS),
]


@click.command("encode", flags.Command, settings=ItemSettings, also=OWN)
@click.argument("file")
def command(
    file: str,
    model: str | None = None,
    plot: str | None = None,
    out: str | None = None,
    **given: Any,
) -> None:
    """The bridge vector of each string, a row each.

    With --plot and no --out, only the map is made.

    \b
    Examples:
      orthonet encode words.txt --out vectors.npy
      orthonet encode words.txt --plot map.png
    """
    import numpy as np

    from orthonet.measures.vectors import vector_table

    strings, opened = inputs.strings(file, given), orthonet.load_model(model)
    output.note(opened.note)
    if plot is not None:
        from orthonet.report import pictures

        pictures.save(pictures.word_map(orthonet.word_map(strings, opened)), plot)
        crowded = len(strings.items) > pictures.MOST_LABELS
        labels = f", with labels on the first {pictures.MOST_LABELS}" if crowded else ""
        output.note(f"Drew the strings in {plot}{labels}.")
        if out is None:
            return
    vectors = output.tracking(orthonet.encode, strings, opened)
    if out is None or (kind := format_of(out, VECTORS)) in TABLES:
        output.print_table(vector_table(strings, vectors), out)
        return
    array = io.BytesIO()
    if kind == "npz":
        np.savez(array, vectors=vectors, items=np.array(strings.items, dtype=str))
    else:
        np.save(array, vectors)
    write_atomically(out, array.getvalue())
    output.note(f"Wrote {len(vectors):,} vectors to {out}.")
    if others := list(strings.others.columns):
        output.note(f"An array cannot hold your other columns ({examples(others)}). A table can.")
