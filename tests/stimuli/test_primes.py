from pathlib import Path

import pandas as pd
import pytest
from rapidfuzz.distance import Hamming, Levenshtein

from orthonet import OrthonetError, make_primes
from orthonet.lexicon.dictionaries import shipped
from orthonet.stimuli.primes.settings import RELATIONS, TYPES

WORDS = (Path(__file__).parents[2] / "stimuli/words.txt").read_text().split()
REAL = {*shipped("common_english"), *shipped("word_game")}


def changed(prime, target):
    return [place for place, (a, b) in enumerate(zip(prime, target, strict=True)) if a != b]


def pattern(string):
    return [letter in "aeiouy" for letter in string]


@pytest.fixture(scope="module")
def table():
    targets = pd.DataFrame({"target": [*WORDS, "trial", "blorft"], "lexicality": "word"})
    targets.loc[targets["target"] == "blorft", "lexicality"] = "pseudoword"
    return make_primes(targets, types=[name for name in TYPES if name not in RELATIONS])


def test_each_type_is_what_it_says(table):
    rules = {
        "identity": lambda p, t: p == t,
        "transposed": lambda p, t: sorted(p) == sorted(t) and len(changed(p, t)) == 2,
        "substituted": lambda p, t: pattern(p) == pattern(t) and len(changed(p, t)) == 2,
        "deleted": lambda p, t: len(p) == len(t) - 1 == len(t) - Levenshtein.distance(p, t),
        "inserted": lambda p, t: len(p) == len(t) + 1 == len(t) + Levenshtein.distance(p, t),
        "reversed": lambda p, t: p == t[::-1],
        "word-neighbour": lambda p, t: len(changed(p, t)) == 1,
        "nonword-neighbour": lambda p, t: len(changed(p, t)) == 1,
        "pseudohomophone": lambda p, t: p != t,
        "unrelated": lambda p, t: Hamming.distance(p, t, pad=False) == len(t),
        "unrelated-word": lambda p, t: Hamming.distance(p, t, pad=False) == len(t),
    }
    assert set(table["type"]) == set(rules)
    for target, kind, prime in table[["target", "type", "prime"]].to_numpy():
        assert rules[kind](prime, target), (kind, prime, target)
        assert kind == "identity" or (prime in REAL) == (
            kind in ("word-neighbour", "unrelated-word")
        )
    assert table["prime"][table["type"] == "unrelated"].is_unique
    assert table["lexicality"].eq("pseudoword").equals(table["target"].eq("blorft"))


def test_a_control_changes_the_places_of_its_transposition(table):
    wide = table.pivot(index="target", columns="type", values="prime").dropna(subset="transposed")
    for target, row in wide.iterrows():
        places = changed(row["transposed"], target)
        assert changed(row["substituted"], target) == places and 0 < places[0] < len(target) - 2
        assert not {target[it] for it in places} & {row["substituted"][it] for it in places}


def test_positions_and_targets_that_cannot_have_a_prime():
    types = ["transposed:first", "transposed:2", "deleted"]
    found = make_primes(["CASINO", "ox", "form"], types=types, position="last")
    assert found["prime"][:3].tolist() == ["acsino", "csaino", "casin"]
    assert any("no transposed:2 prime for 2 targets: ox, form" in it for it in found.attrs["notes"])
    assert make_primes(["casino"], types="transposed", gap=1, position=3)["prime"][0] == "caniso"
    with pytest.raises(OrthonetError, match="position 'centre'"):
        make_primes(["casino"], position="centre")


def test_both_of_a_pair_are_targets_with_the_users_columns():
    pairs = pd.DataFrame({"word": ["garden"], "pseudoword": ["marben"], "cell": ["low"]})
    found = make_primes(pairs, types="identity")
    rows = [["garden", "word", "low"], ["marben", "pseudoword", "low"]]
    assert found[["target", "lexicality", "cell"]].to_numpy().tolist() == rows


def test_a_struck_transposition_is_replaced_with_its_control():
    before = make_primes(["blanket", "garden"])
    after = make_primes(["blanket", "garden"], exclude=[[before["prime"][0]]])
    assert (before["prime"] != after["prime"]).tolist() == [True, True, False, False]
    assert after["position"][0] == after["position"][1]


def test_selected_words_are_words_under_any_heading():
    words = pd.DataFrame({"target": ["garden", "window"], "cell": ["a", "b"], "set": 1})
    assert set(make_primes(words, types="identity")["lexicality"]) == {"word"}


def test_a_control_is_as_long_as_a_shortened_prime():
    found = make_primes(WORDS[:10], types=["deleted", "unrelated"])
    primes = found.pivot(index="target", columns="type", values="prime").dropna()
    assert len(primes) > 5 and primes["unrelated"].str.len().equals(primes["deleted"].str.len())
