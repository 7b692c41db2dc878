"""Whether anything but the target and the manipulation predicts the answer or the condition."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

ANSWER = "the right answer"
ORDER = ("list", "position")
"""The properties that depend on the order that was drawn."""
# A property is confounded if a test finds it at this level, with this much strength: the
# correlation ratio, or Cramér's V. The level is low since a design has about twenty such tests.
_ALPHA, _LEAST_STRENGTH = 0.005, 0.15
# Even a few capitals on one side are sure to be noticed.
_TELLING = ("target's capitals", "prime's capitals")
_SHARES = (*_TELLING, "prime's lexicality", "prime's overlap")
_PARTS_OF_A_LIST = 4


class Check(NamedTuple):
    """A row of the audit. ``predicts`` is ``ANSWER`` or a factor, ``among`` names the trials."""

    property: str
    predicts: str
    among: str
    strength: float
    p: float
    confounded: bool
    details: str


def audit(
    trials: pd.DataFrame,
    properties: pd.DataFrame,
    factors: Mapping[str, Collection[str]],
    answer: str = ANSWER,
) -> list[Check]:
    """Test each of the trials' ``properties`` against the answer, and against each factor.

    ``trials`` has ``item``, ``prime``, ``lexicality``, ``filler`` and the factors. Each of
    ``factors`` comes with the properties that it is meant to change. ``answer`` is what
    lexicality is called.
    """
    checks = list(_checks(trials, properties, "lexicality", answer, "all trials"))
    for kind, of_kind in trials[~trials["filler"]].groupby("lexicality", sort=False):
        for factor, intended in factors.items():
            others = properties.drop(columns=list(intended), errors="ignore")
            with_level = of_kind[of_kind[factor] != ""]
            checks += _checks(with_level, others, factor, factor, f"the {kind}s")
    return checks


def order_properties(list_numbers: pd.Series) -> pd.DataFrame:
    """Each trial's list, and the quarter of it that the trial is in."""
    by_list = list_numbers.groupby(list_numbers)
    quarters = _PARTS_OF_A_LIST * by_list.cumcount() // by_list.transform("size")
    return pd.DataFrame({"list": list_numbers, "position": quarters + 1})


def _checks(
    trials: pd.DataFrame, properties: pd.DataFrame, column: str, predicts: str, among: str
) -> Iterator[Check]:
    for name in map(str, properties.columns):
        rows = trials
        if name not in ORDER:
            # A string that is in several lists is no more evidence for that.
            strings = ["item", "prime"] if name.startswith("prime") else ["item"]
            rows = trials.drop_duplicates([*strings, column])
        values = properties[name][rows.index].dropna()
        groups = rows[column][values.index]
        if groups.nunique() < 2:
            continue
        strength, p = _association(values, groups, is_ordered=name != "list")
        means = values.groupby(groups, sort=False).mean()
        only_one_kind_has_any = means.min() == 0 and means.max() > 0
        is_one_sided = name in _TELLING and column == "lexicality" and only_one_kind_has_any
        is_confounded = is_one_sided or (p < _ALPHA and strength >= _LEAST_STRENGTH)
        details = _details(name, values, groups)
        yield Check(name, predicts, among, strength, p, bool(is_confounded), details)


def _association(values: pd.Series, groups: pd.Series, *, is_ordered: bool) -> tuple[float, float]:
    """Its strength and p, by the test of the means or that of the counts, whichever finds more."""
    if values.nunique() < 2:
        return 0.0, 1.0
    # To the nearest half, so that an overlap counts as none, some or all.
    counts = pd.crosstab((2 * values).round(), groups).to_numpy()
    found = [(0.0, 1.0)]
    if len(counts) > 1:
        p_of_counts = stats.chi2_contingency(counts, correction=False).pvalue
        found.append((stats.contingency.association(counts), p_of_counts))
    df_between, df_within = groups.nunique() - 1, len(groups) - groups.nunique()
    if is_ordered and df_within:
        explained = values.groupby(groups).transform("mean").var() / values.var()
        # The share of variance that groups explain has a beta distribution, if they do not differ.
        found.append((np.sqrt(explained), stats.beta.sf(explained, df_between / 2, df_within / 2)))
    strength, p = min(found, key=lambda test: test[1])
    return float(strength), float(p)


def _details(name: str, values: pd.Series, groups: pd.Series) -> str:
    parts = []
    for level, own in values.groupby(groups, sort=False):
        if name in _SHARES:
            text = f"{own.mean():.0%}{' words' if name.endswith('lexicality') else ''}"
        elif name in ORDER:
            text = "/".join(map(str, own.value_counts().reindex(np.unique(values), fill_value=0)))
        else:
            text = f"{own.mean():.1f} letters (SD {own.std(ddof=0):.1f})"
        parts.append(f"{text} for {level}")
    return ", ".join(parts)
