import re
from itertools import groupby, permutations, product
from random import Random

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.stats import ttest_1samp

from orthonet.core.errors import OrthonetError
from orthonet.lexicon.alphabet import ENGLISH
from orthonet.lexicon.corpora import load_corpus
from orthonet.stimuli.assignment import choose
from orthonet.stimuli.limits import read_ranges
from orthonet.stimuli.match.balance import balance_table, ld1nn, logistic_bias, word_chances
from orthonet.stimuli.match.resemblance import pulls
from orthonet.stimuli.match.settings import Form
from orthonet.stimuli.match.templates import Templates
from orthonet.stimuli.trials.lists import can_mix, mix


@pytest.mark.parametrize("seed", range(5))
def test_assignment_equals_brute_force(seed):
    costs = np.random.default_rng(seed).integers(0, 30, (4, 6)).astype(float)
    slots, strings = np.indices(costs.shape).reshape(2, -1)
    taken = choose(slots, strings, costs.ravel(), np.zeros((24, 1)))
    assert len(set(slots[taken])) == len(set(strings[taken])) == 4
    least = min(costs[range(4), order].sum() for order in permutations(range(6), 4))
    assert costs.ravel()[taken].sum() == least


def test_a_slot_gives_way_to_one_that_has_no_other_string():
    slots, strings, costs = np.array([[0, 0, 1, 2], [7, 8, 7, 7], [0, 40, 5, 9]])
    assert list(choose(slots, strings, costs, np.zeros((4, 1)))) == [1, 2]


def test_prices_remove_a_bias_that_the_cheapest_offers_have():
    errors = np.random.default_rng(1).normal(1.2, 1, (200, 12))
    assert errors[range(200), np.abs(errors).argmin(axis=1)].mean() > 0.05
    slots = np.repeat(np.arange(200), 12)
    taken = choose(slots, np.arange(2400), errors.ravel() ** 2, errors.reshape(-1, 1))
    assert abs(errors.ravel()[taken].mean()) < 0.01


def test_equivalence_equals_two_one_sided_t_tests():
    random = np.random.default_rng(1)
    words = random.normal(size=30)
    others = words[:, None] + random.normal(0.1, 0.6, (30, 2))
    table = pd.DataFrame(
        {"word": np.repeat(range(30), 2), "x_word": words.repeat(2), "x_pseudoword": others.ravel()}
    )
    unit = np.sqrt((words.var(ddof=1) + others.var(ddof=1)) / 2)
    row = balance_table(table, ["x"]).iloc[0]
    assert row["d"] == pytest.approx((others.mean() - words.mean()) / unit)
    gaps = others.mean(axis=1) - words
    above = ttest_1samp(gaps, -unit / 4, alternative="greater")
    p = max(above.pvalue, ttest_1samp(gaps, unit / 4, alternative="less").pvalue)
    assert row["p_equivalence"] == pytest.approx(p)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("gap", "p"), [(0, 0), (0.5, 0), (1, 0.5), (2, 1)])
def test_equivalence_where_every_pair_has_the_same_gap(gap, p):
    words = np.array([0.0, 4, 8])
    table = pd.DataFrame({"word": range(3), "x_word": words, "x_pseudoword": words + gap})
    assert balance_table(table, ["x"])["p_equivalence"][0] == p


def test_the_odds_of_two_chances_are_the_cross_product_ratio():
    chances, is_word = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], [7, 3, 4, 9], axis=1)
    assert logistic_bias(chances, is_word == 1).odds == pytest.approx(7 * 9 / (3 * 4))


def test_ld1nn_by_hand():
    chances = word_chances(["cat", "dop", "cot", "dap", "cop"], np.array([1, 0, 1, 0, 0], bool))
    assert list(chances) == [0.5, 1, 1, 0, 0.5]


def test_the_odds_equal_a_logistic_regression():
    random = np.random.default_rng(1)
    chances = random.choice([0, 0.5, 1], 200)
    is_word = random.random(200) < 0.3 + 0.3 * chances
    design = sm.add_constant(chances)
    fit = sm.GLM(is_word, design, sm.families.Binomial()).fit()
    null = sm.GLM(is_word, design[:, :1], sm.families.Binomial()).fit()
    bias = logistic_bias(chances, is_word)
    assert bias.odds == pytest.approx(np.exp(fit.params[1]))
    assert bias.p == pytest.approx(null.score_test(design[:, 1:])[1].item())


def test_ld1nn_tells_the_two_kinds_of_bad_list_from_a_fair_one():
    pool = Random(1).sample([word for word in load_corpus().words if len(word) == 7], 200)
    words, fair = pool[:100], pool[100:]
    marked = [word[:4] + "zuk" for word in fair]
    near = [word[:3] + other[3] + word[4:] for word, other in zip(words, fair, strict=True)]
    assert ld1nn(words, fair, apart=False, seed=1).p > 0.05
    assert ld1nn(words, marked, apart=True, seed=1).z > 3
    assert ld1nn(words, near, apart=False, seed=1).z < -3
    assert ld1nn(words, near, apart=True, seed=1).p > 0.05


def test_mixing_succeeds_exactly_where_an_order_exists():
    def longest(order):
        return max(len(list(run)) for _, run in groupby(order))

    for first, second, most in product(range(1, 7), range(1, 5), range(1, 4)):
        orders = (o for o in product("ab", repeat=first + second) if o.count("a") == first)
        assert can_mix(first, second, most) == any(longest(order) <= most for order in orders)
        for seed in range(5 * can_mix(first, second, most)):
            order = mix("a" * first, "b" * second, most, Random(seed))
            assert (order.count("a"), order.count("b")) == (first, second)
            assert longest(order) <= most


@pytest.mark.parametrize(
    ("pattern", "regex"),
    [
        ("C*", "[bt].*"),
        ("*ab*", ".*ab.*"),
        ("?V[ae]t", ".[ae][ae]t"),
        ("b*t*", "b.*t.*"),
        ("b", "b"),
    ],
)
def test_a_pattern_allows_what_its_regex_does(pattern, regex):
    alphabet = load_corpus(["beat"], minimum=1).alphabet
    masks = Templates(alphabet, Form(pattern=pattern))("beat").masks
    for row in product(range(4), repeat=4):
        string = "".join(alphabet.letters[index] for index in row)
        assert masks[:, range(4), row].all(axis=1).any() == bool(re.fullmatch(regex, string))


@pytest.mark.parametrize(
    ("word", "options", "edits"),
    [
        ("table", {}, (2, 5)),
        ("elephant", {"keep": "0.25:0.65"}, (3, 6)),
        ("elephant", {"keep": 0.75}, (2, 2)),
        ("table", {"keep": 0}, (5, 5)),
        ("table", {"keep": 1}, (1, 1)),
        ("reading", {"suffixes": "-ing,ed"}, (2, 4)),
    ],
)
def test_the_share_to_keep_sets_the_edits(word, options, edits):
    assert Templates(ENGLISH, Form(**options))(word).edits == edits


def test_ranges_are_read_in_each_form():
    given = ["p=2-3", "ngram=-1.2:-.8", "N=:4", "old20=2", "n=1:", "bigram=-2--1"]
    assert read_ranges(given) == {
        "P": (2, 3), "ngram": (-1.2, -0.8), "n": (1, 4), "old20": (2, 2), "bigram": (-2, -1),
    }  # fmt: skip
    assert read_ranges({"n": (None, 4)}) == {"n": (-np.inf, 4)}


@pytest.mark.parametrize("text", ["P", "P=", "P=3:2", "P=nan", "P=1,5:2", "freq=1:2"])
def test_a_bad_range_is_refused(text):
    with pytest.raises(OrthonetError, match="ranges"):
        read_ranges(text)


def test_a_pull_is_the_mean_over_every_order_of_trials():
    words, pseudowords = ["cart", "lamp", "lame"], ["cort", "bamp", "zuzz"]
    strings, is_word = np.array([*words, *pseudowords]), np.arange(6) < 3
    total = np.zeros(6)
    for order in map(list, permutations(range(6))):
        total[order] += word_chances(list(strings[order]), is_word[order])
    expected = 0.5 - total[3:] / 720
    together, apart = pulls(pseudowords, np.arange(3), pseudowords, words).T
    assert together == pytest.approx(expected)
    others = [0, 1, 3, 4, 5]  # Without the last pseudoword's word.
    chances = [
        word_chances(list(strings[order]), is_word[order])[order.index(5)]
        for order in map(list, permutations(others))
    ]
    assert apart[2] == pytest.approx(0.5 - np.mean(chances))
