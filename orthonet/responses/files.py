"""From files, folders and sheets to tables, with those that belong together joined."""

import glob
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from orthonet.core import Choice, Note, OrthonetError, PathLike, counted, examples
from orthonet.core.folders import is_result
from orthonet.responses import names
from orthonet.responses.program import PLAIN
from orthonet.responses.programs import read_log, recognise, suffixes
from orthonet.responses.programs.qualtrics import with_current_headings
from orthonet.responses.settings import ResponseFile
from orthonet.tables import headings, sheets
from orthonet.tables.formats import foreign, read_grids
from orthonet.tables.item_columns import ITEM
from orthonet.tables.keys import key
from orthonet.tables.numbers import is_number
from orthonet.tables.table import MAX_ROWS, NothingToRead, Table, join

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_SUFFIXES = (".csv", ".tsv", ".txt", *_WORKBOOKS, ".json", ".jsonl")


def read_tables(
    sources: Sequence[PathLike],
    settings: ResponseFile,
    check_sheet: Callable[[Table], object],
    notes: list[str],
) -> tuple[list[Table], list[NothingToRead]]:
    """A table for each set of like files, and the reason for each file that has none.

    ``check_sheet`` raises ``NothingToRead`` for a sheet that holds no responses.
    """

    def read_sheet(grid: Table, sheet_notes: list[str]) -> Table:
        table = _with_headings(grid, settings, sheet_notes)
        if len(grids) > 1 and grid.unit == "row":
            check_sheet(table)
        return table

    alike: dict[object, list[Table]] = {}
    passed_over = []
    n_rows = 0
    paths = _files(sources, settings.items, notes)
    mixed = len({Path(path).suffix.lower() in _WORKBOOKS for path in paths}) > 1
    for path in paths:
        try:
            grids = read_grids(
                path, settings.sheet, settings.encoding, notes, read_log, mixed=mixed
            )
            tables = sheets.readable(grids, read_sheet, settings.sheet, notes)
        except NothingToRead as error:
            passed_over.append(error)
            continue
        for table in tables:
            alike.setdefault(_kind(table), []).append(table)
            n_rows += len(table)
        if n_rows > MAX_ROWS:
            raise OrthonetError(f"The files have more than the limit of {MAX_ROWS:,} rows in all.")
    return [join(tables) for tables in alike.values()], passed_over


def _kind(table: Table) -> object:
    """Columns are chosen once for a program's files, as an aborted run may lack some."""
    program = recognise(table.keys)
    if program.questionnaire:
        return table.name
    return tuple(sorted(table.keys)) if program is PLAIN else program


def _with_headings(grid: Table, settings: ResponseFile, notes: list[str]) -> Table:
    grid = headings.trimmed(grid)
    if grid.header:
        return grid
    grid = headings.from_first_full_row(grid, notes)
    headed = _is_headed(grid, settings)
    if not headed:
        notes.append(f"{grid.name} has no headings, so its columns go by their numbers.")
    return with_current_headings(headings.with_headings(grid, headed, notes))


def _is_headed(grid: Table, settings: ResponseFile) -> bool:
    first = list(grid.cells[0])
    by_shape = headings.has_headings(grid)
    given = {key(name) for name in (settings.item, settings.rating, settings.participant) if name}
    if by_shape or any(key(cell) in given for cell in first if not is_number(cell)):
        return True
    if not any(map(is_number, first)):
        # In a table of text alone, each cell of a first row of data comes again.
        return not all(cell in grid[column][1:] for column, cell in enumerate(first))
    # Raters in columns are often just numbered, as in item,1,2,3.
    is_named = [bool(re.fullmatch(f"{ITEM}|{names.PARTICIPANT}", key(cell))) for cell in first]
    if by_shape is None and (any(is_named) or not first[0]):
        return True
    if "1" in given or (by_shape is False and not (is_named[0] and len(first) > 2)):
        return False
    option = "participant" if re.fullmatch(names.PARTICIPANT, key(first[0])) else "item"
    choices = [Choice({option: first[0]}, "headings"), Choice({option: "1"}, "data")]
    raise OrthonetError(f"{grid.place(0)}, could be headings or data.", "Choose one", choices)


def _files(sources: Sequence[PathLike], items: PathLike | None, notes: list[str]) -> list[PathLike]:
    files: dict[object, PathLike] = {}
    for source in sources:
        found: Sequence[PathLike] = [source]
        if str(source) != "-" and Path(source).is_dir():
            found = _in_folder(Path(source), items, notes)
        elif "*" in str(source) and not Path(source).exists():
            # Windows shells and Python leave the pattern to us.
            found = sorted(glob.glob(str(source))) or found  # noqa: PTH207
        for path in found:
            if Path(path).resolve() in files:
                notes.append(f"{path} was given twice, and read once.")
            files.setdefault(Path(path).resolve(), path)
    if not files:
        raise OrthonetError("No file was given. Name a file of ratings, or a folder of them.")
    return list(files.values())


def _in_folder(folder: Path, items: PathLike | None, notes: list[str]) -> list[Path]:
    """The folder's own data files or, if it has none, those of its subfolders."""
    known = (*_SUFFIXES, *suffixes())
    item_table = Path(items).resolve() if items else None
    for pattern in ("*", "**/*"):
        paths = [
            path
            for path in sorted(folder.glob(pattern))
            # Hidden files, and the lock files of an open workbook.
            if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
            if path.resolve() != item_table
        ]
        found = [path for path in paths if path.suffix.lower() in known and path.is_file()]
        # A report that was written among the data has every trial again.
        found = [path for path in found if not is_result(path)]
        # E-Prime's data file repeats the log beside it, and R's file the CSV made from it.
        stems = set(map(_stem, found))
        refusals = list(filter(None, (foreign(path) for path in paths if _stem(path) not in stems)))
        if found:
            used = {*found, *(parent for path in found for parent in path.parents)}
            if others := [path.name for path in paths if path not in used]:
                number = counted(len(others), "other name")
                notes.append(f"Passed over {number} in {folder}: {examples(others, 4)}.")
            notes.extend(Note(f"Not read: {note.cause}", note.remedy) for note in refusals[:3])
            return found
    if refusals:
        more = f" So are {len(refusals) - 1:,} more in {folder}." if len(refusals) > 1 else ""
        raise OrthonetError(refusals[0].cause + more, refusals[0].remedy)
    raise OrthonetError(f"The folder {folder} has no data files ({', '.join(known)}).")


def _stem(path: Path) -> Path:
    return path.parent / path.name.partition(".")[0]
