"""A user's column of text as numbers, or as the levels of a factor. What is missing is NaN."""

from collections.abc import Iterable

import pandas as pd

from orthonet.core import OrthonetError, examples, warning
from orthonet.tables import numbers

# A factor may well have a level called none or null, and # is a usual neutral prime.
_NO_LEVEL = numbers.MISSING - {"none", "null", "-", "–", "#", "?"}


def as_numbers(cells: pd.Series, remedy: str, notes: list[str]) -> pd.Series | None:
    """None if it is mostly text. ``remedy`` is for a column with some text among its numbers."""
    values = [cell for cell in cells.unique() if not numbers.is_missing(cell)]
    words = [cell for cell in values if not numbers.is_number(cell)]
    if 2 * len(words) >= len(values):
        return None
    if words:
        cause = f"The column {cells.name} has numbers, but also {examples(words)}."
        raise OrthonetError(cause, remedy)
    return cells.map(numbers.settle(set(values), notes)).astype(float)


def as_levels(cells: pd.Series, notes: list[str]) -> pd.Series:
    given = cells.where(~cells.str.lower().isin(_NO_LEVEL))
    levels = one_case(given, f"levels of {cells.name}", notes)
    if alike := lookalikes(levels.dropna().unique()):
        cause = f"{cells.name} has levels that look alike: {examples(alike)}."
        notes.append(warning(cause, "If they are one level, spell them the same."))
    return levels


def lookalikes(values: Iterable[str]) -> list[str]:
    """The values that differ from another only by a final stop, or by the width of a letter."""
    names = pd.Series(list(values), dtype=object)
    names = names[~names.str.casefold().duplicated()]
    plain = names.str.normalize("NFKC").str.casefold()
    plain = plain.str.replace(r"(?<=\w)[.,;]+$", "", regex=True)
    return names[plain.duplicated(keep=False)].tolist()


def one_case(cells: pd.Series, what: str, notes: list[str]) -> pd.Series:
    """Each value as it was first written, whatever its case."""
    first = cells.groupby(cells.astype(object).str.casefold()).transform("first")
    if merged := cells[cells.notna() & (cells != first)].unique().tolist():
        notes.append(f"Among the {what}, letter case was ignored: {examples(merged)}.")
    return first


def as_cells(cells: pd.Series) -> pd.Series:
    """A column from a file or from a DataFrame, with nothing for a missing value."""
    return cells.astype(object).where(cells.notna(), "").map(str).str.strip().astype(object)
