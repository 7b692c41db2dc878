"""The options that say what a planned or simulated study's population is like."""

from collections.abc import Sequence

from orthonet.core.settings import Option, Settings, option

RESPONSES = ("rt", "accuracy", "rating")
SDS = ("participant", "item", "residual", "participant-slope", "item-slope")
LEVELS_OPTION = Option(
    "A factor's levels in order. The others are compared with the first. Default: A to Z.",
    "COLUMN=A,B",
    many=True,
)


class PopulationSettings(Settings):
    effects: str | Sequence[str] = option(
        (),
        "An effect in the response's unit: type=30 for two levels, type=20,35 for three, and "
        "a:b=15 for a difference of differences.",
        "TERM=SIZE",
        many=True,
        called="effect",
    )
    sds: str | Sequence[str] = option(
        (),
        f"An SD in the response's unit, in place of the default: {', '.join(SDS)}.",
        "NAME=SIZE",
        many=True,
        called="sd",
    )
    error_rate: float | None = option(
        None, "The share of wrong responses, in place of the default.", "SHARE", low=0, high=0.5
    )
    levels: str | Sequence[str] = option((), LEVELS_OPTION)
