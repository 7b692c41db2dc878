"""The members that a plan implies."""

from dataclasses import replace
from typing import Any

import numpy as np

from orthonet.training.settings import Plan

# The members that follow a sequence encoder in an ensemble, in order and then round again.
ROLES: dict[str, dict[str, Any]] = {
    "prediction": {"encoder": "elman", "hidden": 350, "vowel_bank": False},
    "narrow": {"hidden": 250, "bridge": 24, "steps": 800},
    "noisy": {
        "hidden": 200, "bridge": 50, "steps": 600, "noise": 0.6, "vowel_bank": False,
        "encoder_lr": 9e-4, "decoder_lr": 1.6e-3,
    },
    "copy": {},
}  # fmt: skip
_WIDTHS = {"hidden", "bridge"}


def member_plan(whole: Plan, number: int) -> tuple[str, Plan]:
    """The role and the plan of one member. The first is what plain ``train`` makes."""
    role = "prediction" if whole.encoder == "elman" else "copy"
    if number == 0:
        return role, replace(whole, members=1)
    seed = int(np.random.SeedSequence([whole.seed, number]).generate_state(1)[0])
    if whole.encoder == "srn":
        role = list(ROLES)[(number - 1) % len(ROLES)]
    if whole.encoder != "srn" or role == "copy":
        return role, replace(whole, members=1, seed=seed)
    own = dict(ROLES[role])
    own |= {name: min(own[name], getattr(whole, name)) for name in own.keys() & _WIDTHS}
    # A few steps are for trying things out. The paper's many are for its own recipe.
    if whole.steps is not None and whole.recipe != "paper":
        own["steps"] = whole.steps
    # Ensembles of the paper's recipe must stay reproducible, so their helpers keep to fast.
    return role, Plan(seed=seed, recipe="standard" if whole.recipe == "standard" else "fast", **own)
