"""The options of ``rate_compare``."""

from collections.abc import Sequence

from orthonet.core import OrthonetError, PathLike, say
from orthonet.core.settings import Seeded, Tracked, argument, option
from orthonet.exclusions.settings import RatingsFile
from orthonet.lexicon.settings import WithLanguage, WithLexicon
from orthonet.models.settings import MODEL_OPTION, ModelSource
from orthonet.responses.settings import RatingsSource

FLAGGED = "flagged"


class CompareSettings(RatingsFile, WithLexicon, WithLanguage, Seeded, Tracked):
    ratings: RatingsSource = argument(kw_only=False)
    predictor: str = option(
        "P", "A measure that score gives, such as old20, or a column of your file.", "NAME"
    )
    exclude: str | Sequence[str] = option(
        (),
        f"Leave out a rater. {FLAGGED}, or no name, is all whom the summary flags.",
        "[RATER]",
        many=True,
        alone=FLAGGED,
    )
    max_p: float | None = option(
        None, "Leave out items with a higher P. The paper used 4.", "P", above=0
    )
    model: "ModelSource | Sequence[ModelSource]" = option(
        None, f"{MODEL_OPTION.help} Several are compared.", "FILE", many=True
    )
    out: PathLike | None = option(
        None, "A folder for report.html, its figures and tables, and an R script.", writes="folder"
    )

    def check(self) -> None:
        if self.predictor in ("participant", "item", "rating"):
            cause = f"The {self.predictor} cannot be the predictor."
            raise OrthonetError(cause, say("Name a measure, as in {predictor:P}."))
