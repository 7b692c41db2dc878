"""The options that say how to read participants' responses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from orthonet.core import PathLike
from orthonet.core.settings import option
from orthonet.tables.settings import ItemFile

if TYPE_CHECKING:
    import pandas as pd

RatingsSource: TypeAlias = "PathLike | Sequence[PathLike] | pd.DataFrame"


class ResponseFile(ItemFile):
    rating: str | None = option(None, "The column that holds the responses.", "COLUMN")
    participant: str | None = option(None, 'The column that names the raters, or "file".', "COLUMN")
    scale: str | Sequence[str] | None = option(
        None, 'Numbers for worded responses: "bad,fair,good" or "j=0,f=1".', "LABELS", many=True
    )
    items: PathLike | None = option(
        None, "A table that gives each item number its string, as DMDX's data need.", "FILE"
    )


@dataclass(frozen=True)
class Variables:
    """The columns that a caller knows of by name. A table need not have them all."""

    response: str | None = None
    #: These are never taken for the items or the response.
    predictors: Sequence[str] = ()
    #: The participants and the items are looked for among these first.
    groups: Sequence[str] = ()
    #: Whether the items must be letter strings. If not, they may be numbers, or absent.
    needs_strings: bool = True
