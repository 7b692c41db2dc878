"""From a table whose layout is known to a row for each response, still as text."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError
from orthonet.responses.columns import pair_codes
from orthonet.responses.layout import Layout, items_in
from orthonet.responses.program import Export, Program
from orthonet.responses.programs.own import ORTHONET
from orthonet.responses.prompts import bare
from orthonet.responses.screens import mark_practice, mark_screens, replies_to
from orthonet.responses.trials import KEPT, PRACTICE, UNRATED
from orthonet.tables.numbers import is_missing
from orthonet.tables.table import Table, each
from orthonet.tables.writing import unguarded


def from_long(
    export: Export, layout: Layout, program: Program, predictors: Sequence[int]
) -> pd.DataFrame:
    """The columns of `TrialTable.frame`, but for the role."""
    table = export.table
    rows = np.arange(len(table), dtype=np.int32)
    columns = np.full(len(table), layout.responses[0], dtype=np.int32)
    replies = replies_to(table, program, layout.responses[0])
    # Each block may have its own column of responses.
    for column in layout.responses[1:]:
        is_given = ~each(table[column], is_missing, bool)
        if (twice := is_given & ~each(table.cells[rows, columns], is_missing, bool)).any():
            cause = f"{table.place(twice.argmax())}, has a rating in several of the columns."
            raise OrthonetError(cause, "Choose one", table.offer("rating", layout.responses))
        columns[is_given] = column
        replies[is_given] = replies_to(table, program, column)[is_given]

    ids = _ids(table, layout.participant)
    items = categories(items_in(table, layout.item, layout.shown), _plain_item)
    export.mark(items == "", "with no item")
    if layout.item is None and predictors:
        export.mark((table.cells[:, predictors] == "").all(axis=1), "with no item or condition")
    participants = pair_codes(table.files, ids)
    if program is not ORTHONET:
        mark_practice(export, participants, [*predictors, layout.item])
        if not (export.reasons == KEPT).any():
            # A lab may have built its whole experiment in a list called Practice.
            export.reasons[(export.reasons == PRACTICE) & (items != "")] = KEPT
    frame = pd.DataFrame({"participant": ids, "item": items, "row": rows, "column": columns})
    frame["response"] = categories(table.cells[rows, columns])
    frame["reply"] = categories(replies)
    mark_screens(export, program, participants, items, frame["reply"].array)
    return frame.assign(reason=export.reasons)


def from_wide(
    export: Export, layout: Layout, by_file: bool, file_names: dict[str, str]
) -> pd.DataFrame:
    """A row for each filled cell, and one for each row of the table that has none."""
    table = export.table
    filled = table.cells[:, layout.responses] != ""
    if layout.item is not None:
        export.mark(table[layout.item] == "", "with no item")
    is_blank = ~filled.any(axis=1)
    export.mark(is_blank, UNRATED)
    filled[is_blank, 0] = True
    rows, positions = np.array(np.nonzero(filled), dtype=np.int32)
    columns = np.array(layout.responses, dtype=np.int32)[positions]
    if layout.item is not None:
        ids = categories(list(map(table.title, layout.responses)))[positions]
        items = categories(table[layout.item], _plain_item)[rows]
    else:
        has_ids = layout.participant is not None or by_file
        raters = _ids(table, layout.participant) if has_ids else _row_names(table, file_names)
        ids = raters[rows]
        items = categories(list(layout.items_by_column.values()), _plain_item)[positions]
    frame = pd.DataFrame({"participant": ids, "item": items, "row": rows, "column": columns})
    frame["response"] = categories(table.cells[rows, columns])
    frame["reply"] = categories(frame["response"], lambda cell: "" if is_missing(cell) else cell)
    return frame.assign(reason=export.reasons[rows])


def categories(
    cells: np.ndarray | pd.Series | list[str], clean: Callable[[str], str] = str
) -> pd.Categorical:
    """Cells as categories, which take little memory and are quick to compare."""
    codes, values = pd.factorize(np.array(cells, object) if isinstance(cells, list) else cells)
    return pd.Categorical(np.array(list(map(clean, values)), dtype=object))[codes]


def _ids(table: Table, column: int | None) -> pd.Categorical:
    if column is None:
        return categories(table.files, lambda _: "")
    return categories(table[column], unguarded)


def _row_names(table: Table, file_names: dict[str, str]) -> pd.Categorical:
    rows = zip(table.files, table.lines, strict=True)
    return categories([f"{file_names[file]} {line}" for file, line in rows])


def _plain_item(cell: str) -> str:
    return bare(unguarded(cell))
