from dataclasses import astuple
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from orthonet.stats import reliability
from orthonet.stats.estimates import Undefined
from orthonet.stats.reliability import cronbach_alpha, intraclass, screen_raters, split_half
from orthonet.stats.trials import Trials

# Shrout and Fleiss (1979), Table 2: four judges, six targets.
JUDGES = [[9, 6, 8, 7, 10, 6], [2, 1, 4, 1, 5, 2], [5, 3, 6, 2, 6, 4], [8, 2, 8, 6, 9, 7]]


@pytest.fixture(params=["small design", "large design"])
def either_size(request, monkeypatch):
    if request.param == "large design":
        monkeypatch.setattr(reliability, "_QUICK_ALPHA", 0)
        monkeypatch.setattr(reliability, "_QUICK_ICC", 0)


def test_alpha_follows_the_textbook_formula(either_size, trials_of):
    table = np.array(JUDGES)
    expected = 4 / 3 * (1 - table.var(axis=1).sum() / table.sum(axis=0).var())
    assert cronbach_alpha(trials_of(JUDGES)).value == approx(expected)


@pytest.mark.parametrize("design", ["d", "gaps"])
def test_alpha_equals_psych(either_size, design, designs, from_r):
    found = cronbach_alpha(Trials.from_frame(designs[design]))
    assert astuple(found) == approx(from_r[f"alpha_{design}"], rel=1e-6)


def test_repeats_are_averaged_for_alpha_and_item_means(designs):
    averaged = designs["repeats"].groupby(["participant", "item"], as_index=False).rating.mean()
    trials = Trials.from_frame(designs["repeats"])
    assert trials.repeats == len(designs["sparse"])
    assert trials.missing == 360 - len(designs["gaps"])
    assert trials.item_means == approx(averaged.groupby("item").rating.mean().to_numpy())
    assert cronbach_alpha(trials).value == approx(cronbach_alpha(Trials.from_frame(averaged)).value)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([[1, 2, 3]], "one rater"),
        ([[1, 2, 3], [3, 2, 1]], "do not vary"),
        ([[1, 2, None, None], [None, None, 2, 5], [None, 3, 1, None]], "same items"),
        ([[1, 2, 3, 4], [1, 2, 4, 4], [None, None, None, 3]], "in common"),
    ],
)
def test_alpha_says_why_it_is_undefined(either_size, rows, reason, trials_of):
    with pytest.raises(Undefined, match=reason):
        cronbach_alpha(trials_of(rows))


def test_iccs_equal_psych(either_size, designs, from_r):
    found = intraclass(Trials.from_frame(designs["d"]))
    assert len(found) == 6
    for name, estimate in found.items():
        assert astuple(estimate) == approx(from_r[name], rel=1e-6)


def test_two_raters_of_two_items_with_equal_means_do_not_agree_perfectly(trials_of):
    # Mean squares of 4 for items, 0 for raters and 1 for error: (4 - 1) / (4 + 1 + (0 - 1)).
    assert intraclass(trials_of([[2, 5], [3, 4]]))["ICC2"].value == approx(0.75)


def test_iccs_of_incomplete_designs(designs, from_r):
    found = intraclass(Trials.from_frame(designs["gaps"]))
    assert [found["ICC2"].value, found["ICC3"].value] == approx(from_r["icc_gaps"], rel=1e-4)
    between, within = from_r["oneway_sparse"]
    sizes = designs["sparse"].item.value_counts()
    k = (sizes.sum() - (sizes**2).sum() / sizes.sum()) / (len(sizes) - 1)
    found = intraclass(Trials.from_frame(designs["sparse"]))
    assert found["ICC1"].value == approx((between - within) / (between + (k - 1) * within))


def test_identical_raters_are_perfectly_reliable(either_size, trials_of):
    trials = trials_of([[1, 2, 4, 5]] * 3)
    values = [cronbach_alpha(trials), *intraclass(trials).values()]
    assert [astuple(value) for value in values] == [approx((1, 1, 1))] * 7


@pytest.mark.parametrize("raters", [3, 4])
def test_split_half_equals_brute_force(raters, trials_of):
    table = np.array(JUDGES[:raters])
    r = np.mean(
        [
            np.corrcoef(table[list(half)].mean(0), np.delete(table, half, 0).mean(0))[0, 1]
            for half in combinations(range(raters), raters // 2)
        ]
    )
    found = split_half(trials_of(JUDGES[:raters]), seed=1)
    assert (found.r, found.reliability, found.splits) == approx((r, 2 * r / (1 + r), 3))


def test_split_half_finds_the_true_reliability_of_a_sparse_design(trials_of):
    random = np.random.default_rng(1)
    truth = random.normal(size=600)
    rows = truth + random.normal(0, 2, (60, 600))
    trials = trials_of(np.where(random.random(rows.shape) < 0.2, rows, None))
    true_reliability = np.corrcoef(truth, trials.item_means)[0, 1] ** 2
    assert split_half(trials, seed=1).reliability == approx(true_reliability, abs=0.04)


def test_raters_are_correlated_with_the_others(designs, from_r):
    table = screen_raters(Trials.from_frame(designs["d"]))
    assert table.r_with_others.tolist() == approx(from_r["r_with_others"])
    assert set(table.flag) == {""}


def test_reversed_random_and_constant_raters_are_flagged(trials_of):
    random = np.random.default_rng(1)
    truth = random.normal(size=100)
    rows = [*(truth + random.normal(0, 0.7, (8, 100))), -truth, random.normal(size=100), [3] * 100]
    flags = screen_raters(trials_of(rows)).flag.tolist()
    assert flags == [""] * 8 + ["disagrees", "disagrees", "one answer"]
