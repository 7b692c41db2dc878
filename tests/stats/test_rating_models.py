import numpy as np
import pandas as pd
import pytest
from pytest import approx

from orthonet.stats.estimates import Undefined
from orthonet.stats.rating_models import rating_model
from orthonet.stats.trials import Trials


def numbers(fit):
    found = [getattr(term, name) for name in ("estimate", "se", "df") for term in fit.terms]
    return [*found, fit.sd("participant"), fit.sd("item"), fit.residual_sd]


@pytest.mark.parametrize("design", ["d", "sparse", "repeats", "swapped"])
def test_equals_lmer(design, algebra, designs, per_item, from_r):
    frame = designs[design]
    fixed = {name: per_item(frame, name) for name in ("x", "length")}
    fit = rating_model(Trials.from_frame(frame), fixed)
    assert numbers(fit) == approx(from_r[f"lmer_{design}"], rel=1e-3, abs=1e-4)


@pytest.mark.parametrize(("unit", "origin"), [(1e-30, 0), (1e30, 0), (1, 1e6)])
def test_a_slopes_test_ignores_units_and_names(unit, origin, designs, per_item):
    trials, x = Trials.from_frame(designs["d"]), per_item(designs["d"], "x")
    plain = rating_model(trials, {"x": x}).terms[1]
    found = rating_model(trials, {"log(x) | item": x * unit + origin}).terms[1]
    assert found.term == "log(x) | item"
    assert (found.estimate * unit, found.statistic, found.df) == approx(
        (plain.estimate, plain.statistic, plain.df), rel=1e-4
    )


def test_the_better_of_two_optima_is_found(algebra, trials_of):
    fit = rating_model(trials_of([[1, None], [4, 1], [3, 1], [3, 1]]), {})
    # getME(lmer(rating ~ (1 | participant) + (1 | item)), "theta")
    ratios = np.array([fit.sd("participant"), fit.sd("item")]) / fit.residual_sd
    assert ratios == approx([2.470948, 3.639949], rel=1e-4)


def test_degrees_of_freedom_can_be_below_one(trials_of):
    fixed = {"x": np.array([1.483033, 2.115078, 2.952478, 1.752268]), "l": np.array([6, 4, 5, 6])}
    fit = rating_model(trials_of([[1, 3, 4, 3], [None, 2, None, None]]), fixed)
    # coef(summary(lmer(rating ~ x + l + (1 | participant) + (1 | item))))[, "df"]
    assert [term.df for term in fit.terms] == approx([0.712556, 0.928872, 0.694689], rel=1e-3)


def test_raters_who_each_have_an_item_to_themselves_give_a_singular_fit():
    own = np.arange(24) // 3
    frame = pd.DataFrame({"participant": own, "item": own, "rating": own + np.arange(24) % 2})
    assert rating_model(Trials.from_frame(frame), {}).singular


def test_raters_with_equal_means_give_a_singular_fit(algebra, designs):
    frame = designs["d"]
    frame = frame.assign(
        rating=frame.rating - frame.groupby("participant").rating.transform("mean")
    )
    fit = rating_model(Trials.from_frame(frame), {})
    assert (fit.singular, fit.sd("participant")) == (True, 0)
    assert fit.terms[0].df == approx(39, rel=1e-3)


def test_constant_and_redundant_terms_are_dropped_by_name(designs, per_item):
    x = per_item(designs["d"], "x")
    fixed = {"x": x, "length": np.full(40, 5.0), "twice": 2 * x}
    fit = rating_model(Trials.from_frame(designs["d"]), fixed)
    assert ([term.term for term in fit.terms], fit.dropped) == (
        ["intercept", "x"],
        ("length", "twice"),
    )


def test_no_residual_variance_does_not_converge(trials_of):
    with pytest.raises(Undefined, match="did not converge"):
        rating_model(trials_of([[1, 2, 4, 5, 3]] * 4), {"x": np.arange(5.0)})


def test_three_ratings_that_the_intercepts_fit_exactly_do_not_converge(trials_of):
    with pytest.raises(Undefined, match="did not converge"):
        rating_model(trials_of([[1, None], [3, 5]]), {})


def test_a_design_too_large_in_both_factors_is_skipped():
    pairs = {"participant": np.arange(12000) // 2, "item": np.arange(12000) % 5000}
    trials = Trials.from_frame(pd.DataFrame(pairs).assign(rating=np.arange(12000) % 7))
    with pytest.raises(Undefined, match="skipped"):
        rating_model(trials, {})
