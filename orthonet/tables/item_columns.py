"""Which column of a table holds the letter strings, or which two hold the pairs."""

import re
from collections.abc import Sequence

import numpy as np

from orthonet.core import Choice, OrthonetError, counted
from orthonet.tables.keys import key, matching, words_of
from orthonet.tables.numbers import is_number
from orthonet.tables.own_tables import own_stimuli
from orthonet.tables.shapes import is_string
from orthonet.tables.table import SAMPLE_ROWS, NothingToRead, Table, distinct, each, mostly

NONWORD = r"(non|pseudo|nonce)(words?|mots?)|(nicht|pseudo|kunst)wort|pseudopalabra|псевдослово"
ITEM = (
    rf"{NONWORD}|items?|words?|stim(ul(us|i))?|(letter)?strings?|targets?|primes?|spelling"
    r"|wort|mot|palabra|parola|woord|kelime|слово|стимул"
)
FORM = r"text|token|form|entry|ortho(graphy)?|lemma"
#: Tried in turn, until one names a column that holds letter strings.
ITEMS = (
    ITEM,
    r"(?!.*(type|cond|class|status|categ|file|list|source)).*(item|word|stim|string|target).*",
    FORM,
)
# `nonwords`, `match` and Wuggy list the source words too, but the nonwords are the point.
_HEADINGS = (f"{NONWORD}|match", "items?", *ITEMS)
_OUTPUT = r"output|sounds?|phon(es|emes|ology)?|pronunciation|arpa|ipa"
_PAIR = rf"{_OUTPUT}|first|second|left|right|[abxy]|source|base|cue|input|letters|(un)?related"
LEXICALITY = rf"{NONWORD}|(real)?words?|wort|mot"
_LABEL = re.compile(rf"{LEXICALITY}|[np]?w|yes|no|y|n|true|false")
_STRESS = re.compile(r"(?<=\b[A-Z]{2})[012](?= )|(?<= [A-Z]{2})[012]")
#: A column with no more values than this may be a factor of the design.
FEW_LEVELS = 4


def item_column(table: Table) -> int:
    """The column that its heading names, or else the only one of letter strings."""
    text = [column for column in table.positions if is_text(table[column])]
    not_ids = [column for column in text if not _are_ids(table[column])]
    own = [column for column in own_stimuli(table.header) if column in not_ids]
    candidates = own or string_columns(table)
    for pattern in _HEADINGS:
        if named := [column for column in matching(table.keys, pattern) if column in candidates]:
            return _only(table, named)
    # A column called stimulus may hold markup, which is no reason to read another in its place.
    marked_up = [column for column in not_ids if not are_labels(table[column])]
    named = [column for column in matching(table.keys, ITEM) if column in marked_up]
    varied = [column for column in candidates or text if not is_factor(table[column])]
    is_plausible = candidates or named or len(text) == 1
    columns = own or named or varied
    if not columns or not is_plausible:
        cause = f"Found no column of letter strings in {table.name}."
        raise NothingToRead(cause, "Name it", table.offer("item", text or table.positions))
    return _only(table, columns)


def _only(table: Table, columns: list[int]) -> int:
    """The one column, or the first of several that differ only in case."""
    if all(same_strings(table[columns[0]], table[other]) for other in columns[1:]):
        return columns[0]
    every = Choice({"item": ",".join(str(column + 1) for column in columns)}, "all of them")
    raise which_items(table, columns, every)


def same_strings(first: np.ndarray, second: np.ndarray) -> bool:
    return bool((each(first, str.casefold) == each(second, str.casefold)).all())


def which_items(table: Table, columns: Sequence[int], *more: Choice) -> OrthonetError:
    cause = f"In {table.name}, several columns could hold the items."
    return OrthonetError(cause, "Choose one", [*table.offer("item", columns), *more])


def named_columns(table: Table, item: str) -> list[int]:
    """The column that the option names, or the several that it lists between commas."""
    names = [item] if table.lookup(item) else item.split(",")
    return sorted({table.find(name.strip(), "item") for name in names})


def string_columns(table: Table) -> list[int]:
    """The columns of letter strings or phonemes, less those that only label them."""
    found = [column for column in table.positions if mostly(distinct(table[column]), is_item)]
    return [column for column in found if not are_labels(table[column])] or found


def is_item(cell: str) -> bool:
    """Whether a cell is a letter string, or phonemes with their stress marks."""
    return is_string(_STRESS.sub("", cell))


def is_text(cells: np.ndarray) -> bool:
    return mostly(cells, lambda cell: not is_number(cell))


def _are_ids(cells: np.ndarray) -> bool:
    return mostly(cells, re.compile(r"\D*\d+").fullmatch) and not mostly(cells, _STRESS.search)


def are_labels(cells: Sequence[str] | np.ndarray) -> bool:
    """Whether a column says word or nonword, or yes or no, of several rows."""
    filled = [cell for cell in cells[:SAMPLE_ROWS] if cell]
    return len(filled) > 1 and all(_LABEL.fullmatch(key(cell)) for cell in filled)


def is_factor(cells: np.ndarray) -> bool:
    """Whether a column has a few values that come again and again, as conditions do."""
    levels = len(distinct(cells))
    return levels <= FEW_LEVELS and 2 * levels <= (cells != "").sum()


def is_heading(cell: str, of_pairs: bool) -> bool:
    """Whether a cell could head a column of strings, alone or as in "Target word" and 1_ortho."""
    pattern = f"{ITEM}|{FORM}|{_PAIR}" if of_pairs else f"{ITEM}|{FORM}"
    return any(re.fullmatch(pattern, word) for word in (key(cell), *words_of(cell)))


def pair_columns(table: Table) -> tuple[int, int]:
    """The prime's and the target's column, or else the first two of text."""
    if len(own_stimuli(table.header)) == 2:
        return 0, 1
    text = [column for column in table.positions if is_text(table[column])]
    if len(text) < 2:
        raise NothingToRead(
            f"{table.name} has {counted(len(text), 'column')} of strings, and pairs need two. "
            "Write one pair a line, as in: judge,jugde"
        )
    # A code's match is a share of the target, so it matters which is which.
    primes, targets = _with_role(table, text, "prime"), _with_role(table, text, "target")
    is_pronunciation = re.fullmatch(_OUTPUT, table.keys[text[1]])
    if not primes and (not targets or is_pronunciation):
        return text[0], text[1]
    first = primes[0] if primes else next(column for column in text if column != targets[0])
    return first, next(column for column in (*targets, *text) if column != first)


def _with_role(table: Table, columns: list[int], role: str) -> list[int]:
    """The columns headed by the role or else with it, as "TL prime" is and "prime type" is not."""
    found = []
    for column in columns:
        words = {word.removesuffix("s") for word in words_of(table.header[column])}
        if words & {"prime", "target", "type", "condition"} == {role}:
            found.append(column)
    return [column for column in found if table.keys[column] == role] or found
