"""From files, folders and sheets to tables, with those that belong together joined."""

import glob
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from orthonet.core import Note, OrthonetError, PathLike, counted, examples
from orthonet.core.folders import is_result
from orthonet.responses import headings, layouts, numbered
from orthonet.responses.program import PLAIN
from orthonet.responses.programs import read_log, recognise, suffixes
from orthonet.responses.request import Request
from orthonet.responses.settings import RatingsFile
from orthonet.tables import sheets
from orthonet.tables.formats import MAX_ROWS, foreign, read_grids
from orthonet.tables.table import NothingToRead, Table, join

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".jsonl")


def load(
    sources: Sequence[PathLike],
    request: Request,
    how: RatingsFile,
    notes: list[str],
) -> list[Table | NothingToRead]:
    """A table for each set of like files, and the reason for each file that has none."""
    groups: dict[object, list[Table]] = {}
    passed: list[Table | NothingToRead] = []
    rows = 0
    for path in _files(sources, how.items, notes):
        try:
            grids = read_grids(path, how.sheet, how.encoding, notes, read_log)
            # Without its strings, a sheet of numbered items would seem to hold no ratings.
            read = partial(_table, request=request, probe=len(grids) > 1 and not how.items)
            tables = sheets.readable(grids, read, how.sheet, notes)
        except NothingToRead as error:
            passed.append(error)
            continue
        for table in tables:
            groups.setdefault(_kind(table), []).append(table)
            rows += len(table)
        if rows > MAX_ROWS:
            raise OrthonetError(f"The files have more than the limit of {MAX_ROWS:,} rows in all.")
    return [*numbered.spelt([join(tables) for tables in groups.values()], how, notes), *passed]


def _kind(table: Table) -> object:
    """Columns are chosen once for a program's files, as an aborted run may lack some."""
    program = recognise(table.keys)
    if program.questionnaire:
        return table.name
    return tuple(sorted(table.keys)) if program is PLAIN else program


def _table(grid: Table, notes: list[str], *, request: Request, probe: bool) -> Table:
    table = headings.trimmed(grid)
    if not table.header:
        asked = [request.item, request.rating, request.participant]
        table = headings.start_of_table(table, asked, notes)
        headed = headings.has_headings(table) is not False or headings.names_columns(table, asked)
        if not headed:
            notes.append(f"{table.name} has no headings, so its columns go by their numbers.")
        table = headings.with_headings(table, headed, notes)
    # A run may come in several pieces, which make sense only once they are joined.
    if probe and not (table.unit == "trial" and recognise(table.keys).prepare):
        layouts.tidy(table, request, [])
    return table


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
    known, listed = (*_SUFFIXES, *suffixes()), items and Path(items).resolve()
    for pattern in ("*", "**/*"):
        paths = [
            path
            for path in sorted(folder.glob(pattern))
            # Hidden files, and the lock files of an open workbook.
            if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
            and not (listed and path.resolve() == listed)
        ]
        found = [path for path in paths if path.suffix.lower() in known and path.is_file()]
        # A report that was written among the data has every trial again.
        found = [path for path in found if not is_result(path)]
        # E-Prime's data file repeats the log beside it, and R's file the CSV made from it.
        stems = {(path.parent, path.name.partition(".")[0]) for path in found}
        unread = [it for it in paths if (it.parent, it.name.partition(".")[0]) not in stems]
        refusals = [refusal for refusal in map(foreign, unread) if refusal]
        if found:
            used = {*found, *(parent for path in found for parent in path.parents)}
            if others := [path.name for path in paths if path not in used]:
                number = counted(len(others), "other name")
                notes.append(f"Passed over {number} in {folder}: {examples(others, 4)}.")
            notes.extend(Note(f"Not read: {it.cause}", it.remedy) for it in refusals[:3])
            return found
    if refusals:
        more = f" So are {len(refusals) - 1:,} more in {folder}." * (len(refusals) > 1)
        raise OrthonetError(refusals[0].cause + more, refusals[0].remedy)
    raise OrthonetError(f"The folder {folder} has no data files ({', '.join(known)}).")
