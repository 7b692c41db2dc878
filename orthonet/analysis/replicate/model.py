"""The replication's own model, of which no step is trained twice."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from orthonet.analysis.replicate.settings import ReplicateSettings
from orthonet.core.folders import MANIFEST, Folder
from orthonet.lexicon.settings import CORPUS
from orthonet.models import storage
from orthonet.models.loading import load_model
from orthonet.models.model import Model
from orthonet.report.page import page_files
from orthonet.training.checkpoint import checkpoint_path
from orthonet.training.earlier_recipe import keeps_to_fast
from orthonet.training.run import train
from orthonet.training.settings import Plan

MODEL = "model.safetensors"


def trained_model(settings: ReplicateSettings, notes: list[str]) -> Model:
    """The folder's model if it has these settings, or else one trained from its checkpoint."""
    path = Path(settings.out, MODEL)
    finished, begun = storage.peek(path) or {}, storage.peek(checkpoint_path(path)) or {}
    begun, recipe = begun | begun.get("plan", {}), settings.recipe
    stored = [(begun or finished).get("recipe")]
    if "recipe" not in settings.given and keeps_to_fast(settings.out, stored, notes):
        recipe = "fast"
    plan = asdict(Plan(recipe=recipe, seed=settings.seed))
    resume = _is_of(plan, begun)
    if not resume and _is_of(plan, finished):
        notes.append(f"Took {path}, which has these settings. Delete it to train afresh.")
        return load_model(path)
    folder = Folder(Path(settings.out), "model", _earlier)
    folder.reserve([MODEL])
    training = train(
        **plan, out=path, resume=resume, device=settings.device, progress=settings.progress
    )
    folder.adopt(MODEL)
    notes += training.notes
    return training.model


def _is_of(plan: Mapping[str, Any], header: Mapping[str, Any]) -> bool:
    """A file that is older than an option was trained with that option's default."""
    stored = asdict(Plan()) | dict(header)
    same = all(stored[name] == value for name, value in plan.items())
    return bool(header) and same and header["corpus"]["name"] == CORPUS


def _earlier(folder: Path) -> list[str]:
    """Where a manifest leaves the model out, the report was of a model that the user brought."""
    ours = "table_1_paper.csv" in page_files(folder) and not (folder / MANIFEST).exists()
    return [MODEL] if ours else []
