"""The options of ``power``."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from orthonet.core import OrthonetError, PathLike, say
from orthonet.core.settings import Tracked, argument, option
from orthonet.responses.settings import RatingsSource
from orthonet.stats.settings import RESPONSES, PopulationSettings
from orthonet.tables.settings import TableFile

if TYPE_CHECKING:
    import pandas as pd


class PowerSettings(PopulationSettings, TableFile, Tracked):
    lists: "PathLike | pd.DataFrame" = argument(kw_only=False)
    factors: str | Sequence[str] = option(
        (),
        "A column of the lists, or NAME=A,B for groups of participants. Those with an effect "
        "are factors anyway.",
        "COLUMN",
        many=True,
        called="factor",
    )
    participants: "str | int | Sequence[int]" = option(
        (),
        "Numbers of participants. Default: balanced ones, up to a power of 90%.",
        "N,N",
        many=True,
    )
    items: "str | int | Sequence[int]" = option(
        (),
        "Numbers of items in all lists together. Default: as many as they have.",
        "N,N",
        many=True,
    )
    response: str = option(
        "rt",
        "What is analysed. Sizes are in milliseconds, proportions correct or points of the scale.",
        choices=RESPONSES,
    )
    points: int = option(7, "The points of the rating scale.", low=2, high=11)
    pilot: "RatingsSource | None" = option(
        None, "Take the SDs from these data, which have the same factors.", "FILE", many=True
    )
    report: PathLike | None = option(
        None, "Write a page with the curves and the paragraph to this folder.", writes="folder"
    )

    def check(self) -> None:
        if not self.effects:
            cause = say("There is no effect in {effects}.")
            raise OrthonetError(cause, say("Give each with its size, as in {effects:type=30}."))
        if self.response == "rating":
            self.refuse(["error_rate"], "on ratings")
        else:
            self.refuse(["points"], "unless the response is a rating")
