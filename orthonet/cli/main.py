"""The ``orthonet`` command."""

import atexit
import gc
import importlib
import sys
from typing import Any

import click

from orthonet.core import OrthonetError
from orthonet.version import __version__

COMMANDS = (
    "corpus", "train", "evaluate", "nonwords", "match", "trials", "score", "encode",
    "similarity", "rate-compare", "replicate", "sweep", "bee",
)  # fmt: skip


class Commands(click.Group):
    """Finds each command in the file of its name, and turns users' mistakes into one message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return importlib.import_module(f"orthonet.cli.{cmd_name.replace('-', '_')}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OrthonetError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="orthonet")
def main() -> None:
    """From a word list to a model, to stimuli, to a comparison with your participants.

    \b
    Example:
      orthonet train --corpus cmu_wsj
      orthonet nonwords --iterations 5
      orthonet rate-compare ratings.csv
    """
    # Searching the libraries for garbage, as they load and again at exit, would slow a small job.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Windows would write redirected output in a code page that lacks most alphabets.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8")
