"""The options that say how to read participants' responses."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from orthonet.core import OrthonetError, PathLike, named, say
from orthonet.core.settings import argument, option
from orthonet.tables.settings import ItemFile

if TYPE_CHECKING:
    import pandas as pd

RatingsSource: TypeAlias = "PathLike | Sequence[PathLike] | pd.DataFrame"


class RatingsFile(ItemFile):
    rating: str | None = option(None, "The column that holds the responses.", "COLUMN")
    participant: str | None = option(None, 'The column that names the raters, or "file".', "COLUMN")
    scale: str | Sequence[str] | None = option(
        None, 'Numbers for worded responses: "bad,fair,good" or "j=0,f=1".', "LABELS", many=True
    )
    where: str | Sequence[str] = option(
        (), "Keep only these trials, or with != leave them out.", "COLUMN=VALUE", many=True
    )
    trim: str | Sequence[str] | None = option(
        None, "Cut response times: 200-3000, 2.5sd or 200-3000,2.5sd.", "RULE", many=True
    )
    items: PathLike | None = option(
        None, "A table that gives each item number its string, as DMDX's data need.", "FILE"
    )
    as_is: bool = option(False, "Analyse odd values as they stand, with a warning and no question.")


class PreviewSettings(RatingsFile):
    ratings: RatingsSource = argument(kw_only=False)
    predictor: str | None = option(None, "A column to read along with the ratings.", "COLUMN")


class OptionalRatings(RatingsFile):
    ratings: "RatingsSource | None" = option(
        None, "Compare with these people's ratings.", "FILE", many=True
    )

    def check(self) -> None:
        for name in self.changed(RatingsFile) if self.ratings is None else ():
            raise OrthonetError(
                say("{} says how to read {ratings}.", named(name)), "Give that too."
            )
