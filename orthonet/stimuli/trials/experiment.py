"""experiment.html: the lists, the texts and jsPsych in one file."""

import tomllib
from importlib import resources

import jinja2
import pandas as pd

from orthonet.core import OrthonetError, examples, say, warning
from orthonet.stimuli.trials.settings import TrialSettings
from orthonet.tables.carrying import SUFFIX
from orthonet.tables.keys import heading_for, key
from orthonet.tables.text import read_text
from orthonet.tables.variables import as_cells
from orthonet.tables.word_lists import read_table
from orthonet.version import __version__

RECORDED = (
    "participant", "orthonet_task", "phase", "list_number", "block_number", "trial_number",
    "word_key", "response", "correct", "rating", "rt", "shown_prime_ms", "frame_ms",
)  # fmt: skip
"""What the page adds to a trial's own columns."""
_IDLE = {
    "lexical-decision": ("mask_ms", "prime_ms", "prime_case", "points"),
    "priming": ("points",),
    "rating": ("mask_ms", "prime_ms", "prime_case", "fixed_keys"),
}
_NAMED_KEYS = ("left", "right", "up", "down", "space", "return")
_FILES = resources.files(__package__).joinpath("page")


class Experiment:
    """``trials`` has the columns that the data file will repeat. ``plan`` has each one's list,
    block, phase, and the ``kind`` of trial that may take its place for another participant."""

    def __init__(
        self,
        settings: TrialSettings,
        task: str,
        table: pd.DataFrame,
        own: pd.DataFrame,
        practice: pd.DataFrame | None,
        keys: dict[str, str],
        notes: list[str],
    ) -> None:
        self.task, self._settings, self._keys = task, settings, keys
        settings.refuse(_IDLE[task], f"in the task {task}")
        if (
            task == "priming"
            and abs((shown := max(round(settings.prime_ms * 0.06), 1) / 0.06) - settings.prime_ms)
            > 1
        ):
            notes.append(f"On a screen of 60 Hz, the prime will be shown for {shown:.0f} ms.")
        unknown = [it for it in keys.values() if it[1:] and it.lower() not in _NAMED_KEYS]
        if unknown and task != "rating":
            cause = f"a browser has no key {unknown[0]}, so the page cannot be answered."
            notes.append(warning(cause, say("For it, give {keys} letters, digits or left,right.")))
        self._texts = _texts(settings, task, notes)
        ours = [
            "correct_key",
            "list_number",
            "trial_number",
            *["block_number"] * (settings.blocks > 1),
        ]
        ours += ["filler"] * (settings.fillers is not None)
        trials, taken = table.drop(columns=ours, errors="ignore"), set(map(key, RECORDED))
        self.trials = trials.rename(columns=lambda it: f"{it}{SUFFIX}" if key(it) in taken else it)
        self.plan = pd.DataFrame(
            {
                "list_number": table["list_number"],
                "block_number": own["block_number"],
                "phase": own["filler"].map({0: "main", 1: "filler"}),
                "kind": own.groupby([table["lexicality"], "condition"]).ngroup(),
            }
        )
        self._practice = practice

    def page(self) -> str:
        settings, primed = self._settings, self.task == "priming"
        usual = 0 if self.task == "rating" else 3000
        study = {
            "task": self.task,
            "texts": self._texts,
            "keys": self._keys,
            "swapKeys": not settings.fixed_keys,
            "points": settings.points,
            "fixation": settings.fixation_ms,
            "mask": settings.mask_ms,
            "prime": settings.prime_ms,
            "timeout": usual if settings.timeout_ms is None else settings.timeout_ms,
            "primeCase": settings.prime_case,
            "targetCase": settings.target_case or ("upper" if primed else "as-is"),
            "columns": list(map(str, self.trials.columns)),
            "primeColumn": heading_for("prime", self.trials.columns) if primed else None,
            "rows": self._rows(self.trials),
            "plan": self.plan.to_numpy().tolist(),
            "practice": [] if self._practice is None else self._rows(self._practice),
        }
        parts = {
            it: _FILES.joinpath(f"{it}.js").read_text("utf-8") for it in ("jspsych", "experiment")
        }
        template = jinja2.Template(
            _FILES.joinpath("experiment.html").read_text("utf-8"), autoescape=True
        )
        licence = _FILES.joinpath("jspsych-licence.txt").read_text("utf-8")
        return template.render(
            study=study, language=settings.language, licence=licence, version=__version__, **parts
        )

    def _rows(self, table: pd.DataFrame) -> list[list[str]]:
        """Its cells as text, under the trials' columns."""
        names = {it: heading_for(str(it), table.columns) for it in self.trials.columns}
        cells = {it: as_cells(table[name]) if name else "" for it, name in names.items()}
        return pd.DataFrame(cells).to_numpy().tolist()


def _texts(settings: TrialSettings, task: str, notes: list[str]) -> dict[str, str]:
    known = tomllib.loads(_FILES.joinpath("texts.toml").read_text("utf-8"))
    texts = dict(known.get(settings.language.lower(), known["en"]), consent="")
    own = texts.pop("rating"), texts.pop("decision")
    texts["instructions"] = own[task != "rating"]
    if settings.texts is not None:
        found = read_table(settings.texts)
        if not all(names := [heading_for(it, found.others.columns) for it in ("key", "text")]):
            raise OrthonetError(say("{texts} needs the columns key and text."))
        given = dict(zip(*(as_cells(found.others[it]) for it in names), strict=True))
        if unknown := [it for it in given if it.lower() not in texts]:
            cause = say("{texts}: the page has no text called {}.", examples(unknown))
            raise OrthonetError(cause, f"It has {', '.join(texts)}.")
        texts |= {name.lower(): text for name, text in given.items()}
        notes += found.notes
    elif settings.language.lower() not in known:
        lack = f"The page's own words are in English, as it has only {', '.join(known)}."
        notes.append(warning(lack, say("{texts} replaces them.")))
    for name in ("consent", "instructions"):
        if (path := getattr(settings, name)) is not None:
            texts[name] = read_text(path).strip()
    if not texts["consent"]:
        notes.append(say("The page asks for no consent until {consent} gives it your form."))
    return texts
