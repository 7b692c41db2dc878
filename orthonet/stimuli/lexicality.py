"""Which strings of a table are words.

A table's own labels decide. A dictionary only tells whether a list with no labels is all of one
kind. It never sorts a mixed list, since it would take rare words for pseudowords.
"""

from collections.abc import Sequence

import pandas as pd

from orthonet.core import Choice, Note, OrthonetError, counted, examples, named, say, warning
from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpora import built_in_corpus, has_corpus
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import familiar_words
from orthonet.lexicon.real_words import screen_language
from orthonet.tables.keys import heading_for, key
from orthonet.tables.labels import ABOUT_PRIMES, HEADING, plain_code, says
from orthonet.tables.variables import as_cells

KINDS = ("word", "pseudoword")

_ALL_OF_ONE_KIND = [Choice({"lexicality": kind}, f"all are {kind}s") for kind in reversed(KINDS)]
# A lone word among at least this many nonwords is an oversight. Two may be a condition.
_FEWEST_NONWORDS = 5
# Word games allow strings that no reader knows. Those below this Zipf frequency are not counted.
_RAREST_ZIPF = 1.5


def label(
    strings: Sequence[str],
    others: pd.DataFrame,
    option: str | None,
    language: str | Corpus,
    notes: list[str],
    heading: str = "",
) -> list[bool]:
    """Whether each string is a word.

    ``others`` is the rest of the table, and ``option`` the value of the option ``lexicality``.
    ``heading`` is word, pseudoword or nonword if that heads the strings.
    """
    columns = _label_columns(others)
    says_nonword = heading in ("pseudoword", "nonword")
    from_select = heading == "word" and {"cell", "set"} <= set(others)
    if option and (option not in KINDS or heading_for(option, others.columns)):
        return _by_named_column(strings, others, option, language, notes)
    if says_nonword:
        if option == "word":
            raise _overriding(option, f"the heading {heading}")
        # Labels beside nonwords are about something else, such as the words they were made from.
        if columns:
            name = columns[0]
            cause = f"All are pseudowords, as their heading says, whatever the column {name} has."
            notes.append(Note(cause, say("{} changes that.", named("lexicality", name))))
        warn_of_real_words(strings, language, notes)
        return [False] * len(strings)
    if columns:
        return _by_own_columns(strings, others[columns], option, language, notes)
    if from_select and option == "pseudoword":
        raise _overriding(option, "the table of select")
    if from_select:
        are_words = True
    elif option:
        are_words = option == "word"
    else:
        are_words = _are_all_words(strings, others, language, heading, notes)
    return [are_words] * len(strings)


def warn_of_real_words(
    pseudowords: Sequence[str], language: str | Corpus, notes: list[str]
) -> None:
    """Name any common words among strings that count as pseudowords."""
    if real := _common_words(pseudowords, language):
        notes.append(warning(f"Labelled pseudoword, though common words: {examples(real, 20)}."))


def refuse_nonword_labels(words: Sequence[str], others: pd.DataFrame, option: str) -> None:
    """Stop if a table that an option takes for words labels some of them as nonwords."""
    for name in _label_columns(others):
        cells = as_cells(others[name])
        rows = zip(words, cells, strict=True)
        if nonwords := [word for word, cell in rows if says(cell, codes=True) is False]:
            template = "{} takes words, but its column {} says otherwise of {}."
            cause = say(template, named(option), name, examples(nonwords))
            raise OrthonetError(cause, "Move those to the main table.")


def _label_columns(others: pd.DataFrame) -> list[str]:
    """The columns whose heading says that they have the labels, or else whose cells do."""
    names = [name for name in others.columns if not ABOUT_PRIMES.search(key(str(name)))]
    if {"passed", "reasons"} <= set(names):
        names = [name for name in names if name != "real_word"]  # A finding of `screen`.
    by_heading = [name for name in names if HEADING.fullmatch(key(str(name)))]
    return by_heading or [name for name in names if _is_in_words(others[name])]


def _is_in_words(column: pd.Series) -> bool:
    """Whether most of a column says word or nonword, in so many words."""
    counts = as_cells(column).value_counts()
    labelled = sum(count for cell, count in counts.items() if says(cell) is not None)
    return labelled > len(column) / 2


def _by_own_columns(
    strings: Sequence[str],
    columns: pd.DataFrame,
    option: str | None,
    language: str | Corpus,
    notes: list[str],
) -> list[bool]:
    first, *rest = columns.columns
    labels = _read_labels(strings, columns[first])
    if any(_read_labels(strings, columns[name]) != labels for name in rest):
        cause = "Several columns say which strings are words, and they differ."
        choices = [named("lexicality", name) for name in columns.columns]
        raise OrthonetError(cause, "Choose one", choices)
    if option and set(labels) != {option == "word"}:
        raise _overriding(option, f"the column {first}")
    is_certain = HEADING.fullmatch(key(str(first))) and _is_in_words(columns[first])
    if not (is_certain or option):
        _check_direction(strings, labels, columns[first], language)
    notes.append(f"The column {first} says which strings are words.")
    return labels


def _by_named_column(
    strings: Sequence[str],
    others: pd.DataFrame,
    option: str,
    language: str | Corpus,
    notes: list[str],
) -> list[bool]:
    """The option is COLUMN, or COLUMN=WORD,NONWORD with the column's codes."""
    typed, codes = option, ""
    if option not in others:
        typed, _, codes = option.partition("=")
    name = heading_for(typed, others.columns)
    if name is None:
        cause = say("There is no column {!r} for {lexicality}.", typed)
        if own := _label_columns(others):
            raise OrthonetError(cause, f"Leave it out, and the column {own[0]} is read.")
        raise OrthonetError(cause, "Name a column of labels, or use", _ALL_OF_ONE_KIND)
    if codes:
        labels = _read_labels(strings, others[name], _read_codes(codes))
    else:
        labels = _read_labels(strings, others[name])
        if not _is_in_words(others[name]):
            _check_direction(strings, labels, others[name], language)
    notes.append(f"The column {name} says which strings are words.")
    return labels


def _read_codes(text: str) -> dict[str, bool]:
    """Whether each code means a word, from ``1,2`` or ``high/low,nw``."""
    sides = [{plain_code(code) for code in side.split("/")} - {""} for side in text.split(",")]
    if len(sides) != 2 or sides[0] & sides[1]:
        template = "{lexicality} takes the code of words and then that of nonwords; got {!r}."
        remedy = say(
            "Write {lexicality:type=1,2}, or for several codes {lexicality:type=hf/lf,nw}."
        )
        raise OrthonetError(say(template, text), remedy)
    meanings = dict.fromkeys(sides[0], True) | dict.fromkeys(sides[1], False)
    for code, is_word in meanings.items():
        if says(code) == (not is_word):
            raise _overriding(None, f"the label {code}")
    return meanings


def _read_labels(
    strings: Sequence[str], column: pd.Series, codes: dict[str, bool] | None = None
) -> list[bool]:
    cells = as_cells(column)
    meanings = {
        cell: says(cell, codes=True) if codes is None else codes.get(plain_code(cell), says(cell))
        for cell in cells.unique()
    }
    for string, cell in zip(strings, cells, strict=True):
        if string and meanings[cell] is None:
            cause = f"The column {column.name} has {cell!r} for {string!r}."
            raise _which_code_is_which(cause, strings, column)
    return [bool(meanings[cell]) for cell in cells]


def _which_code_is_which(cause: str, strings: Sequence[str], column: pd.Series) -> OrthonetError:
    example_of: dict[str, str] = {}
    for string, cell in zip(strings, as_cells(column), strict=True):
        if string:
            example_of.setdefault(plain_code(cell), string)
    remedy = "Write word or pseudoword in every row"
    if len(example_of) > 2 or "" in example_of:
        syntax = named("lexicality", f"{column.name}=WORD/WORD,NONWORD")
        return OrthonetError(cause, say("{}, or list the codes of each: {}.", remedy, syntax))
    first, *rest = example_of
    second = rest[0] if rest else ""
    choices = []
    for word, nonword in ((first, second), (second, first)):
        if says(word) is not False and says(nonword) is not True:
            hint = f"{example_of[word]} is a word" if word else "all are pseudowords"
            choices.append(Choice({"lexicality": f"{column.name}={word},{nonword}"}, hint))
    return OrthonetError(cause, f"{remedy}, or give the codes of words and of nonwords", choices)


def _check_direction(
    strings: Sequence[str], labels: list[bool], column: pd.Series, language: str | Corpus
) -> None:
    """Ask about labels that the language contradicts, as codes that run the other way do."""
    common = set(_common_words(strings, language) or ())
    of_common = [is_word for word, is_word in zip(strings, labels, strict=True) if word in common]
    n_right, n_wrong = of_common.count(True), of_common.count(False)
    # A few can be meant: a word may serve as a nonword for readers who do not know it.
    if n_wrong <= max(1, n_right / 3):
        return
    cause = f"By the column {column.name}, {n_wrong:,} common words are pseudowords."
    if not _is_in_words(column):
        raise _which_code_is_which(cause, strings, column)
    remedy = "If it is about something else, rename it with the word prime, or add a column "
    remedy += "lexicality. Otherwise use"
    raise OrthonetError(cause, remedy, [named("lexicality", column.name)])


def _overriding(option: str | None, labels: str) -> OrthonetError:
    cause = say("{} contradicts {}.", named("lexicality", option), labels)
    return OrthonetError(cause, "Leave the option out, or correct the table.")


def _are_all_words(
    strings: Sequence[str],
    others: pd.DataFrame,
    language: str | Corpus,
    heading: str,
    notes: list[str],
) -> bool:
    """For strings with no labels: true if all are words, false if none is, and else a question."""
    distinct = list(dict.fromkeys(filter(None, strings)))
    common = _common_words(distinct, language)
    cause = "Nothing says which strings are words"
    remedy = "Add a column lexicality that says word or pseudoword of each, or use"
    if common is None:
        cause += ", and there is no dictionary of their language."
        raise OrthonetError(cause, remedy, _ALL_OF_ONE_KIND)
    known = {*common, *_rare_words(set(distinct).difference(common), language)}
    if len(known) == len(distinct):
        return True
    unknown = [string for string in distinct if string not in known]
    if heading != "word" and not known:
        return False
    if heading != "word" and len(known) == 1 and len(unknown) >= _FEWEST_NONWORDS:
        kind = "common words" if common else "in the dictionary"
        notes.append(warning(f"Labelled pseudoword, though {kind}: {examples(known)}."))
        return False
    cause += f". The dictionary lacks {counted(len(unknown), 'string')} of {len(distinct):,}"
    cause += f" ({examples(unknown)}), but it lacks some rare words too."
    choices = [*_likely_codes(strings, others, known), *_ALL_OF_ONE_KIND]
    raise OrthonetError(cause, remedy, choices)


def _likely_codes(strings: Sequence[str], others: pd.DataFrame, known: set[str]) -> list[Choice]:
    """The columns of two codes that mostly follow the dictionary, as answers to offer."""
    is_known = pd.Series([string in known for string in strings], others.index)
    choices = []
    for name in others.columns:
        shares = is_known.groupby(as_cells(others[name]).map(plain_code)).mean().sort_values()
        if len(shares) == 2 and all(shares.index) and shares.iloc[0] < 0.5 <= shares.iloc[1]:
            nonword, word = shares.index
            choices.append(Choice({"lexicality": f"{name}={word},{nonword}"}, f"{word} is a word"))
    return choices


def _is_english(language: str | Corpus) -> bool:
    return (screen_language(language) if isinstance(language, Corpus) else language) == "en"


def _common_words(strings: Sequence[str], language: str | Corpus) -> list[str] | None:
    """Those of the strings that are common words. None if the language has no dictionary."""
    if _is_english(language):
        english = set(dictionaries.shipped("common_english"))
        return [string for string in strings if string.lower() in english]
    if not (isinstance(language, Corpus) or has_corpus(language)):
        return None
    corpus = language if isinstance(language, Corpus) else built_in_corpus(language)
    words = familiar_words(corpus)
    return [string for string in strings if corpus.alphabet.normalise(string) in words]


def _rare_words(strings: set[str], language: str | Corpus) -> list[str]:
    if not (strings and _is_english(language)):
        return []
    listed = {string.lower() for string in strings}.intersection(dictionaries.shipped("word_game"))
    return [
        string
        for string in strings
        if string.lower() in listed and dictionaries.zipf(string, "en") >= _RAREST_ZIPF
    ]
