"""``orthonet encode``."""

import io
from typing import TYPE_CHECKING, Any

import click

import orthonet
from orthonet.cli import flags, inputs, output
from orthonet.core import examples, write_atomically
from orthonet.core.suffixes import PICTURES, TABLES, VECTORS, format_of
from orthonet.measures.settings import ItemSettings

if TYPE_CHECKING:
    import pandas as pd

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

    strings = inputs.strings(file, given)
    opened = orthonet.load_model(model)
    output.note(opened.note)
    if plot is not None:
        _draw(orthonet.word_map(strings, opened, **given), plot)
        if out is None:
            return
    vectors = output.tracking(orthonet.encode, strings, opened, **given)
    if out is None or (kind := format_of(out, VECTORS)) in TABLES:
        notes: list[str] = []
        table = vector_table(strings, vectors, notes)
        output.note(*notes)
        output.print_table(table, out)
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


def _draw(word_map: "pd.DataFrame", plot: str) -> None:
    from orthonet.report import pictures

    pictures.save(pictures.word_map(word_map), plot)
    most = pictures.MOST_LABELS
    labels = f", with labels on the first {most}" if len(word_map) > most else ""
    output.note(f"Drew the strings in {plot}{labels}.")
