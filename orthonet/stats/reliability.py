"""How well raters agree: Cronbach's alpha, intraclass correlations and split halves.

All of them take items as the cases, and average a rater's repeated ratings of an item first.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
import pingouin
from scipy import stats

from orthonet.stats import rating_models
from orthonet.stats.estimates import Estimate, Undefined, varies
from orthonet.stats.quiet import quietly
from orthonet.stats.trials import Trials

SPLITS = 500
# Twelve raters can be split in 462 ways, and thirteen in more than SPLITS.
_MOST_SPLIT_EVERY_WAY = 12
# Split halves need this share of the items to have two raters, or they describe only a few.
_SHARED = 0.8
# A share below this is rounding error.
_TINY = 1e-12
# With gaps, ICC2 and ICC3 take a mixed model of their own, which is skipped above this much work.
_ICC_WORK = 4e8
# Up to these, pingouin takes about a second: raters² x items for alpha, and ratings for the ICCs.
_QUICK_ALPHA, _QUICK_ICC = 5e7, 10_000


@dataclass(frozen=True)
class SplitHalf:
    """The reliability of the item means, from halves of the raters.

    Attributes
    ----------
    r : float
        The mean correlation between two halves' item means.
    reliability : float
        That, stepped up by Spearman-Brown.
    splits : int
        The number of splits averaged.
    exhaustive : bool
        Whether those were all that are possible, or else drawn at random.
    """

    r: float
    reliability: float
    splits: int
    exhaustive: bool


def cronbach_alpha(trials: Trials) -> Estimate:
    """Alpha with Feldt's interval, as ``psych::alpha`` on a table with a column for each rater.

    With missing ratings, each covariance uses the items that both raters rated.
    """
    cells = _checked(trials)
    k, n = cells.shape
    if len(cells.rating) <= k * n / 2:
        raise Undefined(
            "It needs raters who rate the same items, and here a rater has on average "
            f"{len(cells.rating) / k:,.0f} of the {n:,}."
        )
    seen = cells.matrix().toarray() > 0
    table = np.where(seen, cells.matrix(cells.rating - cells.rating.mean()).toarray(), np.nan)
    with quietly():
        # pingouin silently skips a pair of raters who have no covariance.
        if k * k * n <= _QUICK_ALPHA and (1.0 * seen @ seen.T).min() >= 2:
            alpha = float(pingouin.cronbach_alpha(pd.DataFrame(table.T))[0])
        else:
            alpha = _alpha_of_many(table, seen)
    own_over_total_variance = 1 - alpha * (k - 1) / k
    if not 0 < own_over_total_variance < 1 / _TINY or not varies(cells.item_means):
        raise Undefined("The raters' totals do not vary from item to item.")
    if alpha > 1 + _TINY:
        raise Undefined("With these ratings missing, the pairwise covariances put it above 1.")
    # By hand, because pingouin rounds the interval to three places whatever its options say.
    high, low = 1 - (1 - alpha) * stats.f.ppf([0.025, 0.975], n - 1, (n - 1) * (k - 1))
    return Estimate(alpha, float(low), float(high))


def intraclass(trials: Trials) -> dict[str, Estimate]:
    """Shrout and Fleiss's ICCs, under the names that ``psych::ICC`` gives them.

    With every cell filled, all six equal ``psych::ICC(lmer = FALSE)``. Otherwise ICC1 comes from
    the unbalanced one-way ANOVA, and ICC2 and ICC3 from REML variances, without intervals and
    only if they are quick to fit; k is then the number of raters that an item really has.
    """
    cells = _checked(trials)
    k, n = cells.shape
    count = len(cells.rating)
    if not varies(cells.item_means):
        raise Undefined("The item means do not vary.")
    if count == k * n:
        return _complete_iccs(cells.rating.reshape(k, n))
    # By hand, because pingouin drops every item that lacks a rating.
    sizes = np.bincount(cells.item)
    between = sizes @ (cells.item_means - cells.rating.mean()) ** 2 / (n - 1)
    within = ((cells.rating - cells.item_means[cells.item]) ** 2).sum() / (count - n)
    typical = (count - sizes @ sizes / count) / (n - 1)
    single = _by_f(between, within, (typical - 1) * within, n - 1, count - n)
    harmonic_mean = n / float((1 / sizes).sum())
    return _with_average("ICC1", single, typical) | _by_reml(cells, harmonic_mean)


def split_half(trials: Trials, *, seed: int) -> SplitHalf:
    """The reliability of the item means, from halves of the raters.

    Up to 12 raters are split in every possible way, and more at random. A split uses the items
    that both of its halves rated. It is by hand, because neither library has split halves.
    """
    cells = _mostly_shared(trials)
    k = len(cells.raters)
    halves, exhaustive = _halves(k, seed)
    sums, counts = cells.matrix(cells.rating).T, cells.matrix().T
    all_sums, all_counts = sums.sum(axis=1), counts.sum(axis=1)
    found = []
    for half in halves:
        chosen = np.bincount(half, minlength=k).astype(float)
        total, count = sums @ chosen, counts @ chosen
        both = (count > 0) & (count < all_counts)
        one = total[both] / count[both]
        other = (all_sums - total)[both] / (all_counts - count)[both]
        if both.sum() >= 3 and varies(one) and varies(other):
            found.append(np.corrcoef(one, other)[0, 1])
    if not found:
        raise Undefined("No two halves of the raters give varying means for three shared items.")
    r = float(np.mean(found))
    if r <= 0:
        raise Undefined(f"Halves of the raters do not agree (mean r = {r:.2f}).")
    return SplitHalf(r, 2 * r / (1 + r), len(found), exhaustive)


def screen_raters(trials: Trials, *, right: float | None = None) -> pd.DataFrame:
    """A row for each rater, by name: ``ratings``, ``mean``, ``sd``, ``r_with_others``, ``flag``.

    ``r_with_others`` is the correlation with the mean of the other raters. A rater "disagrees" if
    it is under half of the median rater's, and also below the median's by more than chance allows
    (Fisher's z, one-sided p < .01). "One answer" takes three ratings or more. If the ratings are
    accuracy, ``right`` marks a right answer, and nobody is flagged for making few errors.
    It is by hand, because neither library screens raters; r is R's ``cor(own, rowMeans(others))``.
    """
    answers = pd.Series(trials.rating).groupby(trials.rater)
    table = pd.DataFrame({"ratings": answers.size(), "mean": answers.mean(), "sd": answers.std()})
    table.insert(0, "participant", trials.raters)
    r, shared_items = _r_with_others(trials)
    table["r_with_others"] = r
    flags = np.where(_disagrees(r, shared_items), "disagrees", "").astype(object)
    flags[(answers.max() == answers.min()) & (table["ratings"] >= 3)] = "one answer"
    if right is not None:
        error_rates = (table["mean"] - right).abs()
        flags[(error_rates <= error_rates.median()) & (error_rates < 0.5)] = ""
    table["flag"] = flags.astype(str)
    return table.sort_values("participant", ignore_index=True)


def _r_with_others(trials: Trials) -> tuple[np.ndarray, np.ndarray]:
    """Each rater's r with the others' mean, or NaN, and the number of items that it is over."""
    cells = trials.cells
    other_counts = np.bincount(cells.item)[cells.item] - 1
    other_sums = np.bincount(cells.item, cells.rating)[cells.item] - cells.rating
    shared = other_counts > 0
    rater = cells.rater[shared]
    pairs = pd.DataFrame(
        {"own": cells.rating[shared], "others": other_sums[shared] / other_counts[shared]}
    )
    own, others = (pairs - pairs.groupby(rater).transform("mean")).to_numpy().T

    def sum_by_rater(values: np.ndarray | None) -> np.ndarray:
        return np.bincount(rater, values, len(trials.raters))

    counts, products = sum_by_rater(None), sum_by_rater(own * others)
    own_squares, other_squares = sum_by_rater(own**2), sum_by_rater(others**2)
    both_vary = np.minimum(own_squares, other_squares) > _TINY * trials.rating.var()
    defined = (counts >= 3) & both_vary
    r = np.full(len(trials.raters), np.nan)
    r[defined] = products[defined] / np.sqrt(own_squares * other_squares)[defined]
    return np.clip(r, -1, 1), counts


def _disagrees(r: np.ndarray, item_counts: np.ndarray) -> np.ndarray:
    defined = r[~np.isnan(r)]
    median = max(0.0, float(np.median(defined))) if len(defined) else 0.0
    fisher_gap = np.arctanh(median * (1 - _TINY)) - np.arctanh(r * (1 - _TINY))
    z = fisher_gap * np.sqrt(np.maximum(item_counts - 3, 0))
    return (r < median / 2) & (z > stats.norm.ppf(0.99))


def _halves(raters: int, seed: int) -> tuple[Iterable[list[int]], bool]:
    """One half of each split, and whether those are all the splits that there are."""
    size, is_even = raters // 2, raters % 2 == 0
    if raters <= _MOST_SPLIT_EVERY_WAY:
        halves = [list(half) for half in combinations(range(raters), size)]
        # Two halves of one size would each give the same split.
        return [half for half in halves if not is_even or half[0] == 0], True
    random = np.random.default_rng(seed)
    return (random.permutation(raters)[:size].tolist() for _ in range(SPLITS)), False


def _checked(trials: Trials) -> Trials:
    cells = trials.cells
    if len(cells.raters) < 2:
        raise Undefined("There is only one rater.")
    if len(cells.items) < 2:
        raise Undefined("There is only one item.")
    if len(cells.rating) == len(cells.items):
        raise Undefined("No item has more than one rater.")
    return cells


def _mostly_shared(trials: Trials) -> Trials:
    """Agreement on a few items, often chosen as anchors, says nothing of the others."""
    cells = _checked(trials)
    shared = int((np.bincount(cells.item) > 1).sum())
    if shared < _SHARED * len(cells.items):
        raise Undefined(
            f"Only {shared:,} of the {len(cells.items):,} items have more than one rater, "
            "too few to stand for the rest."
        )
    return cells


def _alpha_of_many(table: np.ndarray, seen: np.ndarray) -> float:
    """By hand, because pingouin needs 8 s and 400 MB for 5,000 raters with missing ratings."""
    # Covariance is bilinear, so raters who miss the same items can be added up first.
    packed = np.packbits(seen, axis=1)
    _, first, pattern = np.unique(packed, return_index=True, return_inverse=True, axis=0)
    masks = seen[first].astype(float)
    totals = np.zeros(masks.shape)
    np.add.at(totals, pattern.ravel(), np.nan_to_num(table))
    total, step = 0.0, max(1, 2**21 // len(masks))
    for start in range(0, len(masks), step):
        block = slice(start, start + step)
        shared = masks[block] @ masks.T
        if shared.min() < 2:
            raise Undefined("It needs two items in common for every pair of raters.")
        drift = (totals[block] @ masks.T) * (masks[block] @ totals.T) / shared
        total += ((totals[block] @ totals.T - drift) / (shared - 1)).sum()
    return float(len(table) / (len(table) - 1) * (1 - np.nanvar(table, 1, ddof=1).sum() / total))


def _complete_iccs(table: np.ndarray) -> dict[str, Estimate]:
    k, n = table.shape
    table = stats.zscore(table, axis=None)
    between = k * table.mean(axis=0).var(ddof=1)
    raters = n * table.mean(axis=1).var(ddof=1)
    error = (table - table.mean(axis=0)).var(axis=1, ddof=1).sum() / (k - 1)
    with quietly():
        if 5 <= table.size <= _QUICK_ICC and error > 1e-6:
            cells = pd.DataFrame(table).reset_index().melt("index", var_name="item")
            found = pingouin.intraclass_corr(cells, "item", "index", "value")[:3]
            singles = np.column_stack([found["ICC"], found.filter(like="CI95").iloc[:, 0].tolist()])
        else:
            singles = _from_mean_squares(between, raters, error, n, k)
    return {
        name: estimate
        for form, single in zip(("ICC1", "ICC2", "ICC3"), singles, strict=True)
        for name, estimate in _with_average(form, single, k).items()
    }


def _from_mean_squares(between: float, raters: float, error: float, n: int, k: int) -> np.ndarray:
    """ICC1, ICC2 and ICC3 with McGraw and Wong's (1996) intervals.

    By hand, because pingouin gives NaN for raters who agree perfectly, refuses 2 raters by 2
    items, and in version 0.5 needs 17 s for 100,000 ratings.
    """
    within = (raters + (n - 1) * error) / n
    rest = (k * raters + (k * n - k - n) * error) / n
    icc = (between - error) / (between + rest)
    a, b = k * icc * raters, (n * (1 + (k - 1) * icc) - k * icc) * error
    denominator = (n - 1) * a**2 + b**2
    df = (k - 1) * (n - 1) * (a + b) ** 2 / denominator if denominator else k - 1
    one_way = _by_f(between, within, (k - 1) * within, n - 1, n * (k - 1))
    consistency = _by_f(between, error, (k - 1) * error, n - 1, (n - 1) * (k - 1))
    return np.array([one_way, _by_f(between, error, rest, n - 1, df), consistency])


def _by_f(between: float, error: float, rest: float, df1: float, df2: float) -> np.ndarray:
    """A single rater's ICC, and the two ends of its interval."""
    f = np.r_[1, stats.f.ppf([0.975, 0.025], df1, df2)]
    return (between - f * error) / (between + f * rest)


def _with_average(name: str, single: np.ndarray, k: float) -> dict[str, Estimate]:
    """A single rater's ICC, and that of the mean of k raters."""
    value, *ends = single.tolist()
    found = {name: Estimate(value, *(end if math.isfinite(end) else None for end in ends))}
    mean, low, high = (_spearman_brown(end, k) for end in single)
    if mean is not None:
        found[f"{name}k"] = Estimate(mean, low, high)
    return found


def _spearman_brown(single: float, k: float) -> float | None:
    """None past its pole at -1/(k - 1), where pingouin gives values above 1."""
    denominator = 1 + (k - 1) * single
    return float(k * single / denominator) if denominator > 1e-9 else None


def _by_reml(cells: Trials, k: float) -> dict[str, Estimate]:
    if rating_models.work(cells) > _ICC_WORK:
        return {}
    try:
        fit = rating_models.rating_model(cells, {})
    except Undefined:
        return {}
    item = fit.sd("item") ** 2
    rater = fit.sd("participant") ** 2
    error = (fit.residual_sd or 0) ** 2
    # ICC3k is left out: it assumes that raters' biases cancel, which takes the same raters for all.
    values = {
        "ICC2": item / (item + rater + error),
        "ICC2k": item / (item + (rater + error) / k),
        "ICC3": item / (item + error),
    }
    return {name: Estimate(value, None, None) for name, value in values.items()}
