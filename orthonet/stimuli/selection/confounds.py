"""The measures that a selection's design did not name, and on which its cells differ."""

from collections.abc import Collection

import pandas as pd

from orthonet.measures.registry import MEASURES
from orthonet.stimuli.selection.factors import Values
from orthonet.stimuli.selection.missing_codes import likely_codes
from orthonet.stimuli.selection.pool import Pool
from orthonet.tables.keys import key
from orthonet.tables.numbers import is_number
from orthonet.tables.variables import as_cells, as_numbers

MUCH = 0.5
"""Cells differ much if their means are this many standard deviations apart."""
_CHECKED = (
    "length", "syllables", "zipf", "stem_zipf", "affixed", "compound", "n", "old20", "ngram",
    "bigram",
)  # fmt: skip
_COLUMNS = ["variable", "difference", "lowest_cell", "lowest", "highest_cell", "highest"]
# A user's column is a norm if at least this share of the chosen words have a number in it.
_MOSTLY_NUMBERS = 0.8


def confounds(cells: pd.Series, named: Collection[str], pool: Pool, values: Values) -> pd.DataFrame:
    """A row for each, the largest difference first. ``cells`` has each chosen word's."""
    table = _unnamed_variables(cells.index, {key(name) for name in named}, pool, values)
    rows = []
    for name, column in table.items():
        means = column.groupby(cells, sort=False).mean().dropna()
        if len(means) > 1 and column.nunique() > 1:
            difference = (means.max() - means.min()) / column.std()
            rows.append(
                (name, difference, means.idxmin(), means.min(), means.idxmax(), means.max())
            )
    found = pd.DataFrame(rows, columns=_COLUMNS)
    large = found[found["difference"] >= MUCH]
    return large.sort_values("difference", ascending=False, kind="stable", ignore_index=True)


def _unnamed_variables(
    words: pd.Index, named: set[str], pool: Pool, values: Values
) -> pd.DataFrame:
    """Our measures that need no model, and the user's columns of numbers."""
    columns = {}
    for name in _CHECKED:
        if (
            key(name) not in named
            and pool.measure(name)
            and not MEASURES[name].refusal(pool.corpus)
        ):
            columns[name] = values(name, words)
    for name in pool.table.columns:
        cells = as_cells(pool.table[name])
        numbers = as_numbers(cells.where(cells.map(is_number), ""), "", [])
        if key(name) in named or numbers is None:
            continue
        numbers = numbers.mask(numbers.isin(likely_codes(numbers)))[words]
        if numbers.notna().mean() >= _MOSTLY_NUMBERS:
            columns[name] = numbers
    if "zipf" in named and "stem_zipf" in columns:
        # A simple word is its own stem, so a factor of frequency would always show here.
        columns["stem_zipf less zipf"] = columns.pop("stem_zipf") - values("zipf", words)
    return pd.DataFrame(columns, words)
