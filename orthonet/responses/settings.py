"""The options that say how to read participants' responses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, TypeAlias

from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike
from orthonet.core.notes import named, say
from orthonet.core.settings import Option
from orthonet.tables.settings import ItemFile

if TYPE_CHECKING:
    import pandas as pd

RatingsSource: TypeAlias = "PathLike | Sequence[PathLike] | pd.DataFrame"


@dataclass(frozen=True, kw_only=True)
class RatingsFile(ItemFile):
    rating: Annotated[str | None, Option("The column that holds the responses.", "COLUMN")] = None
    participant: Annotated[
        str | None, Option('The column that names the raters, or "file".', "COLUMN")
    ] = None
    scale: Annotated[
        str | None, Option('Numbers for worded responses: "bad,fair,good" or "j=0,f=1".', "LABELS")
    ] = None
    where: Annotated[
        str | Sequence[str],
        Option("Keep only these trials, or with != leave them out.", "COLUMN=VALUE", many=True),
    ] = ()
    trim: Annotated[
        str | None, Option("Cut response times: 200-3000, 2.5sd or 200-3000,2.5sd.", "RULE")
    ] = None


@dataclass(frozen=True, kw_only=True)
class OptionalRatings(RatingsFile):
    ratings: Annotated[
        "RatingsSource | None", Option("Compare with these people's ratings.", "FILE", many=True)
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.changed(RatingsFile) if self.ratings is None else ():
            raise OrthonetError(
                say("{} says how to read {ratings}.", named(name)), "Give that too."
            )
