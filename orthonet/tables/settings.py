"""The options that say how to read a user's file."""

from dataclasses import dataclass
from typing import Annotated

from orthonet.core.settings import Option, Settings


@dataclass(frozen=True, kw_only=True)
class Encoded(Settings):
    encoding: Annotated[str | None, Option("The file's encoding, such as cp1251.", "NAME")] = None


@dataclass(frozen=True, kw_only=True)
class TableFile(Encoded):
    sheet: Annotated[str | None, Option("The sheet of a workbook.", "NAME")] = None


@dataclass(frozen=True, kw_only=True)
class ItemFile(TableFile):
    item: Annotated[str | None, Option("The column that holds the letter strings.", "COLUMN")] = (
        None
    )
