"""Labels that say whether a string is a word, and the column that has them."""

import re
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, examples
from orthonet.tables import numbers
from orthonet.tables.keys import key
from orthonet.tables.table import distinct

HEADING = re.compile(r"lexicality|lex(ical)?(status)?|(is|real)word|wordness")
ABOUT_PRIMES = re.compile(r"prime|^cue")
_WORD = re.compile(r"(real)?words?|real|w|wort|mot")
_NONWORD = re.compile(
    r"(non|pseudo|nonce)(words?)?|pseudohomophones?|[np]w|(nicht|pseudo)wort|nonmot"
)
YES, NO = ("1", "true", "yes", "y"), ("0", "false", "no", "n")
# Beside nonword, a column may have several kinds of word, such as high and low.
_MOST_KINDS = 8


def says(cell: object, *, codes: bool = False) -> bool | None:
    """Whether a label says word, or None if it says neither that nor nonword.

    With ``codes``, 1, true and yes say word too.
    """
    label = key(str(cell))
    if _WORD.fullmatch(label) or (codes and plain_code(cell) in YES):
        return True
    if _NONWORD.fullmatch(label) or (codes and plain_code(cell) in NO):
        return False
    return None


def plain_code(cell: object) -> str:
    """A code as it is compared. pandas writes 1 as 1.0 in a column with gaps."""
    return str(cell).strip().casefold().removesuffix(".0")


def lexicality_among(
    headings: Mapping[int, str], cells_of: Callable[[int], np.ndarray], items: np.ndarray
) -> int | None:
    """The column whose heading says that it tells words from pseudowords, or else whose cells do.

    None unless there are both. ``items`` has each row's item.
    """
    of_items = [column for column, name in headings.items() if not ABOUT_PRIMES.search(key(name))]
    headed = [column for column in of_items if HEADING.fullmatch(key(headings[column]))]
    for column in headed or of_items:
        cells = cells_of(column)
        labels = {cell.casefold() for cell in distinct(cells) if not numbers.is_missing(cell)}
        if not 1 < len(labels) <= _MOST_KINDS:
            continue
        verdicts = set(map(says, labels))
        # Under such a heading, codes such as 1 and 2 tell the kinds apart too.
        if headed and verdicts not in ({True}, {False}):
            return column
        # Labels that do not go with the items are a condition, such as the kind of prime.
        has_both = False in verdicts and len(verdicts) > 1
        if has_both and determines(pd.Series(items), are_words(pd.Series(cells))):
            return column
    return None


def are_words(labels: pd.Series) -> pd.Series:
    """Whatever is not labelled a nonword, in a column that ``lexicality_among`` found."""
    verdicts = {label: says(label, codes=True) is not False for label in labels.unique()}
    if all(verdicts.values()):
        found = examples(map(str, verdicts))
        cause = f"The column {labels.name} has {found}, which do not say which are words."
        raise OrthonetError(cause, "Write word and pseudoword there.")
    return labels.map(verdicts).astype(bool)


def are_equivalent(first: pd.Series, second: pd.Series) -> bool:
    """Whether they divide the rows in the same way, under whatever labels."""
    return determines(first, second) and determines(second, first)


def determines(first: pd.Series, second: pd.Series) -> bool:
    """Whether each value of the first goes with one value of the second."""
    return bool(second.groupby(first, observed=True).nunique().max() == 1)
