from dataclasses import astuple

import numpy as np
import pytest
from pytest import approx

from orthonet.stats.estimates import Undefined, correlation, mean_interval
from orthonet.stats.regression import added_variance, compare_correlations, regress


@pytest.fixture
def items(designs):
    means = designs["d"].groupby("item").mean(numeric_only=True)
    return {name: column.to_numpy() for name, column in means.items()}


def test_regression_equals_lm(items, from_r):
    f = regress(items["rating"], items["x"])
    ours = [f.r2, f.intercept, f.slope, f.slope_se, f.p, f.slope_low, f.slope_high]
    assert ours == approx(from_r["lm"], rel=1e-6, abs=0)
    assert [f.r, f.r_low, f.r_high] == approx(from_r["cor"])
    assert [f.r2_low, f.r2_high] == approx(np.square(from_r["cor"][1:]))


def test_added_variance_equals_nested_lm_whatever_redundant_controls_there_are(items, from_r):
    controls = np.column_stack([items["other"], items["length"], 2 * items["length"], np.ones(40)])
    f = added_variance(items["rating"], items["x"], controls)
    assert [f.r2_controls, f.r2_full, f.F, f.df2, f.p] == approx(from_r["added"], rel=1e-6)
    assert f.r2_added == approx(f.r2_full - f.r2_controls)


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_units_do_not_matter(unit, items, from_r):
    assert regress(items["rating"], items["x"] * unit).slope * unit == approx(from_r["lm"][2])
    controls = np.column_stack([items["other"] / unit, items["length"]])
    found = added_variance(items["rating"], items["x"] * unit, controls)
    assert approx(from_r["added"][2]) == found.F


def test_a_perfect_fit_has_no_f(items):
    found = added_variance(3 * items["x"] + items["other"], items["x"], items["other"])
    assert (found.F, found.r2_full, found.p) == (None, approx(1), approx(0))


def test_a_predictor_among_its_controls_adds_nothing_that_can_be_tested(items):
    with pytest.raises(Undefined, match="already determine"):
        added_variance(items["rating"], items["x"], 3 * items["x"][:, None] + 1)


def test_partial_correlation_equals_pingouin(designs):
    import pingouin

    frame = designs["d"]
    expected = pingouin.partial_corr(frame, "x", "rt", covar=["other", "length"]).iloc[0]
    found = correlation(frame.x, frame.rt, controls=frame[["other", "length"]])
    n, r, interval, p = expected
    assert (found.df, found.r, found.p) == approx((n - 4, r, p))
    assert [found.low, found.high] == approx(list(interval), abs=0.005)


def test_difference_equals_r_test(items, from_r):
    found = compare_correlations(items["rating"], items["x"], items["other"])
    assert [found.t, found.p] == approx(from_r["williams"])


def test_the_interval_of_a_difference_covers_the_truth():
    random = np.random.default_rng(1)
    truth = [[1, 0.6, 0.4], [0.6, 1, 0.7], [0.4, 0.7, 1]]
    studies = random.multivariate_normal(np.zeros(3), truth, (1000, 50))
    found = [compare_correlations(*study.T) for study in studies]
    assert np.mean([f.low < 0.2 < f.high for f in found]) == approx(0.95, abs=0.02)


def test_a_predictor_does_not_differ_from_itself(items):
    found = compare_correlations(items["rating"], items["x"], items["x"])
    assert (found.difference, found.low, found.high, found.p) == (0, 0, 0, None)


def test_a_perfect_line_and_three_items_give_finite_numbers():
    found = regress(np.array([1.0, 3, 5]), np.array([0.0, 1, 2]))
    assert (found.r2, found.slope, found.intercept) == approx((1, 2, 1))
    assert found.r_low is None


def test_mean_interval_equals_t_test():
    # t.test(c(1, 2, 3, 7))$conf.int
    assert astuple(mean_interval([1, 2, 3, 7])) == approx((3.25, -0.9348462, 7.4348462))
    assert astuple(mean_interval([4])) == (4, None, None)
