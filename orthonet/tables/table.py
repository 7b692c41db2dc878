"""A table of text cells that remembers where each row came from."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from orthonet.core import Choice, OrthonetError, counted, examples, named, say
from orthonet.tables.keys import key

MAX_ROWS = 20_000_000
MAX_CELLS = 200_000_000
#: Enough rows to show what a table's columns hold.
SAMPLE_ROWS = 200

Cells: TypeAlias = np.ndarray | pd.Categorical


class NothingToRead(OrthonetError):
    """A file or sheet lacks what was asked for. Among several, it is named and passed over."""


def none_of(reasons: Sequence[NothingToRead]) -> NothingToRead:
    """One error for several files or sheets that were all passed over. It asks about the last."""
    *earlier, last = reasons
    cause = "\n".join([*map(str, earlier), last.cause])
    return NothingToRead(cause, last.remedy, last.choices) if earlier else last


@dataclass(frozen=True)
class Table:
    """Cells are stripped text. A column is known by its position, as headings may repeat."""

    name: str
    header: list[str]
    cells: np.ndarray
    files: np.ndarray
    lines: np.ndarray
    unit: str = "line"

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, column: int) -> np.ndarray:
        return self.cells[:, column]

    @cached_property
    def keys(self) -> list[str]:
        return [key(name) for name in self.header]

    @property
    def positions(self) -> range:
        return range(len(self.header))

    @cached_property
    def n_files(self) -> int:
        return len(pd.unique(self.files))

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(self.header)

    def take(self, rows: np.ndarray | slice) -> "Table":
        return replace(self, cells=self.cells[rows], files=self.files[rows], lines=self.lines[rows])

    def without(self, rows: np.ndarray, what: str, notes: list[str]) -> "Table":
        """The table less the marked rows, with a note of how many they are and where."""
        if not rows.any():
            return self
        notes.append(f"Left out {counted(int(rows.sum()), 'row')} {what} ({self.places(rows)}).")
        return self.take(~rows)

    def place(self, row: int | np.integer) -> str:
        return f"{self.files[row]}, {self.unit} {self.lines[row]}"

    def places(self, rows: np.ndarray) -> str:
        """Where the first few marked rows are."""
        marked = np.flatnonzero(rows)
        by_file: dict[str, list[str]] = {}
        for row in marked[:5]:
            lines = by_file.setdefault(self.files[row], [])
            # The ratings of a wide table share their lines.
            if str(self.lines[row]) not in lines:
                lines.append(str(self.lines[row]))
        parts = []
        for file, lines in by_file.items():
            unit = f"{self.unit}s" if len(lines) > 1 else self.unit
            parts.append(f"{file}, {unit} {', '.join(lines)}")
        return "; ".join(parts) + (f" and {len(marked) - 5:,} more" if len(marked) > 5 else "")

    def title(self, column: int) -> str:
        """What an option calls a column: its heading, or its number if that would not do."""
        name = self.header[column]
        return name if name and self._uses[name] == 1 else str(column + 1)

    def lookup(self, name: str) -> list[int]:
        """The columns with this heading (or nearly this one), else the one with this number."""
        for wanted, names in ((name.strip(), self.header), (key(name), self.keys)):
            if wanted and wanted in names:
                return [column for column, each in enumerate(names) if each == wanted]
        return [int(name) - 1] if name.isdecimal() and 0 < int(name) <= len(self.header) else []

    def find(self, name: str, option: str) -> int:
        """The one column that an option names."""
        found = self.lookup(name)
        if not found:
            raise NothingToRead(
                say("{} has no column {!r} for {}.", self.name, name, named(option)),
                f"Its columns are {examples(map(self.title, self.positions), 60)}.",
            )
        if any((self[column] != self[found[0]]).any() for column in found[1:]):
            raise OrthonetError(
                f"{self.name} has several columns called {name!r}.",
                "Give the number of the one",
                [named(option, str(column + 1)) for column in found],
            )
        return found[0]

    def offer(self, option: str, columns: Iterable[int]) -> list[Choice]:
        """The choice of each column, with a few of the column's values."""
        return [
            Choice({option: self.title(column)}, ", ".join(distinct(self[column])[:3])[:50])
            for column in list(columns)[:12]
        ]


def new_grid(name: str, cells: np.ndarray, lines: np.ndarray, unit: str) -> Table:
    """A file's cells, before any of them are known to be headings."""
    return Table(name, [], cells, np.array([name], dtype=object).repeat(len(cells)), lines, unit)


def check_size(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS + 1:
        raise OrthonetError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    if rows * columns > MAX_CELLS:
        raise OrthonetError(
            f"{name} spans {rows:,} rows and {columns:,} columns, over the limit of "
            f"{MAX_CELLS:,} cells. Delete stray cells, and columns that you do not need."
        )


def join(tables: Sequence[Table]) -> Table:
    """Several tables as one, with columns matched by heading."""
    if len(tables) == 1:
        return tables[0]
    # A heading that comes twice in a table is told apart by its turn.
    positions: dict[tuple[str, int], int] = {}
    header: list[str] = []
    layouts: list[list[int]] = []
    for table in tables:
        turns: Counter[str] = Counter()
        layouts.append([])
        for heading, name in zip(table.header, table.keys, strict=True):
            turns[name] += 1
            if (name, turns[name]) not in positions:
                positions[name, turns[name]] = len(header)
                header.append(heading)
            layouts[-1].append(positions[name, turns[name]])
    cells = np.full((sum(map(len, tables)), len(header)), "", dtype=object)
    start = 0
    for table, layout in zip(tables, layouts, strict=True):
        cells[start : start + len(table), layout] = table.cells
        start += len(table)
    files = np.concatenate([table.files for table in tables])
    lines = np.concatenate([table.lines for table in tables])
    name = f"{tables[0].name} (with {counted(len(tables) - 1, 'more file')})"
    return Table(name, header, cells, files, lines, tables[0].unit)


def each(cells: Cells, function: Callable[[str], Any], dtype: type = object) -> np.ndarray:
    """``function`` of every cell, computed once for each distinct cell."""
    codes, values = pd.factorize(cells)
    return np.array([function(value) for value in values], dtype=dtype)[codes]


def distinct(cells: np.ndarray) -> list[str]:
    """The values of the filled cells, in order of appearance."""
    return [value for value in pd.unique(cells) if value]


def mostly(cells: Iterable[str], test: Callable[[str], object]) -> bool:
    """Whether more than half of the filled cells pass, judged on an even sample."""
    filled = list(filter(None, cells))
    sample = filled[:: len(filled) // SAMPLE_ROWS + 1]
    return 2 * sum(bool(test(cell)) for cell in sample) > len(sample)
