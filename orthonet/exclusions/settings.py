"""The options that choose trials."""

from collections.abc import Sequence

from orthonet.core import OrthonetError, named, say
from orthonet.core.settings import argument, option
from orthonet.responses.settings import RatingsSource, ResponseFile


class RatingsFile(ResponseFile):
    where: str | Sequence[str] = option(
        (), "Keep only these trials, or with != leave them out.", "COLUMN=VALUE", many=True
    )
    trim: str | Sequence[str] | None = option(
        None, "Cut response times: 200-3000, 2.5sd or 200-3000,2.5sd.", "RULE", many=True
    )
    keep_errors: bool = option(False, "Analyse the times of wrong responses too.")
    accuracy: str | None = option(None, "The column that says which were correct.", "COLUMN")
    keep_mistimed: bool = option(
        False, "Keep trials whose prime was shown more than a frame too long or too short."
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
