"""Applying a program's description to what it wrote."""

import json
import re
from dataclasses import replace
from itertools import count
from statistics import mode

import numpy as np

from orthonet.core import Note, counted, named, say
from orthonet.responses import names
from orthonet.responses.program import Program
from orthonet.responses.prompts import families, set_alike
from orthonet.responses.scales import Scale
from orthonet.tables.keys import key, matching
from orthonet.tables.numbers import is_number
from orthonet.tables.table import Table, distinct, each

_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


def questions(table: Table) -> tuple[Table, list[str]]:
    """A questionnaire less its further rows of headings, and the wording of each question."""
    wording, rows = table.header, 0
    for cells in table.cells[:2]:
        if not any(re.match(r"(?i)\{['\"]ImportId", cell) for cell in cells):
            # A response has an id or a date.
            if rows or any(
                is_number(it) or re.match(r"[Rr]_|\d+[-/.]\d+[-/.]", it) for it in cells
            ):
                break
            wording = [cell or name for cell, name in zip(cells, table.header, strict=True)]
        rows += 1
    return table.take(slice(rows, None)), wording


def bookkeeping(table: Table, wording: list[str], program: Program) -> set[int]:
    """The program's own columns, by their headings or by a question's wording."""
    found = [(table.header, it) for it in matching(table.keys, program.own)]
    found += [(wording, it) for it in matching([key(text) for text in wording], program.own)]
    own = {column for _, column in found}
    if not program.questionnaire or not own:
        return own
    # They come first. Among the questions, a plain word such as "status" is an item.
    first = next(it for it in count(min(own)) if it not in own)
    return {it for texts, it in found if it < first or not _PLAIN_WORD.fullmatch(texts[it])}


def tidy(table: Table, program: Program, scale: Scale, notes: list[str]) -> Table:
    """An export less the rows that are not trials, with a row for each answer."""
    if program.prepare:
        table = program.prepare(table, notes)
    for pattern, value, reason in program.skip:
        table = table.without(_rows(table, pattern, value), reason, notes)
    if program.blank or program.key_codes:
        cells = table.cells.copy()
        for blank in program.blank:
            cells[cells == blank] = ""
        for column in matching(table.keys, program.key_codes):
            cells[:, column] = each(cells[:, column], lambda code: _key(code, scale))
        table = replace(table, cells=cells)
    for column in matching(table.keys, f"{names.RATING}|{program.response}"):
        table = _unpacked(table, column)
    return table


def flag(table: Table, program: Program, notes: list[str]) -> None:
    """Point out the rows that stay, though the user may not want them."""
    for pattern, value, remark in program.flag:
        rows = _rows(table, pattern, value)
        if rows.any():
            conditions = [
                f"{table.title(column)}!={cell}"
                for column in _first_of_each(table, pattern)
                for cell in distinct(table[column])
                if re.fullmatch(value, cell, re.IGNORECASE | re.DOTALL)
            ]
            where = named("where", conditions if conditions[1:] else conditions[0])
            cause = f"Kept {counted(int(rows.sum()), 'row')} {remark} ({table.places(rows)})."
            notes.append(Note(cause, say("To leave them out, add {}.", where)))


def _rows(table: Table, pattern: str, value: str) -> np.ndarray:
    rows = np.zeros(len(table), dtype=bool)
    for column in _first_of_each(table, pattern):
        rows |= each(table[column], re.compile(value, re.IGNORECASE | re.DOTALL).fullmatch, bool)
    return rows


def _first_of_each(table: Table, pattern: str) -> list[int]:
    """A second column of the same name is the user's."""
    return [it for it in matching(table.keys, pattern) if table.keys.index(table.keys[it]) == it]


def _key(code: str, scale: Scale) -> str:
    """The key that has a JavaScript key code. Only a scale can make a code a rating."""
    if not re.fullmatch(r"-?\d{1,3}(\.0)?", code) or (code in scale and float(code) > 12):
        return code
    number = int(float(code))
    if 48 <= number <= 90 or 96 <= number <= 105:
        # The keypad's digits come 48 after those of the top row.
        return chr(number - 48 * (number >= 96)).lower()
    named_keys = {
        -1: "", 13: "enter", 32: "", 37: "leftarrow", 38: "uparrow", 39: "rightarrow",
        40: "downarrow", 188: "comma", 190: "period", 191: "slash",
    }  # fmt: skip
    return named_keys.get(number, code if number < 32 else f"key{number}")


def _unpacked(table: Table, column: int) -> Table:
    """A cell such as {"Q0": 3, "Q1": 5} becomes a row for each question."""
    answers = {cell: _answers(cell) for cell in distinct(table[column]) if cell.startswith("{")}
    if not any(answers.values()):
        return table
    by_row = [answers.get(cell) or [("", cell)] for cell in table[column]]
    table = table.take(np.arange(len(table)).repeat([len(pairs) for pairs in by_row]))
    pairs = np.array([pair for pairs in by_row for pair in pairs], dtype=object)
    table.cells[:, column] = pairs[:, 1]
    if "question" in table.keys:
        asked = pairs[:, 0] != ""
        table.cells[asked, table.keys.index("question")] = pairs[asked, 0]
        return table
    cells = np.column_stack([table.cells, pairs[:, 0]])
    return replace(table, header=[*table.header, "question"], cells=cells)


def _answers(cell: str) -> list[tuple[str, str]]:
    try:
        answers = json.loads(cell)
    except (ValueError, RecursionError):
        return []
    return [(name, "" if it is None else str(it).strip()) for name, it in answers.items()]


def shown_items(table: Table, candidates: list[int]) -> tuple[int, np.ndarray] | None:
    """Of the columns that show the item among other text, the richest, and its item in each row."""
    found = [(it, family) for it in candidates for family in families(distinct(table[it]))[:1]]
    if not found:
        return None
    column, shown = max(found, key=lambda pair: len(set(pair[1].values())))
    family, words = set_alike(shown), set(shown.values())
    # Another screen about the same items may be another question.
    for other in families(distinct(table[column]))[1:]:
        if 2 * len(words.intersection(other.values())) > len(set(other.values())):
            family |= other
    items = each(table[column], lambda cell: family.get(cell, ""))
    if table.keys[column] == "question" and "trialtype" in table.keys:
        # Questions such as "age" have one-word names too, but come from another kind of page.
        kinds = table[table.keys.index("trialtype")]
        items[kinds != mode(kinds[items != ""])] = ""
    return column, items
