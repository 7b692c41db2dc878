"""``orthonet rate-compare``."""

from typing import Any

import click

import orthonet
from orthonet.analysis.compare.settings import CompareSettings
from orthonet.cli import flags, output
from orthonet.core.settings import Declared, Option
from orthonet.exclusions.settings import RatingsFile

_DRY_RUN = Declared(
    "dry_run", bool, False, Option("Show the columns, raters and first trials read, and stop.")
)


@click.command(
    "rate-compare", flags.Command, settings=CompareSettings, also=[_DRY_RUN, flags.AS_JSON]
)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def command(
    files: tuple[str, ...], dry_run: bool = False, as_json: bool = False, **given: Any
) -> None:
    """Compare a model with your participants' ratings.

    FILE is a long or wide table, item means, a folder, or an export from Qualtrics, PsychoPy,
    jsPsych, Gorilla, OpenSesame, PCIbex, E-Prime, DMDX or lab.js. Scales, yes/no judgments and
    response times all work. It prints reliability, the item regression, the paper's ANOVA and a
    mixed model in APA style.

    \b
    Example:
      orthonet rate-compare ratings.csv --dry-run
      orthonet rate-compare ratings.csv --out report
      orthonet rate-compare data/ --rating rt --where type=nonword --trim 200-3000
    """
    if dry_run:
        _preview(files, given, as_json)
        return
    from orthonet.analysis.compare.document import describe

    comparison = output.tracking(orthonet.rate_compare, files, **given)
    output.show(describe(comparison), as_json=as_json, folder=given.get("out"))


def _preview(files: tuple[str, ...], given: dict[str, Any], as_json: bool) -> None:
    from orthonet.exclusions.preview import describe

    settings = CompareSettings(files, **given)
    how: dict[str, Any] = settings.part(RatingsFile) | {"predictor": given.get("predictor")}
    settings.refuse([name for name in given if name not in how], "in a dry run")
    preview = orthonet.preview_ratings(files, **how)
    output.note(*preview.notes)
    output.show(describe(preview), as_json=as_json)
