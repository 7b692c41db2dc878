"""``orthonet analyse``."""

from typing import Any

import click

import orthonet
from orthonet.analysis.factorial.settings import AnalyseSettings
from orthonet.cli import flags, output


@click.command("analyse", flags.Command, settings=AnalyseSettings, also=[flags.AS_JSON])
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def command(files: tuple[str, ...], as_json: bool = False, **given: Any) -> None:
    """Analyse a factorial experiment with a mixed model.

    FILE is a table or a folder of trials, in any form that rate-compare reads. It prints the
    exclusions, cell means, the model, contrasts, F1, F2 and min F'. Factors of two levels are coded
    -0.5 and 0.5, in alphabetical order. Without --formula, whatever varies within participants
    or items gets a random slope, and words and pseudowords are kept apart.

    \b
    Examples:
      orthonet analyse data --response "log(rt)" --factor type --covariate zipf --out report
      orthonet analyse data --response correct --factor type --contrast "related - unrelated"
      orthonet analyse data --formula "log(rt) ~ a * b + (1 + a * b | id) + (1 + a | item)"
    """
    from orthonet.analysis.factorial.document import describe

    analysis = output.tracking(orthonet.analyse, files, **given)
    output.note(*(analysis.warnings if as_json else ()))
    output.show(describe(analysis), as_json=as_json, folder=given.get("out"))
