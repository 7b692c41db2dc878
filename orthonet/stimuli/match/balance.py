"""How alike a set of words and their pseudowords are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy import optimize, special

EQUIVALENCE_BOUND = 0.25
"""Differences within this many standard deviations count as none."""
FEWEST_PAIRS, MOST_PAIRS = 10, 2500
# LD1NN depends on the order of presentation, so it tries many. A long list varies less.
_N_ORDERS, _N_ORDERS_IF_LONG, _LONG_LIST = 21, 3, 500
_ROUNDING_ERROR = 1e-12


def balance_table(
    table: pd.DataFrame, measures: Sequence[str], baseline: str = "word"
) -> pd.DataFrame:
    """Both sets' means and SDs, their standardised difference, and a test of equivalence.

    ``d`` is the mean difference over the root mean square of the two SDs. The test is two
    one-sided paired t tests, with a word and the mean of its pseudowords as one pair, as R's
    ``t.test(pseudowords, words, paired = TRUE, mu = bound)`` at each bound. The ``baseline`` of
    pseudohomophones is their ``control``.
    """
    by_word = table.groupby("word", sort=False)
    rows = []
    for name in measures:
        # Both strings of a row share one column for their length.
        of_baseline = name if name in table else f"{name}_{baseline}"
        of_pseudowords = name if name in table else f"{name}_pseudoword"
        words, pseudowords = by_word[of_baseline].mean(), by_word[of_pseudowords].mean()
        words_sd, pseudowords_sd = words.std(), table[of_pseudowords].std()
        pooled_sd = np.sqrt(np.mean(np.square([words_sd, pseudowords_sd])))
        d, p = _equivalence((pseudowords - words).to_numpy(), pooled_sd)
        rows.append((name, words.mean(), words_sd, pseudowords.mean(), pseudowords_sd, d, p))
    statistics = [f"{baseline}s_mean", f"{baseline}s_sd", "pseudowords_mean", "pseudowords_sd"]
    return pd.DataFrame(rows, columns=["measure", *statistics, "d", "p_equivalence"])


def _equivalence(differences: np.ndarray, sd: float) -> tuple[float, float]:
    """The mean of paired differences in SDs, and the p of its lying within the bound."""
    if len(differences) < 2:
        return np.nan, np.nan
    largest = np.abs(differences).max()
    if largest < _ROUNDING_ERROR:
        return 0.0, 0.0
    if not sd > 0:
        return np.nan, np.nan
    d = differences.mean() / sd
    # A t test is undefined where every pair differs alike, so this is its limit.
    if np.ptp(differences) < _ROUNDING_ERROR * largest:
        return d, np.heaviside(abs(d) - EQUIVALENCE_BOUND, 0.5)
    # The larger p of the two one-sided tests is that at the nearer bound.
    standard_error = differences.std(ddof=1) / sd / np.sqrt(len(differences))
    t = (abs(d) - EQUIVALENCE_BOUND) / standard_error
    return d, special.stdtr(len(differences) - 1, t)


@dataclass(frozen=True)
class Bias:
    """The result of LD1NN (Keuleers and Brysbaert, 2011).

    Attributes
    ----------
    odds : float or None
        The odds that a string is a word if its nearest earlier strings are words and not
        pseudowords. 1 means no bias. None if those strings settle it every time.
    z, p : float
        The score test. ``z`` is above 0 if the pseudowords resemble each other, and below 0 if
        they resemble their own words.
    """

    odds: float | None
    z: float
    p: float


def ld1nn(
    words: Sequence[str], pseudowords: Sequence[str], *, apart: bool, seed: int
) -> Bias | None:
    """Keuleers and Brysbaert's (2011) check, for the median of several orders of presentation.

    Pseudoword ``i`` belongs to word ``i``. With ``apart``, nobody sees both. A long list is
    sampled, and a list of under ten pairs gives None.
    """
    if len(words) < FEWEST_PAIRS:
        return None
    random = np.random.default_rng(seed)
    pairs = random.permutation(len(words))[:MOST_PAIRS]
    results = []
    for _ in range(_N_ORDERS_IF_LONG if len(pairs) > _LONG_LIST else _N_ORDERS):
        if apart:
            trials = [
                (pair, place % 2 == 1) for place, pair in enumerate(random.permutation(pairs))
            ]
        else:
            trials = [(pair, shows_word) for pair in pairs for shows_word in (False, True)]
        strings = [words[pair] if shows_word else pseudowords[pair] for pair, shows_word in trials]
        is_word = np.array([shows_word for _, shows_word in trials])
        results.append(_in_a_random_order(strings, is_word, random))
    return _median(results)


def ld1nn_of_list(words: Sequence[str], pseudowords: Sequence[str], seed: int) -> Bias:
    """The same for one list of any strings."""
    random = np.random.default_rng(seed)
    every = [*words, *pseudowords]
    sample = random.permutation(len(every))[: 2 * MOST_PAIRS]
    strings, is_word = [every[index] for index in sample], sample < len(words)
    n_orders = _N_ORDERS_IF_LONG if len(sample) > 2 * _LONG_LIST else _N_ORDERS
    return _median([_in_a_random_order(strings, is_word, random) for _ in range(n_orders)])


def _in_a_random_order(
    strings: Sequence[str], is_word: np.ndarray, random: np.random.Generator
) -> Bias:
    order = random.permutation(len(strings))
    chances = word_chances([strings[index] for index in order], is_word[order])
    return logistic_bias(chances, is_word[order])


def _median(results: Sequence[Bias]) -> Bias:
    return sorted(results, key=lambda bias: bias.z)[len(results) // 2]


def word_chances(strings: Sequence[str], is_word: np.ndarray) -> np.ndarray:
    """For each string in turn, the share of words among the nearest strings that came before."""
    distances = cdist(strings, strings, scorer=Levenshtein.distance, dtype=np.uint8)
    chances = np.full(len(strings), 0.5)
    for index in range(1, len(strings)):
        earlier = distances[index, :index]
        chances[index] = is_word[:index][earlier == earlier.min()].mean()
    return chances


def logistic_bias(chances: np.ndarray, is_word: np.ndarray) -> Bias:
    """The odds ratio of R's ``glm(is_word ~ chances, binomial)``, with the score test of it."""
    if np.ptp(chances) == 0:
        return Bias(1.0, 0.0, 1.0)
    # The sign tells the kind of bias.
    z = float(np.corrcoef(chances, is_word)[0, 1] * np.sqrt(len(chances)))
    p = float(2 * special.ndtr(-abs(z)))
    ones, others = chances[is_word], chances[~is_word]
    if ones.min() >= others.max() or others.min() >= ones.max():
        return Bias(None, z, p)
    # Importing statsmodels for this one fit would add a tenth to the time of a command.
    design = np.column_stack([np.ones(len(chances)), chances])
    _, slope = optimize.root(lambda b: (is_word - special.expit(design @ b)) @ design, [0, 0]).x
    return Bias(float(np.exp(slope)), z, p)
