"""``match``, ``nonwords``, ``primes`` and ``screen`` take the language from their input."""

import pandas as pd
import pytest

from orthonet import OrthonetError, make_nonwords, make_primes, match_words, screen_items

WORDS = ["maison", "fenêtre", "jardin", "cheval", "lumière", "voiture", "bateau", "chemin"]
FRENCH = pd.DataFrame({"word": WORDS, "language": "fr"})
NO_SOUND = ["homophone", "rude", "name"]
MAKERS = {
    "match": lambda words, **given: match_words(words, per_word=1, allow="all", **given).table,
    "nonwords": lambda words, **given: make_nonwords(words=words, flank=1, **given),
    "primes": make_primes,
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_the_column_does_what_the_corpus_does_and_is_written_once(make):
    table = make(FRENCH)
    assert table.equals(make(WORDS, corpus="wordfreq:fr"))
    assert list(table)[-1] == "language" and set(table["language"]) == {"fr"}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_english_is_written_too(make):
    assert set(make(["garden", "window"])["language"]) == {"en"}


@pytest.mark.parametrize("make", [*MAKERS.values(), screen_items], ids=[*MAKERS, "screen"])
def test_an_option_may_not_contradict_the_column(make):
    with pytest.raises(OrthonetError, match="contradicts the table"):
        make(FRENCH, language="de")


def test_screen_knows_the_words_of_the_tables_language():
    items = pd.DataFrame({"item": ["brouillard", "jardain"], "language": "fr"})
    table = screen_items(items, allow=NO_SOUND)
    assert table["real_word"].tolist() == ["brouillard", ""]
    assert table["misspelling"][1] == "jardin"


def test_primes_know_the_words_of_our_tables_without_a_dictionary():
    pairs = MAKERS["match"](["wimple", "tureen"])
    primes = make_primes(pairs, types="identity")
    assert primes["lexicality"].tolist() == ["word", "word", "pseudoword", "pseudoword"]
    nonwords = MAKERS["nonwords"](["garden", "window"])
    assert set(make_primes(nonwords, types="identity")["lexicality"]) == {"pseudoword"}
