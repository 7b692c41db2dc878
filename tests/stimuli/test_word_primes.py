import pandas as pd
import pytest
from wordfreq import zipf_frequency

from orthonet import OrthonetError, make_primes, screen_items
from orthonet.lexicon.dictionaries import shipped

REAL = set(shipped("common_english"))
PAIRS = pd.DataFrame(
    [
        ("farm", "farmer", "transparent"),
        ("teach", "teacher", "transparent"),
        ("dark", "darkness", "transparent"),
        ("cloud", "cloudy", "transparent"),
        ("corn", "corner", "opaque"),
        ("base", "basement", "opaque"),
        ("broth", "brothel", "form"),
        ("dial", "dialect", "form"),
    ],
    columns=["target", "prime", "set"],
)


def wide(table):
    return table.pivot(index="target", columns="type", values="prime")


def test_word_primes_are_found_by_their_ending():
    found = make_primes(find=True)
    relations = found.set_index(["target", "prime"])["relation"]
    assert relations["farm", "farmer"] == relations["corn", "corner"] == "suffixed"
    assert relations["broth", "brothel"] == "embedded"
    assert "farmhouse" not in set(found["prime"]) and "farmers" not in set(found["prime"])
    assert all(map(str.startswith, found["prime"], found["target"]))
    assert set(found["prime"]) <= REAL and len(found) > 3000
    own = make_primes(["broth", "the", "zebra"], find=True, types="embedded")
    assert "brothel" in set(own["prime"]) and "zebra" in " ".join(own.attrs["notes"])


@pytest.mark.parametrize("given", [{}, {"types": "unrelated-word"}])
def test_a_control_matches_the_users_prime_and_not_the_target(given):
    table = make_primes(PAIRS, **given)
    primes = wide(table).loc[PAIRS["target"]]
    related, controls = primes["related"], primes["unrelated-word"]
    assert list(related) == list(PAIRS["prime"]) and set(controls) <= REAL
    assert list(controls.str.len()) == list(related.str.len())
    gaps = [zipf_frequency(a, "en") - zipf_frequency(b, "en") for a, b in primes.to_numpy()]
    assert abs(sum(gaps)) / len(gaps) < 0.05 and max(map(abs, gaps)) < 0.5
    assert all(map(str.endswith, controls, ["er", "er", "ness", "y", "er", "ment"]))
    assert not any(a == b for pair in controls.items() for a, b in zip(*pair, strict=False))
    assert list(table["set"][::2]) == list(PAIRS["set"])


def test_a_nonword_control_has_the_primes_length_too():
    primes = wide(make_primes(PAIRS, types="unrelated"))
    assert REAL.isdisjoint(primes["unrelated"])
    assert primes["unrelated"].str.len().equals(primes["related"].str.len())


def test_each_kind_of_word_prime_has_a_control_of_its_own():
    row = wide(make_primes(["broth"], types=["suffixed", "embedded", "unrelated-word"])).iloc[0]
    assert (row["suffixed"], row["embedded"]) == ("brother", "brothel")
    assert row["unrelated-word:suffixed"].endswith("er")
    assert row["unrelated-word:embedded"].endswith("el")


def test_new_pseudowords_begin_words_and_have_no_measures_of_words():
    table = make_primes(PAIRS.assign(aoa=range(3, 11)), pseudowords=True)
    new = table[table["lexicality"] == "pseudoword"]
    primes = wide(new)
    assert sorted(primes.index.str.len()) == sorted(PAIRS["target"].str.len())
    assert all(map(str.startswith, primes["related"], primes.index))
    assert set(new["prime"]) <= REAL and screen_items(list(primes.index))["passed"].all()
    assert new["aoa"].isna().all() and list(new["set"][::2]) == list(PAIRS["set"])


def test_striking_out_keeps_the_other_rows():
    before = make_primes(PAIRS, pseudowords=True)
    after = make_primes(
        PAIRS, pseudowords=True, exclude=[[before["prime"][1], before["target"][16]]]
    )
    assert list(before.index[before["prime"] != after["prime"]]) == [1, 16, 17]
    assert list(before.index[before["target"] != after["target"]]) == [16, 17]
    assert after["prime"][16].startswith(after["target"][16])


def test_the_users_pseudowords_get_words_as_primes_too():
    pairs = pd.DataFrame({"word": ["farm", "teach"], "pseudoword": ["gask", "blist"]})
    primes = wide(make_primes(pairs, types=["suffixed", "unrelated-word"]))
    assert primes["suffixed"][["gask", "blist"]].tolist() == ["gasket", "blister"]


@pytest.mark.parametrize(
    ("targets", "given", "message"),
    [
        (None, {}, "There are no targets"),
        (["farm"], {"pseudowords": True}, "needs one kind of word prime"),
        (["farm"], {"find": True, "types": "transposed"}, "only the types"),
        (PAIRS.assign(prime="farmer; farming"), {}, "hold several"),
        (PAIRS.assign(prime=""), {}, "is empty"),
    ],
)
def test_a_mistake_gets_its_cause(targets, given, message):
    with pytest.raises(OrthonetError, match=message):
        make_primes(targets, **given)


def test_pseudowords_beside_semantic_pairs_get_no_overlapping_primes():
    pairs = pd.DataFrame(
        {"target": ["nurse", "bread", "table"], "prime": ["doctor", "jam", "chair"]}
    )
    table = make_primes(pairs, pseudowords=True)
    assert len(table) == 12 and (table["prime"].str[0] != table["target"].str[0]).all()


def test_controls_do_not_run_out_and_a_poor_match_is_named():
    frequent = [word for word in shipped("common_english") if len(word) == 5][:400]
    table = make_primes(frequent, types=["identity", "unrelated-word"], lexicality="word")
    assert len(table) == 800
    assert any(note.urgent and "Zipf frequencies" in note for note in table.attrs["notes"])
