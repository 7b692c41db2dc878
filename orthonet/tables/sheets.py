"""Choosing among the sheets of a workbook."""

from collections.abc import Callable
from typing import TypeVar

from orthonet.core import Choice, OrthonetError, examples, named
from orthonet.tables.table import NothingToRead, Table, none_of

_Result = TypeVar("_Result")


def readable(
    grids: list[Table],
    read: Callable[[Table, list[str]], _Result],
    sheet: str | None,
    notes: list[str],
) -> list[_Result]:
    """What ``read`` makes of the one sheet that it can read, or of all if ``sheet`` is ``*``."""
    if len(grids) == 1:
        return [read(grids[0], notes)]
    found: dict[str, _Result | OrthonetError] = {}
    passed: list[NothingToRead] = []
    for grid in grids:
        own: list[str] = []
        try:
            found[grid.name] = read(grid, own)
            notes.extend(own)
        except NothingToRead as error:
            passed.append(error)
        except OrthonetError as error:
            found[grid.name] = error
    if not found:
        raise none_of(passed) if passed else NothingToRead("The workbook has no visible sheet.")
    if len(found) > 1 and sheet is None and grids[0].unit == "row":
        book = grids[0].name.rpartition(", sheet ")[0]
        choices = [named("sheet", name.rpartition(", sheet ")[2]) for name in list(found)[:12]]
        choices.append(Choice({"sheet": "*"}, "all of them"))
        raise OrthonetError(f"{book} has data on several sheets.", "Choose one", choices)
    if passed:
        skipped = examples((grid.name for grid in grids if grid.name not in found), 8, 200)
        notes.append(f"Found nothing to read in {skipped}.")
    results = []
    for result in found.values():
        if isinstance(result, OrthonetError):
            raise result
        results.append(result)
    return results
