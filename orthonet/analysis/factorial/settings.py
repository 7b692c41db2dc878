"""The options of ``analyse``."""

from collections.abc import Sequence

from orthonet.core import PathLike, say
from orthonet.core.settings import Tracked, argument, option
from orthonet.exclusions.settings import RatingsFile
from orthonet.lexicon.settings import WithLanguage, WithLexicon
from orthonet.models.settings import WithModel
from orthonet.responses.settings import RatingsSource


class AnalyseSettings(RatingsFile, WithModel, WithLexicon, WithLanguage, Tracked):
    data: RatingsSource = argument(kw_only=False)
    formula: str | None = option(
        None, 'The model in lme4\'s notation: "log(rt) ~ a * b + (1 | id) + (1 | item)".', "MODEL"
    )
    response: str | None = option(
        None, 'Without a formula, what is analysed: a column, or such as "log(rt)".', "COLUMN"
    )
    factors: str | Sequence[str] = option(
        (), "Without a formula, a factor of the design.", "COLUMN", many=True, called="factor"
    )
    covariates: str | Sequence[str] = option(
        (),
        "Without a formula, a column of numbers or a measure of score. It is centred.",
        "NAME",
        many=True,
        called="covariate",
    )
    family: str | None = option(
        None,
        "binomial is the logistic model, for accuracy or yes and no. Default: gaussian, or without "
        "a formula whichever fits.",
        choices=("gaussian", "binomial"),
    )
    levels: str | Sequence[str] = option(
        (),
        "A factor's levels in order. The others are compared with the first. Default: A to Z.",
        "COLUMN=A,B",
        many=True,
    )
    min_participant_accuracy: float | None = option(
        None,
        "Leave out participants with a lower share correct, such as 0.8.",
        "SHARE",
        low=0,
        high=1,
    )
    min_item_accuracy: float | None = option(
        None, "Then leave out items with a lower share correct.", "SHARE", low=0, high=1
    )
    accuracy: str | None = option(None, "The column that says which were correct.", "COLUMN")
    out: PathLike | None = option(
        None, "A folder for report.html, its figures and tables, and an R script.", writes="folder"
    )

    def check(self) -> None:
        if self.formula is not None:
            self.refuse(["response", "factors", "covariates"], say("beside {formula}"))
        if self.min_participant_accuracy is None and self.min_item_accuracy is None:
            bounds = say("without {min_participant_accuracy} or {min_item_accuracy}")
            self.refuse(["accuracy"], bounds)
