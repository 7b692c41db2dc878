"""One row for each word, from a table that may have several, as for each part of speech."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from orthonet.core import OrthonetError, counted, examples, left_out, say, warning
from orthonet.stimuli.inputs import merged_rows
from orthonet.tables.keys import heading_for
from orthonet.tables.variables import as_cells
from orthonet.tables.word_lists import Strings


def one_row_each(
    strings: Strings,
    name: str,
    normalise: Callable[[str], str],
    variables: Collection[str],
    conditions: Sequence[str],
    notes: list[str],
) -> tuple[pd.Series, pd.DataFrame]:
    """The words as they were written, and their other columns, both by the normalised word.

    Of a word's several rows, those count that meet the ``conditions`` (such as ``pos=noun``), and
    then those in small letters. If these still differ in the design's ``variables``, the word goes.
    """
    keys = pd.Index(map(normalise, strings.items))
    words = pd.Series(strings.items, keys, dtype=object)
    table = strings.others.reindex(range(len(keys))).set_axis(keys)

    meets_conditions = _meets(table, conditions)
    # A word that meets them in no row needs only one, to be turned down with the others later.
    kept = meets_conditions | (~_any_of_word(meets_conditions, keys) & ~keys.duplicated())
    words, table = words[kept], table[kept]

    is_small = words.to_numpy() == words.index.to_numpy()
    kept = is_small | ~_any_of_word(is_small, words.index)
    kept &= ~_repeats_a_row(words.index, kept, table.astype(str))
    notes += left_out(words[~kept].tolist(), f"of {name} that repeat a word")
    words, table = words[kept], table[kept]

    headings = {heading_for(variable, table.columns) for variable in variables}
    used = [heading for heading in table.columns if heading in headings]
    of_distinct_rows = words.index[~_repeats_a_row(words.index, table[used].astype(str))]
    is_ambiguous = words.index.isin(of_distinct_rows[of_distinct_rows.duplicated()])
    if is_ambiguous.all():
        raise OrthonetError(f"The column of words in {name} is empty, or has only repeated words.")
    if ambiguous := words[is_ambiguous].unique().tolist():
        cause = f"Left out {counted(len(ambiguous), 'word')} with several rows in {name} that "
        cause += f"differ in {examples(used)}: {examples(ambiguous)}."
        notes.append(warning(cause, say("To choose among rows, use such as {ranges:pos=noun}.")))
    words, table = words[~is_ambiguous], table[~is_ambiguous]

    return words[~words.index.duplicated()], merged_rows(table, list(words.index), notes)


def _meets(table: pd.DataFrame, conditions: Sequence[str]) -> np.ndarray:
    """Which rows have one of the values that each ``COLUMN=A,B`` lists. Ranges choose no rows."""
    meets = np.ones(len(table), dtype=bool)
    for condition in conditions:
        column, _, given = condition.partition("=")
        heading = heading_for(column, table.columns)
        if heading is None:
            continue
        cells = as_cells(table[heading]).str.casefold()
        wanted = {value.strip().casefold() for value in given.split(",")}
        if given and wanted <= set(cells):
            meets &= cells.isin(wanted).to_numpy()
    return meets


def _repeats_a_row(*columns: ArrayLike) -> np.ndarray:
    """For each row of these columns side by side, whether an earlier row is the same."""
    return pd.DataFrame(np.column_stack(columns)).duplicated().to_numpy()


def _any_of_word(is_true: np.ndarray, keys: pd.Index) -> np.ndarray:
    """For each row, whether it holds of any row of the same word."""
    return keys.isin(keys[is_true])
