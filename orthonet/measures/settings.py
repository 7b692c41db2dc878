"""The options of the jobs that measure or compare strings."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, TypeAlias

from orthonet.core.settings import Option, Tracked
from orthonet.lexicon.settings import WithLexicon
from orthonet.measures.codes import CODES
from orthonet.models.settings import MODEL_OPTION, ModelSource
from orthonet.tables.settings import ItemFile

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd

Items: TypeAlias = "Iterable[str] | Path | pd.DataFrame"
"""Strings, or a table of them. A file must be a ``Path``, since a lone ``str`` is one item."""


def _measures() -> Collection[str]:
    from orthonet.measures.registry import MEASURES

    return MEASURES


@dataclass(frozen=True)
class ItemSettings(ItemFile, Tracked):
    items: Items
    model: Annotated[ModelSource, MODEL_OPTION] = None


@dataclass(frozen=True, kw_only=True)
class ScoreSettings(ItemSettings, WithLexicon):
    measures: Annotated[
        Sequence[str] | None,
        Option("Compute only this column.", "NAME", choices=_measures, many=True, called="measure"),
    ] = None
    skip_unreadable: Annotated[
        bool, Option("Leave a row empty, and go on, where the model cannot read a string.")
    ] = False


@dataclass(frozen=True, kw_only=True)
class NearestSettings(ItemSettings, WithLexicon):
    count: Annotated[
        int,
        Option(
            "List this many words that are most like each string.",
            low=1,
            high=1000,
            called="nearest",
        ),
    ] = 10


@dataclass(frozen=True)
class SimilaritySettings(Tracked):
    first: Iterable[str]
    second: Iterable[str]
    model: Annotated[ModelSource, MODEL_OPTION] = None
    _: KW_ONLY
    code: Annotated[
        str,
        Option(
            "The model's bridge vectors, or a hand-made letter-position code.",
            choices=("bridge", *CODES),
        ),
    ] = "bridge"
