"""Cells as numbers: decimal commas, marks between thousands, and what is missing."""

import re
from statistics import median

MISSING = frozenset(
    ("", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "#null!", "undefined", "[]", *".#-–?")
)

PLAIN = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?"
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[,.\s'’])\d{3}((?P=mark)\d{3})*(?P<end>[.,]\d+)?")
_NUMBER = re.compile(PLAIN)
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def settle(cells: set[str], notes: list[str]) -> dict[str, float]:
    """Numbers, with 1,234 and 1.234 read as the rest of the column suggests."""
    ambiguous = {cell for cell in cells if _AMBIGUOUS.fullmatch(cell)}
    clear = cells - ambiguous
    values = {cell: value_of(cell) for cell in clear}
    for mark in ".,":
        with_mark = {cell: value_of(cell) for cell in ambiguous if mark in cell}
        is_decimal = any(
            cell.count(mark) == 1 and re.search(rf"\{mark}\d+$", cell) for cell in clear
        )
        if with_mark and not is_decimal:
            usual = median(map(abs, values.values())) if values else 0
            # Whichever reading is nearer, on a log scale, to the column's other numbers.
            if usual > 1000**0.5 * median(map(abs, with_mark.values())):
                with_mark = {cell: float(cell.replace(mark, "")) for cell in with_mark}
            example = min(with_mark)
            if mark == "," or with_mark[example] != value_of(example):
                notes.append(f"Numbers such as {example} were read as {with_mark[example]:g}.")
        values |= with_mark
    return values


def value_of(cell: str) -> float:
    if not _NUMBER.fullmatch(cell) and (grouped := _GROUPED.fullmatch(cell)):
        cell = cell.replace(grouped["mark"], "")
    return float(cell.replace(",", "."))
