import warnings
from dataclasses import astuple

import pingouin
from pytest import approx

from orthonet.stats.anova import rating_anova
from orthonet.stats.reliability import intraclass
from orthonet.stats.trials import Trials


def test_a_users_rounding_is_neither_applied_nor_lost(designs, per_item, from_r, monkeypatch):
    monkeypatch.setitem(pingouin.options, "round", 1)
    before = pingouin.options.copy(), warnings.filters.copy()
    trials = Trials.from_frame(designs["d"])
    anova = rating_anova(trials, per_item(designs["d"], "x"), seed=1, permutations=9)
    assert approx(from_r["aov_rating"][0]) == anova.F
    assert astuple(intraclass(trials)["ICC2"]) == approx(from_r["ICC2"])
    assert (pingouin.options, warnings.filters) == before
