"""The table of pseudowords."""

from collections.abc import Mapping, Sequence

import pandas as pd
from rapidfuzz.distance import Levenshtein

from orthonet.lexicon.alphabet import Alphabet
from orthonet.measures.registry import MEASURES, Columns, Measurer
from orthonet.stimuli.match.pseudohomophones import Pair
from orthonet.stimuli.match.search import Search


def of_pseudowords(searches: Sequence[Search], values: Columns, alphabet: Alphabet) -> pd.DataFrame:
    """``values`` are the words' own, in the order of the searches."""
    word_rows = [row for row, search in enumerate(searches) for _ in search.chosen]
    chosen = [(search, index) for search in searches for index in search.chosen]
    table = _pairs([(search.word, search.strings[index]) for search, index in chosen], alphabet)
    for name, column in values.items():
        kind = int if MEASURES[name].kind == "count" else float
        table[f"{name}_word"] = [kind(column[row]) for row in word_rows]
        table[f"{name}_pseudoword"] = [kind(search.values[name][index]) for search, index in chosen]
    return table


def of_pseudohomophones(
    pairs: Mapping[str, Sequence[Pair]], measurer: Measurer, names: Sequence[str]
) -> pd.DataFrame:
    """The same columns, and then the controls'."""
    chosen = [(word, pair) for word in pairs for pair in pairs[word]]
    table = _pairs([(word, pair.pseudoword) for word, pair in chosen], measurer.corpus.alphabet)
    word_values = measurer(list(table["word"]), names)
    pseudoword_values = measurer(list(table["pseudoword"]), names)
    for name in names:
        table[f"{name}_word"] = word_values[name]
        table[f"{name}_pseudoword"] = pseudoword_values[name]
    table["control"] = [pair.control for _, pair in chosen]
    for name, column in measurer(list(table["control"]), names).items():
        table[f"{name}_control"] = column
    return table


def _pairs(pairs: Sequence[tuple[str, str]], alphabet: Alphabet) -> pd.DataFrame:
    """``length`` is the pseudoword's, since a pseudohomophone need not have its word's."""
    packed = [(alphabet.pack(word), alphabet.pack(string)) for word, string in pairs]
    return pd.DataFrame(pairs, columns=["word", "pseudoword"]).assign(
        length=[len(string) for _, string in packed],
        edits=[Levenshtein.distance(word, string) for word, string in packed],
    )
