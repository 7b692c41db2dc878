"""A user's strings, each known as a word or a pseudoword: pairs from ``match``, or any list."""

import os
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

import pandas as pd

from orthonet.core import Note, OrthonetError, counted, examples
from orthonet.stimuli import lexicality
from orthonet.tables.settings import Words
from orthonet.tables.word_lists import Columns, as_text, read_columns

KINDS = ("word", "pseudoword")


class Labelled(NamedTuple):
    """``row`` is where the user's other columns have its values."""

    item: str
    lexicality: str
    row: int


class Kinds(NamedTuple):
    """``columns`` has pairs, or a lone column under ``pseudoword``. For a lone column, ``is_word``
    says which are words after all if the table does, and ``heading`` is the kind that heads it."""

    columns: dict[str, list[str]]
    others: pd.DataFrame
    is_word: list[bool] | None
    heading: str


def read_kinds(
    source: Words, asked: str | None, notes: list[str], language: str = "en", **how: str | None
) -> Kinds:
    if isinstance(source, str | os.PathLike | pd.DataFrame):
        found = read_columns(source, (*KINDS, "nonword"), **how)
    else:
        found = Columns({"": as_text(source)})
    notes.extend(found.notes)
    columns = {kind: list(map(clean, strings)) for kind, strings in found.strings.items()}
    kinds: list[str] = [name for name in ("pseudoword", "nonword", "") if name in columns]
    kind, *spare = kinds or ["word"]
    strings = columns[kind]
    others = found.others.reindex(range(len(strings)))
    others = others.assign(**{name: found.strings[name] for name in spare})
    if kind != "word" and "word" in columns:
        lexicality.by_dictionary(strings, notes, headed=True, language=language)
        return Kinds({"word": columns["word"], "pseudoword": strings}, others, None, kind)
    headed = kind.endswith(("nonword", "pseudoword"))
    is_word = lexicality.label(strings, others, asked, notes, headed=headed, language=language)
    return Kinds({"pseudoword": strings}, others, is_word, kind)


def read_labelled(
    source: Words,
    notes: list[str],
    is_known: Callable[[str], bool],
    language: str,
    **how: str | None,
) -> tuple[list[Labelled], pd.DataFrame]:
    """Each string once. Where the table does not say which are words, ``is_known`` does."""
    columns, others, is_word, heading = read_kinds(source, None, notes, language, **how)
    if len(columns) == 2:
        rows = first_pairs(columns, notes)
        return [Labelled(columns[kind][row], kind, row) for kind in KINDS for row in rows], others
    first = first_rows(enumerate(columns["pseudoword"]), str.lower)
    if not first:
        raise OrthonetError("The list is empty.")
    if spare := len(columns["pseudoword"]) - len(first):
        notes.append(f"Left out {counted(spare, 'repeated or empty string')}.")
    selected = heading == "word" and {"cell", "set"} <= set(others)
    if is_word is None and (heading in ("nonword", "pseudoword") or selected):
        is_word = [heading == "word"] * len(others)
    elif is_word is None:
        is_word = list(map(is_known, columns["pseudoword"]))
        if unknown := [it for it, row in first.items() if not is_word[row]]:
            cause = f"Taken for pseudowords, as no dictionary has them: {examples(unknown, 20)}."
            notes.append(Note(cause, "A column lexicality can say which are words."))
    return [Labelled(it, KINDS[not is_word[row]], row) for it, row in first.items()], others


def clean(string: str) -> str:
    return unicodedata.normalize("NFC", string.strip())


def first_rows(
    strings: Iterable[tuple[int, str]], key: Callable[[str], str] = str
) -> dict[str, int]:
    first: dict[str, tuple[str, int]] = {}
    for row, string in strings:
        if string:
            first.setdefault(key(string), (string, row))
    return dict(first.values())


def first_pairs(columns: dict[str, list[str]], notes: list[str]) -> list[int]:
    """The row of each word's first pseudoword."""
    for word, pseudoword in zip(columns["word"], columns["pseudoword"], strict=True):
        if bool(word) != bool(pseudoword):
            raise OrthonetError(
                f"The row of {word or pseudoword!r} has half a pair. Complete it or delete it."
            )
    first = first_rows(enumerate(columns["word"]))
    if spare := sum(map(bool, columns["word"])) - len(first):
        notes.append(f"Took the first pseudoword of each word, and left {counted(spare, 'other')}.")
    return list(first.values())
