"""The paper's repeated-measures ANOVA: each rater's mean predictor at each rating level."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pingouin
from scipy import linalg, sparse, stats
from statsmodels.stats.weightstats import DescrStatsW

from orthonet.stats.estimates import Undefined, varies
from orthonet.stats.quiet import quietly
from orthonet.stats.trials import Trials

BINS = 5
# A variance of the standardised predictor below this is rounding error.
_NO_ERROR = 1e-18
# Fewer shuffles keep a large study quick, and still give p to 0.0005.
_SHUFFLES, _SHUFFLES_OF_MANY, _MANY_RATINGS = 9999, 1999, 20_000


@dataclass(frozen=True)
class Sphericity:
    """Mauchly's test.

    Attributes
    ----------
    W : float
        The statistic.
    df : int
        Its degrees of freedom.
    p : float
        Its p value.
    """

    W: float
    df: int
    p: float


@dataclass(frozen=True)
class Trend:
    """The linear contrast over the rating levels.

    Attributes
    ----------
    slope : float
        The predictor's change for each point of the scale, or each bin.
    low, high : float or None
        Its 95% interval, which treats the items as fixed.
    F : float
        Its test.
    df1, df2 : int
        F's degrees of freedom.
    p, p_permuted : float
        The F test's p, and the share of shuffles over items that reach this F.
    """

    slope: float
    low: float | None
    high: float | None
    F: float
    df1: int
    df2: int
    p: float
    p_permuted: float


@dataclass(frozen=True)
class Anova:
    """The repeated-measures ANOVA of each rater's mean predictor at each rating level.

    Attributes
    ----------
    F : float
        The test of the levels.
    df1, df2 : int
        Its degrees of freedom.
    p : float
        Its p value, which is too small because it treats the items as fixed.
    p_permuted : float
        The share of shuffles of the predictor over items that reach this F. Quote this one.
    permutations : int
        The number of shuffles.
    partial_eta_squared, generalised_eta_squared : float
        Effect sizes.
    epsilon, p_corrected : float
        Greenhouse and Geisser's epsilon, and p with their correction.
    mauchly : Sphericity or None
        None for two levels, or too few raters.
    trend : Trend or None
        None if every rater has the same slope.
    binned : bool
        Whether continuous responses were first cut at each rater's quintiles.
    left_out : dict of str to list
        For each rater who was left out, the levels that they did not use.
    means : pandas.DataFrame
        A row for each rater analysed, and a column for each level.
    """

    F: float
    df1: int
    df2: int
    p: float
    p_permuted: float
    permutations: int
    partial_eta_squared: float
    generalised_eta_squared: float
    epsilon: float
    p_corrected: float
    mauchly: Sphericity | None
    trend: Trend | None
    binned: bool
    left_out: dict[str, list[float]]
    means: pd.DataFrame = field(repr=False, compare=False)


def rating_anova(
    trials: Trials, predictor: np.ndarray, *, seed: int, permutations: int | None = None
) -> Anova:
    """F as R's ``aov(mean ~ level + Error(participant / level))``, with a permutation test.

    ``predictor`` has a value for each item. Every trial counts, repeats too. Continuous responses
    are first cut at each rater's quintiles. A rater with an empty level is left out, and named.

    The F test treats the items as fixed although the raters share them, so its p is far too
    small. ``p_permuted`` is the share of shuffles of the predictor over items that reach this F.
    Epsilon and Mauchly's test equal ``car::Anova``'s, and the trend is a ``t.test`` of the slopes.
    """
    if len(trials.raters) < 2:
        raise Undefined("There is only one rater.")
    if not varies(predictor):
        raise Undefined("The predictor is the same for every item.")
    binned = trials.levels is None
    levels = np.arange(1.0, BINS + 1) if trials.levels is None else trials.levels
    level = quantile_bins(trials) if binned else np.searchsorted(levels, trials.rating)
    k = len(levels)
    if k < 2:
        raise Undefined("Every rating is the same.")
    cell = trials.rater * k + level
    counts = np.bincount(cell, minlength=len(trials.raters) * k)
    used = counts.reshape(-1, k) > 0
    complete = used.all(axis=1)
    n = int(complete.sum())
    if n < 2:
        what = f"responses in all {k} quantile bins" if binned else f"used all {k} rating levels"
        users = used.sum(axis=0)
        raise Undefined(
            f"It needs two raters who have {what}, and {n} of {len(used):,} have. "
            f"The rarest is {levels[users.argmin()]:g}, used by {users.min():,}."
        )

    # This matrix turns the items' values into each complete rater's mean at each level.
    averaging = sparse.csr_array(
        (1 / counts[cell], (cell, trials.item)), shape=(len(counts), len(trials.items))
    )[np.flatnonzero(np.repeat(complete, k))]
    standard, unit = stats.zscore(predictor), predictor.std()
    means = (averaging @ standard).reshape(n, k)
    # Orthonormal contrasts, of which the first is the linear one.
    steps = levels - levels.mean()
    linear = steps / linalg.norm(steps)
    contrasts = np.vstack([linear, linalg.null_space([np.ones(k), linear]).T])
    errors = (means @ contrasts.T).var(axis=0)
    if errors.sum() <= _NO_ERROR:
        raise Undefined("Every rater has the same profile over the levels, so F has no error term.")

    profiles = pd.DataFrame(means - means.mean(axis=1, keepdims=True))
    effect, error, epsilon = _partition(profiles)
    f, df1, df2 = effect / error * (n - 1), k - 1, (k - 1) * (n - 1)
    if permutations is None:
        permutations = _SHUFFLES if len(trials.rating) <= _MANY_RATINGS else _SHUFFLES_OF_MANY
    p_all, p_trend = _permute(averaging, standard, contrasts, permutations, seed)
    trend = None
    if errors[0] > _NO_ERROR:
        trend = _trend(unit * means @ steps / (steps @ steps), p_trend)
    means_table = pd.DataFrame(means * unit + predictor.mean(), trials.raters[complete], levels)
    unused_levels = {
        trials.raters[rater]: levels[~used[rater]].tolist() for rater in np.flatnonzero(~complete)
    }
    return Anova(
        F=f,
        df1=df1,
        df2=df2,
        p=float(stats.f.sf(f, df1, df2)),
        p_permuted=p_all,
        permutations=permutations,
        partial_eta_squared=effect / (effect + error),
        generalised_eta_squared=effect / float(means.var() * means.size),
        epsilon=epsilon,
        p_corrected=float(stats.f.sf(f, df1 * epsilon, df2 * epsilon)),
        mauchly=_mauchly(profiles),
        trend=trend,
        binned=binned,
        left_out=dict(sorted(unused_levels.items())),
        means=means_table.sort_index(),
    )


def quantile_bins(trials: Trials) -> np.ndarray:
    """Each trial's bin from 0, as R's ``cut(x, quantile(x, 0:5 / 5), include.lowest = TRUE)``."""
    # By hand, because pandas.qcut refuses or renumbers the bins of a rater with tied quantiles.
    ordered = trials.rating[np.lexsort((trials.rating, trials.rater))]
    sizes = np.bincount(trials.rater)
    starts = np.cumsum(sizes) - sizes
    bins = np.zeros(len(ordered), int)
    for cut in range(1, BINS):
        # No response lies between a quantile and the response just below it.
        bins += trials.rating > ordered[starts + (sizes - 1) * cut // BINS][trials.rater]
    return bins


def _trend(slopes: np.ndarray, p_permuted: float) -> Trend:
    """A t test of the raters' slopes."""
    summary = DescrStatsW(slopes)
    low, high = map(float, summary.tconfint_mean())
    t, p, _ = map(float, summary.ttest_mean())
    return Trend(float(summary.mean), low, high, t**2, 1, len(slopes) - 1, p, p_permuted)


def _permute(
    averaging: sparse.csr_array, predictor: np.ndarray, contrasts: np.ndarray, count: int, seed: int
) -> tuple[float, float]:
    """The permuted p of the whole effect, and of the trend. No library shuffles over items."""

    def shares(columns: np.ndarray) -> np.ndarray:
        # Partial eta squared orders shuffles as F does, and stays finite where F would not.
        scores = contrasts @ (averaging @ columns).reshape(-1, contrasts.shape[1], columns.shape[1])
        effect = scores.sum(axis=0) ** 2 / len(scores)
        total = np.einsum("rcs,rcs->cs", scores, scores) + np.finfo(float).tiny
        return np.array([effect.sum(axis=0) / total.sum(axis=0), effect[0] / total[0]])

    random = np.random.default_rng(seed)
    observed = shares(predictor[:, None]) - 1e-10
    reached = np.ones(2)
    step = max(1, 2**21 // max(averaging.shape))
    for start in range(0, count, step):
        shuffles = random.permuted(np.tile(predictor, (min(step, count - start), 1)), axis=1)
        reached += (shares(shuffles.T) >= observed).sum(axis=1)
    return float(reached[0] / (count + 1)), float(reached[1] / (count + 1))


def _partition(profiles: pd.DataFrame) -> tuple[float, float, float]:
    """The sums of squares of the levels and of the error, and Greenhouse and Geisser's epsilon.

    Each rater's profile has a mean of 0, or pingouin would lose digits in subtracting it.
    """
    # pingouin 0.7 divides by zero for 2 raters and 3 levels. Copies only multiply the sums.
    copies = 2 if profiles.shape == (2, 3) else 1
    cells = pd.concat([profiles] * copies, ignore_index=True).reset_index().melt("index")
    with quietly():
        table = pingouin.rm_anova(cells, "value", "variable", "index", False, detailed=True)
    effect, error = (table["SS"] / copies).tolist()
    return effect, error, float(table["eps"][0])


def _mauchly(profiles: pd.DataFrame) -> Sphericity | None:
    """As R's ``mauchly.test``; None for two levels, or too few raters for a full-rank matrix."""
    spectrum = linalg.eigvalsh(profiles.cov())[1:]
    if len(spectrum) < 2 or spectrum[0] <= 1e-12 * spectrum[-1]:
        return None
    with quietly():
        # pingouin 0.5 ignores eigenvalues under 0.001, so the smallest is scaled to 1.
        test = pingouin.sphericity(profiles / np.sqrt(spectrum[0]))
    return Sphericity(float(test.W), test.dof, min(1.0, float(test.pval)))
