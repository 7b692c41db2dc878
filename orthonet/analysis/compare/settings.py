"""The options of ``rate_compare``."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated

from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike
from orthonet.core.notes import say
from orthonet.core.settings import Option, Seeded, Tracked
from orthonet.lexicon.settings import WithLexicon
from orthonet.models.settings import MODEL_OPTION, ModelSource
from orthonet.responses.settings import RatingsFile, RatingsSource

FLAGGED = "flagged"


@dataclass(frozen=True)
class CompareSettings(RatingsFile, WithLexicon, Seeded, Tracked):
    ratings: RatingsSource
    _: KW_ONLY
    predictor: Annotated[
        str, Option("A measure that score gives, such as old20, or a column of your file.", "NAME")
    ] = "P"
    exclude: Annotated[
        str | Sequence[str],
        Option(
            f"Leave out a rater. {FLAGGED}, or no name, is all whom the summary flags.",
            "[RATER]",
            many=True,
            alone=FLAGGED,
        ),
    ] = ()
    max_p: Annotated[
        float | None, Option("Leave out items with a higher P. The paper used 4.", "P")
    ] = None
    model: Annotated[
        "ModelSource | Sequence[ModelSource]",
        replace(MODEL_OPTION, help=f"{MODEL_OPTION.help} Several are compared.", many=True),
    ] = None
    out: Annotated[
        PathLike | None,
        Option(
            "A folder for report.html, its figures and tables, and an R script.", writes="folder"
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.predictor in ("participant", "item", "rating"):
            cause = f"The {self.predictor} cannot be the predictor."
            raise OrthonetError(cause, say("Name a measure, as in {predictor:P}."))
        if self.max_p is not None and not self.max_p > 0:
            raise OrthonetError(
                say("{max_p} must be above 0; got {}.", self.max_p), "The paper used 4."
            )
