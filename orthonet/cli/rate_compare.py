"""``orthonet rate-compare``."""

from typing import Any

import click

import orthonet
from orthonet.analysis.compare.settings import CompareSettings
from orthonet.cli import flags, output


@click.command("rate-compare", flags.Command, settings=CompareSettings, also=[flags.AS_JSON])
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def command(files: tuple[str, ...], as_json: bool = False, **given: Any) -> None:
    """Compare a model with your participants' ratings.

    FILE is a long or wide table, item means, a folder, or an export from Qualtrics, PsychoPy,
    jsPsych, Gorilla or OpenSesame. Scales, yes/no judgments and response times all work. It prints
    reliability, the item regression, the paper's ANOVA and a mixed model in APA style.

    \b
    Example:
      orthonet rate-compare ratings.csv --out report
      orthonet rate-compare data/ --rating rt --where type=nonword --trim 200-3000
    """
    from orthonet.analysis.compare.document import describe

    comparison = output.tracking(orthonet.rate_compare, files, **given)
    output.show(describe(comparison), as_json=as_json, folder=given.get("out"))
