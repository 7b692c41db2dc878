"""Results go to standard output; notes and progress go to standard error."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from orthonet.core.progress import Progress

if TYPE_CHECKING:
    import pandas as pd


def note(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)


def print_json(results: Mapping[str, Any]) -> None:
    click.echo(json.dumps(results, indent=2, allow_nan=False, ensure_ascii=False))


def print_table(table: "pd.DataFrame", out: str | None) -> None:
    """Write a table to the file ``out``, or as CSV to standard output."""
    from orthonet.tables.writing import to_csv, write_table

    if out is None:
        click.echo(to_csv(table), nl=False)
    else:
        write_table(table, out)
        note(f"Wrote {len(table):,} rows to {out}.")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for each stage. In a log file it is redrawn only now and then."""
    from tqdm import tqdm

    bar: Any = None
    interval = 0.1 if sys.stderr.isatty() else 10

    def show(stage: str, done: int, total: int) -> None:
        nonlocal bar
        if bar is not None and bar.desc != stage:
            bar.close()
            bar = None
        if bar is None:
            bar = tqdm(desc=stage, total=total, initial=done, mininterval=interval, delay=0.5)
        bar.total = total
        bar.update(done - bar.n)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()
