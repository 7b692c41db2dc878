"""experiment.html: the lists, the texts, the script and jsPsych in one file."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict
from importlib import resources

import jinja2
import pandas as pd

from orthonet.lexicon.corpora import language_code
from orthonet.stimuli.trials.experiment import (
    BLANK_MS,
    FEEDBACK_MS,
    MISSES_BEFORE_PAUSE,
    Experiment,
)
from orthonet.tables.keys import heading_for
from orthonet.tables.variables import as_cells
from orthonet.version import __version__

_FILES = resources.files(__package__).joinpath("page")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def render_page(experiment: Experiment, texts: Mapping[str, str]) -> str:
    settings = experiment.settings
    design = _design(experiment)
    # The id names the runs that a browser has stored, and the places in JATOS's batch session.
    # It leaves out what a researcher may mend while collecting data, such as a text.
    study = {
        "id": hashlib.sha256(json.dumps(design).encode()).hexdigest()[:12],
        **design,
        "texts": texts,
        "keyboardOnly": settings.keyboard_only,
        "completionUrl": settings.completion_url,
        "dropoutMinutes": settings.dropout_minutes,
    }
    template = jinja2.Template(_read("experiment.html"), autoescape=True)
    return template.render(
        study=study,
        language=experiment.page_language,
        version=__version__,
        style=_read("experiment.css"),
        licence=_read("jspsych-licence.txt"),
        jspsych=_read("jspsych.js"),
        script=_joined("main.js", set()),
    )


def _design(experiment: Experiment) -> dict[str, object]:
    settings, trials, practice = experiment.settings, experiment.trials, experiment.practice
    return {
        "task": experiment.task,
        "language": language_code(experiment.language),
        "factors": experiment.factors,
        "keys": [asdict(key) for key in experiment.keys],
        "swapKeys": experiment.swaps_keys,
        "points": settings.points,
        "fixationMs": settings.fixation_ms,
        "maskMs": settings.mask_ms,
        "maskLength": experiment.mask_length,
        "primeMs": settings.prime_ms,
        "timeoutMs": experiment.timeout_ms,
        "blankMs": BLANK_MS,
        "feedbackMs": FEEDBACK_MS,
        "missesBeforePause": MISSES_BEFORE_PAUSE,
        "primeCase": settings.prime_case,
        "targetCase": experiment.target_case,
        "columns": list(map(str, trials.columns)),
        "primeColumn": experiment.prime_column,
        "rows": _cells(trials, trials.columns),
        "plan": experiment.plan.to_numpy().tolist(),
        "practice": [] if practice is None else _cells(practice, trials.columns),
    }


def _cells(table: pd.DataFrame, columns: pd.Index) -> list[list[str]]:
    """A table's rows as text, under these columns. One that it lacks is empty."""
    cells = {}
    for name in columns:
        heading = name if name in table else heading_for(str(name), table.columns)
        cells[name] = "" if heading is None else as_cells(table[heading])
    return pd.DataFrame(cells).to_numpy().tolist()


def _joined(module: str, included: set[str]) -> str:
    """A module after all that it imports, as one script: a page on a disk cannot import files.

    The modules then share one scope, so no two may have a top-level name in common.
    """
    if module in included:
        return ""
    included.add(module)
    source = _read(module)
    imported = [_joined(name, included) for name in _IMPORT.findall(source)]
    own = _EXPORT.sub("", _IMPORT.sub("", source))
    return "".join([*imported, own, "\n"])


def _read(name: str) -> str:
    return _FILES.joinpath(name).read_text("utf-8")
