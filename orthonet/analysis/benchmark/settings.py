"""The options of ``benchmark``."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

from orthonet.core import PathLike
from orthonet.core.settings import Seeded, Tracked, argument, option
from orthonet.lexicon.settings import WithLanguage, WithLexicon
from orthonet.measures.settings import ALL
from orthonet.models.settings import MODEL_OPTION, ModelSource

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from orthonet.models.model import Model

USUAL = ("wordlikeness", "P", "difficulty")

OwnMeasure: TypeAlias = "Callable[[list[str], Model], ArrayLike]"
"""Gives a number for each string, as ``score`` would."""


def _measures() -> list[str]:
    from orthonet.measures.registry import NUMERIC

    return [*NUMERIC, ALL]


class BenchmarkSettings(WithLexicon, WithLanguage, Seeded, Tracked):
    studies: PathLike = argument(kw_only=False)
    model: "ModelSource | Sequence[ModelSource]" = option(
        None, MODEL_OPTION.help, "FILE", many=True
    )
    measures: Sequence[str] | None = option(
        None,
        f"What to score with each model. Default: {', '.join(USUAL)}.",
        "NAME",
        choices=_measures,
        many=True,
        called="measure",
    )
    own: Mapping[str, OwnMeasure] | None = None
    folder: PathLike | None = option(
        None, "Where the studies' paths start. Default: the folder of the TOML file.", "DIR"
    )
    report: PathLike | None = option(
        None, "Write a page with a figure and paired differences to this folder.", writes="folder"
    )
