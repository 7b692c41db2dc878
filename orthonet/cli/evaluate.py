"""``orthonet evaluate``."""

from typing import TYPE_CHECKING

import click

from orthonet.cli import options, output
from orthonet.core import defaults

if TYPE_CHECKING:
    import pandas as pd

    from orthonet.analysis.evaluate.run import Accuracy


@click.command("evaluate")
@options.model
@click.option(
    "--count",
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    default=defaults.NONWORDS_TESTED,
    show_default=True,
    help="How many nonwords of each kind to test.",
)
@options.seed
@options.as_json
def command(model: str | None, count: int, seed: int, as_json: bool) -> None:
    """How many words and nonwords a model reproduces exactly.

    \b
    Example:
      orthonet evaluate --model reference
    """
    from orthonet.analysis.evaluate.run import evaluate
    from orthonet.models.loading import load_model

    opened = load_model(model)
    output.note(opened.note, *opened.corpus.notes, f"Nonwords drawn with seed {seed}.")
    with output.progress_bar() as progress:
        accuracy = evaluate(opened, count=count, seed=seed, progress=progress)
    if as_json:
        output.print_json(accuracy.to_dict())
        return
    click.echo(accuracy_table(accuracy))
    for level, table in (("length", accuracy.by_length), ("syllables", accuracy.by_syllables)):
        click.echo(f"\nExact by {level}, with the number of strings\n{_breakdown(table, level)}")


def accuracy_table(accuracy: "Accuracy") -> str:
    from orthonet.analysis.evaluate.run import PUBLISHED, SETS

    shares = accuracy.shares()
    if accuracy.held_out is None:
        lines = [f"{'':18}{'exact':>7}{'strings':>9}   the paper (English)"]
    else:
        lines = [f"{'':18}{'exact':>7}{'strings':>9}"]
    for name, label in (SETS | {"held_out": "held-out pairs"}).items():
        if shares.get(name) is not None:
            paper = f"{PUBLISHED[name]:6.0%}" if accuracy.held_out is None else ""
            lines.append(f"{label:18}{shares[name]:7.1%}{accuracy.counts[name]:9,}{paper}")
        elif accuracy.counts.get(name) == 0:
            lines.append(f"{label:18}none could be made from this corpus")
    if accuracy.error_rate is not None:
        lines.append(
            f"Symbol (phoneme) error rate on the held-out pairs: {accuracy.error_rate:.1%}"
        )
    return "\n".join(lines)


def _breakdown(table: "pd.DataFrame", level: str) -> str:
    cells = [f"{row.exact:.1%} {f'({row.count:,})':>8}" for row in table.itertuples()]
    wide = table.assign(cell=cells).pivot(index=level, columns="set", values="cell")
    wide = wide[table["set"].unique()].rename_axis(columns=None).fillna("").reset_index()
    return wide.to_string(index=False, col_space=dict.fromkeys(table["set"], 17))
