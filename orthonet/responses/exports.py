"""Applying a program's description to what it wrote."""

import json
import re
from dataclasses import replace
from itertools import count
from statistics import mode

import numpy as np
import pandas as pd

from orthonet.responses import names
from orthonet.responses.logs import cells_of, with_columns
from orthonet.responses.program import Export, Program
from orthonet.responses.prompts import families, with_usual_markup
from orthonet.responses.trials import KEPT
from orthonet.tables.keys import key, matching
from orthonet.tables.numbers import is_number
from orthonet.tables.table import Table, distinct, each

_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_IMPORT_ID = re.compile(r"(?i)\{['\"]ImportId")
_ID_OR_DATE = re.compile(r"[Rr]_|\d+[-/.]\d+[-/.]")


def prepared(table: Table, program: Program, notes: list[str]) -> Export:
    """An export with a row for each answer, and the rows that its program says are no trials."""
    export = Export(table, pd.Categorical(np.array([KEPT], dtype=object)).repeat(len(table)))
    if program.prepare:
        program.prepare(export, notes)
    for rows in program.not_trials:
        export.mark(rows.find_in(export.table), rows.reason)
    for blank in program.blank:
        export.table.cells[export.table.cells == blank] = ""
    for column in matching(export.table.keys, f"{names.RATING}|{program.response}"):
        export = _unpacked(export, column)
    return export


def without_wording(table: Table) -> tuple[Table, list[str]]:
    """A questionnaire less its further rows of headings, and the wording of each question."""
    wording, n_rows = table.header, 0
    for cells in table.cells[:2]:
        is_response = any(is_number(cell) or _ID_OR_DATE.match(cell) for cell in cells)
        if not any(map(_IMPORT_ID.match, cells)):
            if n_rows or is_response:
                break
            wording = [cell or name for cell, name in zip(cells, table.header, strict=True)]
        n_rows += 1
    return table.take(slice(n_rows, None)), wording


def bookkeeping(table: Table, wording: list[str], program: Program) -> set[int]:
    """The program's own columns, by their headings or by a question's wording."""
    found = [
        (column, texts[column])
        for texts in (table.header, wording)
        for column in matching([key(text) for text in texts], program.own)
    ]
    own = {column for column, _ in found}
    if not program.questionnaire or not own:
        return own
    # They come first. Among the questions, a plain word such as "status" is an item.
    first_question = next(column for column in count(min(own)) if column not in own)
    return {
        column
        for column, text in found
        if column < first_question or not _PLAIN_WORD.fullmatch(text)
    }


def _unpacked(export: Export, column: int) -> Export:
    """A cell such as {"Q0": 3, "Q1": 5} becomes a row for each question."""
    table = export.table
    answers = {cell: _answers(cell) for cell in distinct(table[column]) if cell.startswith("{")}
    if not any(answers.values()):
        return export
    by_row = [answers.get(cell) or [("", cell)] for cell in table[column]]
    rows = np.arange(len(table)).repeat([len(pairs) for pairs in by_row])
    questions, responses = np.array([pair for pairs in by_row for pair in pairs], dtype=object).T
    table = table.take(rows)
    table.cells[:, column] = responses
    questions = np.where(questions == "", cells_of(table, "question"), questions)
    return replace(
        export, table=with_columns(table, {"question": questions}), reasons=export.reasons[rows]
    )


def _answers(cell: str) -> list[tuple[str, str]]:
    try:
        answers = json.loads(cell)
    except (ValueError, RecursionError):
        return []
    return [(name, "" if value is None else str(value).strip()) for name, value in answers.items()]


def shown_items(table: Table, candidates: list[int]) -> tuple[int, dict[str, str]] | None:
    """Of the columns that show the item among other text, the richest, and each text's item."""
    found = {column: families(distinct(table[column])) for column in candidates}
    found = {column: screens for column, screens in found.items() if screens}
    if not found:
        return None
    column = max(found, key=lambda column: len(set(found[column][0].values())))
    main, *others = found[column]
    items = with_usual_markup(main)
    # Another screen about the same items may be another question.
    for other in others:
        if 2 * len(set(main.values()) & set(other.values())) > len(set(other.values())):
            items |= other
    if table.keys[column] == "question" and "trialtype" in table.keys:
        # Questions such as "age" have one-word names too, but come from another kind of page.
        pages = dict(zip(table[column], cells_of(table, "trialtype"), strict=True))
        usual = mode(each(table[column][np.isin(table[column], list(items))], pages.get))
        items = {text: item for text, item in items.items() if pages[text] == usual}
    return column, items
