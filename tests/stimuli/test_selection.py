from itertools import product
from string import ascii_lowercase

import numpy as np
import pandas as pd
import pytest

from orthonet import OrthonetError, make_trials, match_words, score, select_words
from orthonet.lexicon.dictionaries import shipped
from orthonet.stimuli.selection.missing_codes import likely_codes

DESIGN = {"split": ["zipf=2.5:3.3,4.2:", "n=:1,4:"], "controls": "length", "ranges": "length=4:7"}


def gap(words, name):
    means = words.groupby("cell")[name].mean()
    return (means.max() - means.min()) / words[name].std()


@pytest.fixture(scope="module")
def words():
    return select_words(**DESIGN, per_cell=40).table


@pytest.fixture(scope="module")
def norms():
    """Made-up words, whose age of acquisition goes with their length and their part of speech."""
    random = np.random.default_rng(0)
    stems = ["".join(it) for it in product(ascii_lowercase[:12], repeat=3)]
    table = pd.DataFrame({"Word": [it + "o" * random.integers(1, 5) for it in stems]})
    table["pos"] = random.choice(["noun", "verb"], len(table))
    noise = random.normal(0, 2, len(table))
    table["aoa"] = (table["Word"].str.len() + (table["pos"] == "verb") + noise).round(2)
    return table.assign(gender=random.choice(list("fmn"), len(table)), note="007")


def test_a_two_by_two_is_balanced_and_keeps_its_variety(words):
    assert words["word"].is_unique and set(words.groupby(["cell", "set"]).size()) == {1}
    assert set(words.groupby("cell").size()) == {40} and gap(words, "length") <= 0.05
    for name in ("zipf", "n"):
        assert all(gap(part, name) <= 0.05 for _, part in words.groupby(f"{name}_level"))
    spreads = words.groupby("cell")["length"].std()
    assert spreads.min() > 0.6 and spreads.max() / spreads.min() < 1.15
    assert words.groupby("set")["length"].std().mean() < 0.2
    scored = score(words["word"].tolist(), measures=["zipf", "n"])
    assert scored[["zipf", "n"]].to_numpy() == pytest.approx(words[["zipf", "n"]].to_numpy())
    assert (words["n"][words["n_level"] == "high"] >= 4).all()
    assert not words["word"].str.contains("[^e]ed$").any()


def test_pseudowords_and_lists_follow_the_cells(words):
    matches = match_words(words, per_word=1)
    means = matches.table.groupby("cell")[["n_word", "n_pseudoword"]].mean()
    gaps = (means["n_word"] - means["n_pseudoword"]) / words.groupby("cell")["n"].std()
    assert gaps.abs().max() < 0.15
    assert matches.by_cell.query("measure == 'n'")["pseudowords_mean"].tolist() == pytest.approx(
        means["n_pseudoword"][words["cell"].unique()].tolist()
    )
    trials = make_trials(matches.table, blocks=2)
    assert set(trials.groupby(["list_number", "block_number", "cell", "lexicality"]).size()) == {10}


def test_text_factors_and_controls_from_joined_norms(norms, save):
    save(norms[["Word", "aoa"]][100:].to_csv(index=False, sep=";", decimal=","), "aoa.csv")
    given = {"split": "pos=Verb,noun", "controls": ["aoa", "gender", "length"], "norms": "aoa.csv"}
    found = select_words(norms.drop(columns="aoa"), per_cell=40, **given)
    table = found.table
    assert any("100 words of 1,728 had no row" in note for note in found.notes)
    assert gap(table, "aoa") <= 0.05 and set(table["note"]) == {"007"} and not found.unbalanced
    assert pd.crosstab(table["gender"], table["cell"]).std(axis=1).max() < 1
    assert table["aoa"].tolist() == norms.set_index("Word")["aoa"][table["word"]].tolist()


def test_struck_words_are_replaced_and_the_rest_stay(norms):
    given = {"split": "aoa=:5,7:", "controls": "length", "per_cell": 30}
    before = select_words(norms, **given).table
    struck = before["word"][[3, 17, 40]].tolist()
    after = select_words(norms, **given, exclude=[struck]).table
    assert np.flatnonzero(before["word"] != after["word"]).tolist() == [3, 17, 40]
    assert set(struck).isdisjoint(after["word"]) and gap(after, "length") <= 0.05


def test_an_impossible_design_names_the_cell_and_a_bound_that_works(norms):
    has = int(((norms["aoa"] >= 11) & (norms["pos"] == "noun")).sum())
    with pytest.raises(OrthonetError, match=f"aoa_high-pos_noun .* has {has} words") as caught:
        select_words(norms, split=["aoa=:4,11:", "pos"], per_cell=30)
    bound = caught.value.remedy.partition("lower bound of aoa from 11 to ")[2].partition(",")[0]
    assert len(select_words(norms, split=[f"aoa=:4,{bound}:", "pos"], per_cell=30).table) == 120


def test_names_and_possessives_are_not_chosen_where_there_are_others(norms):
    marked = norms.assign(Word=norms["Word"].mask(norms.index % 6 == 0, norms["Word"] + "'s"))
    assert select_words(marked, split="aoa=:5,7:").table["word"].str.isalpha().all()


def test_balance_that_cannot_be_had_is_a_warning(norms):
    found = select_words(norms.assign(twin=norms["aoa"] * 2), split="aoa=:5,7:", controls="twin")
    assert found.unbalanced == ["twin"] and any("Warning: cells differ" in it for it in found.notes)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"split": "aoa=:6,5:"}, "overlap"),
        ({"split": "aoa=:6"}, "one level"),
        ({"split": "pos=noun,adverb"}, "never 'adverb'"),
        ({"split": "age=:5,7:"}, "no column or measure 'age'"),
        ({"split": "aoa=:5,7:", "controls": "AoA"}, "named twice"),
    ],
)
def test_mistakes_are_named(norms, given, message):
    with pytest.raises(OrthonetError, match=message):
        select_words(norms, **given)


BY_PART_OF_SPEECH = pd.DataFrame(
    [
        ("paint", "verb", 2, "a"),
        ("paint", "noun", 300, "b"),
        ("Fish", "noun", 200, "c"),
        ("fish", "verb", 250, "d"),
        ("stone", "noun", 150, "e"),
        ("stone", "noun", 150, "f"),
        *((word, "noun", 1, "g") for word in ("ferret", "kettle", "ladle")),
    ],
    columns=["word", "pos", "freq", "sense"],
)


def test_a_word_with_a_row_for_each_part_of_speech_has_that_of_the_design():
    found = select_words(BY_PART_OF_SPEECH, ranges="pos=noun", split="freq=:5,100:", per_cell=3)
    frequent = found.table.query("freq_level == 'high'").set_index("word")
    assert frequent["freq"].to_dict() == {"paint": 300, "Fish": 200, "stone": 150}
    assert frequent["sense"].to_dict() == {"paint": "b", "Fish": "c", "stone": "e; f"}


def test_a_word_whose_rows_the_design_cannot_choose_between_goes_with_a_warning():
    found = select_words(BY_PART_OF_SPEECH, split="freq=:5,100:", per_cell=2)
    assert "paint" not in set(found.table["word"])
    assert any(note.level == "warning" and "freq: paint" in note for note in found.notes)


@pytest.mark.parametrize("code", [-999, -99, -1, 99, 999, 99.99])
@pytest.mark.parametrize("design", [{"split": "aoa=:5,7:"}, {"split": "pos", "controls": "aoa"}])
def test_a_code_for_no_value_is_a_question(norms, offered, code, design):
    coded = norms.assign(aoa=norms["aoa"].clip(lower=1.5).mask(norms.index % 3 == 0, code))
    is_missing, is_real = offered(coded, select_words, **design)
    assert code not in set(select_words(coded, **design, **is_missing).table["aoa"])
    assert len(select_words(coded, **design, **is_real).table) == 60


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([0, 0, *range(125, 700, 7)], [0]),
        ([-1, *range(1, 8)], [-1]),
        ([-999, 998, 999, *range(1, 8)], [-999, 998, 999]),
        ([0, 0, *range(1, 10), 9], []),
        ([-1, -1, 1, 1], []),
        ([-1, -0.4, 0, 0, 0.3, 1.2], []),
        ([1, 2, 5, 40, 300, 950, 999], []),
    ],
)
def test_which_numbers_look_like_codes(values, codes):
    assert likely_codes(pd.Series(values, dtype=float)) == codes


def test_a_code_that_the_design_keeps_out_needs_no_question(norms):
    coded = norms.assign(aoa=norms["aoa"].mask(norms.index % 3 == 0, -999))
    assert select_words(coded, split="aoa=0:5,7:").table["aoa"].min() >= 0


def test_no_cell_is_crowded_by_words_in_er(words):
    lexicon = set(shipped("common_english"))

    def is_agent(word):
        return word.endswith("er") and not lexicon.isdisjoint([word[:-1], word[:-2], word[:-3]])

    assert words["word"].map(is_agent).groupby(words["cell"]).sum().max() <= 5
    scored = score(words["word"].tolist(), measures=["affixed", "compound"])
    counts = scored[["affixed", "compound"]].groupby(words["cell"]).sum()
    assert (counts.max() - counts.min()).max() <= 1 and counts["affixed"].min() > 0
    free = select_words(**DESIGN, per_cell=40, any_morphology=True).table
    assert free["word"].map(is_agent).groupby(free["cell"]).sum().max() > 5


def test_morphology_that_is_a_factor_is_not_balanced_away():
    ours = select_words(split="affixed=0,1", controls=["length", "zipf"], per_cell=20)
    assert not any("affixed word" in note for note in ours.notes)
    assert list(ours.cells["variable"].unique()) == ["length", "zipf"] and not ours.unbalanced
    pool = pd.DataFrame({"word": shipped("common_english")[500:3500]})
    is_derived = score(pool["word"].tolist(), measures=["affixed"])["affixed"] == 1
    # The user's labels disagree with ours for one word in five.
    pool["kind"] = np.where(is_derived ^ (pool.index % 5 == 0), "complex", "simple")
    own = select_words(pool, split="kind", per_cell=30)
    shares = score(own.table["word"].tolist(), measures=["affixed"]).groupby(own.table["kind"])
    assert shares["affixed"].mean().diff().iloc[-1] < -0.3
    assert any("Your factor kind goes with affixed words" in note for note in own.notes)


def test_what_the_design_did_not_name_is_reported(norms):
    found = select_words(norms, split="aoa=:4,9:", per_cell=30)
    row = found.confounds.set_index("variable").loc["length"]
    lengths = found.table["word"].str.len()
    assert row["highest"] == pytest.approx(lengths[found.table["cell"] == "aoa_high"].mean())
    assert row["difference"] == pytest.approx(gap(found.table.assign(length=lengths), "length"))
    assert "length" not in set(
        select_words(norms, split="aoa=:4,9:", controls="length").confounds["variable"]
    )
