"""A user's strings, each known as a word or a pseudoword: pairs from ``match``, or any list."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import pandas as pd

from orthonet.core import OrthonetError, counted, examples, say
from orthonet.core.errors import CannotApply
from orthonet.lexicon.corpus import Corpus
from orthonet.stimuli import languages, lexicality
from orthonet.stimuli.lexicality import KINDS
from orthonet.tables.numbers import is_number
from orthonet.tables.settings import ItemFile, Words
from orthonet.tables.variables import as_cells
from orthonet.tables.word_lists import Columns, as_text, read_columns

# A column with more values than these is a norm or a note, rather than a factor.
_MOST_LEVELS, _MOST_NUMERIC_LEVELS = 12, 2


class Labelled(NamedTuple):
    """A string and its lexicality. ``row`` is where the user's other columns have its values."""

    item: str
    lexicality: str
    row: int


class StimulusTable(NamedTuple):
    """A column of strings, and the rest of its table.

    ``heading`` is word, pseudoword or nonword if that heads the strings, and else empty. If they
    are pseudowords that come in pairs with words, ``paired_words`` has those.
    """

    strings: list[str]
    heading: str
    paired_words: list[str] | None
    others: pd.DataFrame

    @property
    def every_string(self) -> list[str]:
        return [*self.strings, *(self.paired_words or ())]


class _InRow(Protocol):
    @property
    def lexicality(self) -> str: ...

    @property
    def row(self) -> int: ...


class _Labelling(languages.WithCorpus, Protocol):
    @property
    def lexicality(self) -> str | None: ...


def read_stimuli(source: Words, notes: list[str], **how: str | None) -> StimulusTable:
    """The strings of a file, a table or a list. ``how`` has the options of ``ItemFile``."""
    if isinstance(source, str | os.PathLike | pd.DataFrame):
        found = read_columns(source, (*KINDS, "nonword"), **how)
    else:
        found = Columns({"": as_text(source)})
    notes.extend(found.notes)
    headings: list[str] = [name for name in ("pseudoword", "nonword", "") if name in found.strings]
    heading, *unused = headings or ["word"]
    strings = list(map(clean, found.strings[heading]))
    others = found.others.reindex(range(len(strings)))
    others = others.assign(**{name: found.strings[name] for name in unused})
    is_paired = heading != "word" and "word" in found.strings
    words = list(map(clean, found.strings["word"])) if is_paired else None
    return StimulusTable(strings, heading, words, others)


def load_labelled(
    source: Words, settings: _Labelling, notes: list[str]
) -> tuple[list[Labelled], pd.DataFrame, Corpus]:
    """Each string once, the rest of its table, and the corpus of its language."""
    own_notes: list[str] = []
    table = read_stimuli(source, own_notes, **settings.part(ItemFile))
    corpus = languages.corpus_for(settings, table.every_string, table.others)
    notes += [*corpus.notes, *own_notes]
    return labelled(table, settings.lexicality, corpus, notes), table.others, corpus


def labelled(
    table: StimulusTable, option: str | None, language: str | Corpus, notes: list[str]
) -> list[Labelled]:
    """Each string of the table once. ``option`` is the value of the option ``lexicality``."""
    if table.paired_words is not None:
        rows = first_pairs(table, option, language, notes)
        words = [Labelled(table.paired_words[row], "word", row) for row in rows]
        return words + [Labelled(table.strings[row], "pseudoword", row) for row in rows]
    first = first_rows(enumerate(table.strings), str.lower)
    if not first:
        raise OrthonetError("The list is empty.")
    refuse_different_repeats([string.lower() for string in table.strings], table.others)
    is_word = lexicality.label(table.strings, table.others, option, language, notes, table.heading)
    if spare := len(table.strings) - len(first):
        notes.append(f"Left out {counted(spare, 'repeated or empty string')}.")
    return [Labelled(string, kind_of(is_word[row]), row) for string, row in first.items()]


def shares_a_words_row(items: Sequence[_InRow]) -> list[bool]:
    """Whether each is a pair's pseudoword. The prime in such a row is the word's."""
    rows_of_words = {item.row for item in items if item.lexicality == "word"}
    return [item.lexicality != "word" and item.row in rows_of_words for item in items]


def kind_of(is_word: bool) -> str:
    return "word" if is_word else "pseudoword"


def clean(string: str) -> str:
    return unicodedata.normalize("NFC", string.strip())


def first_rows(
    strings: Iterable[tuple[int, str]], key: Callable[[str], str] = str
) -> dict[str, int]:
    """The first row of each string that is not empty. Strings with one ``key`` count as one."""
    first: dict[str, tuple[str, int]] = {}
    for row, string in strings:
        if string:
            first.setdefault(key(string), (string, row))
    return dict(first.values())


def first_pairs(
    table: StimulusTable, option: str | None, language: str | Corpus, notes: list[str]
) -> list[int]:
    """The row of each word's first pseudoword, in a table of pairs."""
    if option is not None:
        cause = say("{lexicality} has no effect on pairs of a word and a pseudoword.")
        raise CannotApply(cause, "Leave it out.")
    words = table.paired_words or []
    for word, pseudoword in zip(words, table.strings, strict=True):
        if bool(word) != bool(pseudoword):
            raise OrthonetError(
                f"The row of {word or pseudoword!r} has half a pair. Complete it or delete it."
            )
    # Each of a word's pseudowords has its own measures, and its own control.
    of_the_word = [
        name
        for name in table.others.columns
        if not _describes_pseudoword(str(name)) and is_condition(table.others[name])
    ]
    refuse_different_repeats(words, table.others[of_the_word])
    lexicality.warn_of_real_words(table.strings, language, notes)
    first = first_rows(enumerate(words))
    if spare := sum(map(bool, words)) - len(first):
        notes.append(f"Took the first pseudoword of each word, and left {counted(spare, 'other')}.")
    return list(first.values())


def _describes_pseudoword(heading: str) -> bool:
    return heading in ("length", "edits") or heading.endswith(("pseudoword", "control"))


def is_condition(column: pd.Series) -> bool:
    """Whether a column has a few levels, each in several rows, as a design's factor does."""
    levels = set(as_cells(column).str.casefold()) - {""}
    most = _MOST_NUMERIC_LEVELS if all(map(is_number, levels)) else _MOST_LEVELS
    return 1 < len(levels) <= min(most, len(column) / 2)


def differing_repeats(strings: Sequence[str], others: pd.DataFrame) -> pd.DataFrame:
    """The rows of the strings that are repeated with other values, in the columns that differ.

    The result is indexed by the string.
    """
    rows = others.set_axis(pd.Index(strings, dtype=object))
    rows = rows[rows.index.duplicated(keep=False) & (rows.index != "")]
    cells = pd.DataFrame({name: as_cells(rows[name]) for name in rows.columns}, rows.index)
    if cells.empty:
        return cells
    differs = cells.groupby(level=0).transform("nunique") > 1
    return cells.loc[differs.any(axis=1).to_numpy(), differs.any().to_numpy()]


def about_repeats(repeats: pd.DataFrame) -> str:
    """A sentence on what ``differing_repeats`` found."""
    strings, columns = examples(repeats.index.unique()), examples(map(str, repeats.columns))
    return f"Some strings ({strings}) have several rows, which differ in {columns}."


def refuse_different_repeats(strings: Sequence[str], others: pd.DataFrame) -> None:
    """Stop where keeping a string's first row alone would lose a condition."""
    repeats = differing_repeats(strings, others)
    if not repeats.empty:
        raise OrthonetError(about_repeats(repeats), "Keep one row of each.")
