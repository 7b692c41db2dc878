"""Results go to standard output; notes and progress go to standard error."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from orthonet.core import OrthonetError, Progress
from orthonet.core.document import Document
from orthonet.core.functions import notes_of
from orthonet.report.text import to_json, to_text

if TYPE_CHECKING:
    import pandas as pd


_Result = TypeVar("_Result")


def note(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)


def print_text(text: str) -> None:
    try:
        click.echo(text, nl=False)
    except BrokenPipeError:
        raise  # click ends quietly when a reader such as head has had enough.
    except OSError as error:
        drop_output()
        cause = f"Cannot write to standard output: {error.strerror}."
        raise OrthonetError(cause, "Free some space, or send it elsewhere.") from error


def drop_output() -> None:
    """Python would try to write what is left once more at exit, and fail aloud."""
    with suppress(OSError), open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), sys.stdout.fileno())


def tracking(job: Callable[..., _Result], /, *args: Any, **given: Any) -> _Result:
    """Run a job under a progress bar, and show its result's notes."""
    with progress_bar() as progress:
        result = job(*args, progress=progress, **given)
    note(*notes_of(result))
    return result


def show(document: Document, *, as_json: bool = False, folder: str | None = None) -> None:
    """Print a result, and say where its page is if the job has written one to ``folder``."""
    print_text((to_json(document) if as_json else to_text(document)) + "\n")
    note_page(folder)


def note_page(folder: str | None) -> None:
    if folder is not None:
        note(f"Wrote {Path(folder, 'report.html')}, with its other files beside it.")


def print_table(table: "pd.DataFrame", out: str | None) -> None:
    """Write a table to the file ``out``, or as CSV to standard output."""
    from orthonet.tables.writing import to_csv, write_table

    if out is None:
        print_text(to_csv(table))
    else:
        instead = ", in place of the file that was there" if Path(out).is_file() else ""
        write_table(table, out)
        note(f"Wrote {len(table):,} rows to {out}{instead}.")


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
