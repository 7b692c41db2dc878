"""Designs with a planted confound, and those that orthonet makes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from orthonet import make_primes, make_trials, match_words, screen_items
from orthonet.core import Note
from orthonet.lexicon.dictionaries import shipped
from orthonet.stimuli.trials.audit import audit

REAL = set(shipped("common_english"))
WORDS = (Path(__file__).parents[2] / "stimuli/words.txt").read_text().split()
ROTATED = {"rotate": "type", "by": "target"}
STEMS = [
    "farm",
    "teach",
    "hunt",
    "bank",
    "lead",
    "read",
    "paint",
    "sing",
    "work",
    "play",
    "kill",
    "deal",
]
FILLERS = pd.DataFrame(
    {"item": ["gask", "blist", "spid", "timb", "fost", "clust", "shelt", "plund"]}
).assign(lexicality="pseudoword")


def warnings_of(table):
    return " ".join(note for note in table.attrs["notes"] if Note(note).level == "warning")


@pytest.fixture(scope="module")
def pairs():
    return match_words(WORDS, per_word=1).table


@pytest.fixture(scope="module")
def form_primes(pairs):
    return make_primes(pairs, types=["identity", "transposed", "unrelated"])


@pytest.fixture(scope="module")
def word_primes():
    return make_primes(pd.DataFrame({"target": STEMS, "prime": [f"{it}er" for it in STEMS]}))


@pytest.mark.parametrize("seed", range(1, 4))
def test_what_orthonet_makes_passes(pairs, form_primes, seed):
    for table in (make_trials(pairs, seed=seed), make_trials(form_primes, **ROTATED, seed=seed)):
        assert not warnings_of(table)
        assert any("found no unintended predictor" in note for note in table.attrs["notes"])


def test_the_strength_and_p_of_means_are_those_of_an_anova():
    random = np.random.default_rng(1)
    kinds = pd.Series(["word", "pseudoword"] * 40)
    lengths = pd.Series(random.normal(6, 1, 80) + (kinds == "word"))
    trials = pd.DataFrame({"item": range(80), "lexicality": kinds, "filler": False})
    (check,) = audit(trials, lengths.to_frame("target's length"), {})
    expected = stats.pearsonr(lengths, kinds == "word")
    assert (check.strength, check.p) == pytest.approx((expected.statistic, expected.pvalue))


def test_longer_pseudowords_are_named_in_the_notes_and_the_folder(pairs, tmp_path):
    table = make_trials(pairs.assign(pseudoword=pairs["pseudoword"] + "ub"), out=tmp_path)
    assert "the target's length gave the answer away" in warnings_of(table)
    assert "the target's length gave the answer away" in (tmp_path / "methods.txt").read_text()
    checks = pd.read_csv(tmp_path / "audit.csv")
    assert "target's length" in set(checks["property"][checks["confounded"]])


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (lambda prime, word: f"{prime}zz", "the prime's length gave the answer away"),
        (lambda prime, word: word, "the prime's lexicality gave the answer away"),
        (lambda prime, word: "z" * len(prime), "the prime's overlap gave the answer away"),
    ],
)
def test_primes_that_only_pseudowords_get_are_named(form_primes, change, finding):
    others = np.resize([word for word in sorted(REAL) if len(word) == 6][::30], len(form_primes))
    changed = pd.Series(map(change, form_primes["prime"], others))
    primes = form_primes["prime"].where(form_primes["lexicality"] == "word", changed)
    assert finding in warnings_of(make_trials(form_primes.assign(prime=primes), **ROTATED))


def test_controls_that_are_shorter_than_the_related_primes_are_named(word_primes):
    short = word_primes["prime"].where(word_primes["type"] == "related", "cup")
    table = make_trials(word_primes.assign(prime=short), **ROTATED, fillers=FILLERS)
    assert "the prime's length differed with type among the words" in warnings_of(table)


def test_a_factor_may_change_what_it_is_named_for(pairs):
    is_long = pairs["length"] > pairs["length"].median()
    hidden = make_trials(pairs.assign(valence=np.where(is_long, "good", "bad")))
    assert "the target's length differed with valence" in warnings_of(hidden)
    assert not warnings_of(make_trials(pairs.assign(size=np.where(is_long, "long", "short"))))


@pytest.mark.parametrize("count", [4, 30])
def test_lookalike_pairs_are_named_only_where_they_share_a_list(count):
    words = [word for word in WORDS if len(word) > 4][:count]
    pairs = pd.DataFrame({"word": words, "pseudoword": [f"{it[:2]}z{it[3:]}" for it in words]})
    assert "resemblance between strings gave" in warnings_of(make_trials(pairs, lists=1))
    assert "resemblance" not in warnings_of(make_trials(pairs))


def test_fillers_get_word_primes_as_the_words_do(word_primes):
    table = make_trials(word_primes, **ROTATED, fillers=FILLERS)
    first = table[table["list_number"] == 1]
    assert set(first["prime"]) <= REAL
    begins = pd.Series(map(str.startswith, first["prime"], first["item"]), first.index)
    assert begins.groupby(first["filler"]).mean().tolist() == [0.5, 0.5]
    assert np.ptp(first["prime"].str.len().groupby(first["filler"]).mean()) < 0.5
    assert any("found no unintended predictor" in note for note in table.attrs["notes"])


def test_practice_has_each_kind_of_prime_in_its_share(form_primes, tmp_path):
    make_trials(form_primes, **ROTATED, practice=12, out=tmp_path)
    practice = pd.read_csv(tmp_path / "practice.csv", keep_default_na=False)
    is_same = practice["prime"] == practice["item"]
    is_anagram = practice["prime"].map(sorted) == practice["item"].map(sorted)
    is_unrelated = practice.apply(
        lambda row: all(map(str.__ne__, row["prime"], row["item"])), axis=1
    )
    for marked in (is_same, is_anagram & ~is_same, is_unrelated):
        assert marked.groupby(practice["lexicality"]).sum().tolist() == [2, 2]
    pseudowords = practice["item"][practice["lexicality"] == "pseudoword"]
    assert screen_items(list(pseudowords), words=[list(form_primes["target"])])["passed"].all()


def test_fillers_that_sound_like_words_are_named(pairs):
    fillers = pd.DataFrame({"item": ["brane", "plave"], "lexicality": "pseudoword"})
    assert "brane (" in warnings_of(make_trials(pairs, fillers=fillers))


def test_lengths_with_one_mean_but_another_spread_are_found_by_their_counts():
    kinds = pd.Series(["word", "pseudoword"] * 20)
    lengths = pd.Series([4, 6, 8, 6] * 10)
    trials = pd.DataFrame({"item": range(40), "lexicality": kinds, "filler": False})
    (check,) = audit(trials, lengths.to_frame("target's length"), {})
    assert check.confounded and check.p == pytest.approx(stats.chi2.sf(40, 2))


def test_an_order_that_fails_is_drawn_again(pairs, monkeypatch):
    monkeypatch.setattr("orthonet.stimuli.trials.audit._ALPHA", 0.4)
    monkeypatch.setattr("orthonet.stimuli.trials.audit._LEAST_STRENGTH", 0)
    for seed in range(1, 9):
        table = make_trials(pairs, max_run=40, seed=seed)
        counts = pd.crosstab((table["trial_number"] - 1) // 10, table["lexicality"])
        assert stats.chi2_contingency(counts).pvalue >= 0.4


def test_a_rating_task_has_no_answer_to_give_away(pairs):
    longer = pairs.assign(pseudoword=pairs["pseudoword"] + "ub")
    notes = warnings_of(make_trials(longer, task="rating"))
    assert "length differed with lexicality" in notes and "answer" not in notes


def test_fillers_copy_a_gap_and_a_neutral_prime():
    gapped = make_primes([word for word in WORDS if len(word) > 5], types="transposed", gap=1)
    neutral = gapped.assign(type="neutral", prime="#######")
    fillers = pd.DataFrame({"item": ["dolapin", "marbint", "stelgor", "frandup"]})
    table = make_trials(
        pd.concat([gapped, neutral]),
        **ROTATED,
        max_run=30,
        fillers=fillers.assign(lexicality="pseudoword"),
    )
    made = table[table["filler"] == 1].drop_duplicates("item")
    assert (made["prime"] == "#######").sum() == 2
    for prime, item in made[made["prime"] != "#######"][["prime", "item"]].to_numpy():
        first, second = (place for place in range(7) if prime[place] != item[place])
        assert second - first == 2 and sorted(prime) == sorted(item)


@pytest.mark.parametrize("levels", [("belonging", "threat"), (1, 2)])
def test_any_column_of_conditions_is_audited(pairs, levels):
    condition = np.where(pairs["length"] > pairs["length"].median(), *levels)
    assert "length differed with kind" in warnings_of(make_trials(pairs.assign(kind=condition)))


def test_fillers_of_semantic_priming_overlap_by_chance_as_the_real_primes_do():
    primes = np.array(WORDS)[np.random.default_rng(1).permutation(len(WORDS))][:20]
    targets = [word for word in WORDS if word not in primes]
    fillers = match_words(targets, per_word=1).table[["pseudoword"]]
    table = make_primes(pd.DataFrame({"target": targets, "prime": primes}))
    assert "overlap" not in warnings_of(make_trials(table, **ROTATED, fillers=fillers))


def test_the_fillers_headings_may_be_in_capitals(pairs):
    clean = make_trials(pairs, fillers=FILLERS)
    assert make_trials(pairs, fillers=FILLERS.rename(columns=str.upper)).equals(clean)
