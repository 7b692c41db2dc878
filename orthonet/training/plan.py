"""What to train: the settings, and the members that they imply."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from orthonet.core import defaults
from orthonet.core.errors import OrthonetError, check_choice

LIMITS = {"members": 100, "hidden": 4000, "bridge": 4000, "steps": 100_000_000}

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


@dataclass(frozen=True)
class Plan:
    """The options of ``orthonet train``. None leaves a value to the recipe."""

    encoder: str = "srn"
    recipe: str = "fast"
    seed: int = defaults.SEED
    steps: int | None = None
    members: int = 1
    hidden: int = 500
    bridge: int = 500
    encoder_lr: float | None = None
    decoder_lr: float | None = None
    noise: float = 0.0
    vowel_bank: bool = True
    embeddings: str | None = None

    def __post_init__(self) -> None:
        check_choice("encoder", self.encoder, defaults.ENCODERS)
        check_choice("recipe", self.recipe, defaults.RECIPES)
        for name, (low, high) in ({n: (1, v) for n, v in LIMITS.items()} | _SEEDS).items():
            value = getattr(self, name)
            if (name, value) != ("steps", None) and not (
                type(value) is int and low <= value <= high
            ):
                raise OrthonetError(
                    f"{option(name)} must be a whole number from {low} to {high:,}; got {value!r}."
                )
        for name in ("encoder_lr", "decoder_lr", "noise"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int | float) and 0 <= value < math.inf):
                raise OrthonetError(f"{option(name)} must be a number, 0 or more; got {value!r}.")
        check_choice("vowel_bank", self.vowel_bank, (True, False))
        for name in _SPECIFIC - _USED[self.encoder]:
            if getattr(self, name) != getattr(Plan, name):
                raise OrthonetError(
                    f"{option(name)} has no effect on --encoder {self.encoder}. Leave it out."
                )
        if self.noise and self.recipe == "paper":
            raise OrthonetError("The paper's recipe has no noise. Leave out --noise or --recipe.")

    def member(self, number: int) -> tuple[str, "Plan"]:
        """The role and the plan of one member. The first is what plain ``train`` makes."""
        if number == 0:
            return "prediction" if self.encoder == "elman" else "copy", replace(self, members=1)
        seed = int(np.random.SeedSequence([self.seed, number]).generate_state(1)[0])
        plan = replace(self, members=1, seed=seed)
        if self.encoder != "srn":
            return self.member(0)[0], plan
        role = list(ROLES)[(number - 1) % len(ROLES)]
        if role == "copy":
            return role, plan
        own = dict(ROLES[role])
        own |= {name: min(own[name], getattr(self, name)) for name in own.keys() & _WIDTHS}
        # A few steps are for trying things out. The paper's many are for its own recipe.
        if self.steps is not None and self.recipe == "fast":
            own["steps"] = self.steps
        return role, Plan(seed=seed, **own)


def option(name: str) -> str:
    """The command-line spelling of a setting."""
    return "--no-vowel-bank" if name == "vowel_bank" else "--" + name.replace("_", "-")


_WIDTHS = {"hidden", "bridge"}
_SEEDS = {"seed": (0, 2**32 - 1)}
_SLOTS = {"hidden", "bridge", "vowel_bank", "decoder_lr"}
_USED = {
    "srn": _SLOTS | {"recipe", "encoder_lr", "noise"},
    "bee": {"embeddings"},
    "elman": _SLOTS - {"bridge"},
    "slots-left": _SLOTS,
    "slots-right": _SLOTS,
}
_SPECIFIC = set().union(*_USED.values())
