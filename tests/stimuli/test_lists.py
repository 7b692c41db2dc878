from itertools import groupby, product
from random import Random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orthonet import OrthonetError, make_trials

NONWORDS = ["blark", "plimer", "drosk", "snelt", "frabe", "glurn"]


def square(items=12, levels=3, cells=2):
    names = ["".join(it) for it in product("bdgkpt", "aeiou", "jqxz", "v")][:items]
    return pd.DataFrame(
        [
            (name, f"type{level}", name[::-1], ["word", "pseudoword"][n % 2], f"c{n // 2 % cells}")
            for (n, name), level in product(enumerate(names), range(levels))
        ],
        columns=["target", "type", "prime", "lexicality", "cell"],
    )


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("n_items", "n_lists"), [(48, 2), (48, 3), (61, 4)])
def test_each_of_several_crossed_columns_is_shared_evenly(seed, n_items, n_lists):
    random = Random(seed)
    table = pd.DataFrame({"item": square(n_items, 1)["target"], "lexicality": "pseudoword"})
    for name in "abc":
        table[name] = random.sample(["wxyz"[n % 4] for n in range(n_items)], n_items)
    trials = make_trials(table, lists=n_lists, seed=seed)
    counts = pd.concat(pd.crosstab(trials[name], trials["list_number"]) for name in "abc")
    spread = counts.max(axis=1) - counts.min(axis=1)
    assert spread.max() <= 2 and (spread == 2).sum() <= 2
    (note,) = (note for note in trials.attrs["notes"] if note.startswith("Shared out"))
    assert ("equally" in note) == (spread == 0).all()
    assert note.count(" to ") == (spread > 0).sum()


def longest(values):
    return max(len(list(run)) for _, run in groupby(values))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.integers(24, 90), st.integers(2, 4), st.integers(1, 3), st.integers(1, 3), st.integers(0, 99)
)
def test_a_latin_square_is_whole_balanced_and_mixed(items, levels, cells, blocks, seed):
    table = square(items, levels, cells)
    trials = make_trials(table, rotate="type", by="target", blocks=blocks, max_run=3, seed=seed)
    assert trials["list_number"].nunique() == levels
    assert set(table) <= set(trials) and len(trials.merge(table)) == len(table) == len(trials)
    assert not trials.duplicated(["target", "type"]).any()
    for _, own in trials.groupby("list_number"):
        assert (
            own["target"].is_unique and max(longest(own["type"]), longest(own["lexicality"])) <= 3
        )
        shares = pd.crosstab([own["lexicality"], own["cell"]], own["type"])
        assert (shares.max(axis=1) - shares.min(axis=1)).max() <= 1


def test_an_incomplete_item_is_named_and_a_repeated_one_refused():
    trials = make_trials(square()[1:], rotate="type", by="target")
    assert len(trials) == 33 and any(
        "without every level: bajv" in it for it in trials.attrs["notes"]
    )
    with pytest.raises(OrthonetError, match="can show each string only once"):
        make_trials(square().assign(prime=list("abc") * 12), item="target", task="priming")
    with pytest.raises(OrthonetError, match="several rows"):
        make_trials(pd.concat([square(), square()[:1]]), rotate="type", by="target")


def test_a_users_own_conditions_are_shared_out_and_fillers_go_everywhere():
    table = (
        square(120, 1)
        .assign(cell=None, size=list("aabbccdd") * 15)
        .drop(columns=["cell", "prime", "type"])
    )
    given = pd.DataFrame({"item": ["house", "plave"], "lexicality": ["word", "pseudoword"]})
    trials = make_trials(table, item="target", lists=3, fillers=given)
    assert set(trials[trials["filler"] == 0].groupby(["list_number", "size"]).size()) == {10}
    fillers = trials[trials["filler"] == 1]
    assert sorted(fillers["item"] + fillers["correct_key"]) == ["housej"] * 3 + ["plavef"] * 3


def test_labels_and_fillers_primes_follow_the_language():
    table = pd.DataFrame(product(["maison", "cheval"], ["a", "b"]), columns=["target", "type"])
    given = {"rotate": "type", "by": "target", "fillers": ["chomble"], "language": "fr"}
    trials = make_trials(table.assign(prime="xxxxxx"), **given).set_index("item")
    assert set(trials["lexicality"][["maison", "cheval"]]) == {"word"}
    assert set(trials["prime"]["chomble"].str.len()) == {7}


def test_a_language_with_a_region_or_without_a_dictionary():
    table = make_trials([*NONWORDS, "house"], language="en-GB")
    assert any("though common words" in note for note in table.attrs["notes"])
    assert set(table["language"]) == {"en"}
    with pytest.raises(OrthonetError) as question:
        make_trials(NONWORDS, language="eu")
    assert question.value.option == "lexicality"
