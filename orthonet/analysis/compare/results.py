"""Every statistic of a comparison with ratings. One that is undefined is None, with the reason."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import combinations
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from orthonet.analysis.compare.study import RatingStudy, screen
from orthonet.analysis.exclusion_table import exclusion_table
from orthonet.core import Note, Progress
from orthonet.measures.registry import MEASURES
from orthonet.stats import reliability
from orthonet.stats.anova import Anova, rating_anova
from orthonet.stats.estimates import Correlation, Estimate, Undefined, correlation
from orthonet.stats.mixed import Effect, MixedModel, RandomCovariance
from orthonet.stats.rating_models import INTERCEPT_NAME, rating_model
from orthonet.stats.regression import (
    Difference,
    Increment,
    Regression,
    added_variance,
    compare_correlations,
    regress,
)
from orthonet.stats.scale import bands
from orthonet.tables.writing import to_records

_Result = TypeVar("_Result")
_MEANS_ONLY = "The file holds item means, not each rater's responses."


@dataclass(frozen=True)
class Agreement:
    """How one measure agrees with the item means.

    Attributes
    ----------
    measure : str
        Its name.
    correlation, given_length : Correlation or None
        Its r with the item means, and the same with length partialled out.
    against_predictor : Difference or None
        The size of the predictor's r less the size of this one.
    """

    measure: str
    correlation: Correlation | None
    given_length: Correlation | None
    against_predictor: Difference | None


@dataclass(frozen=True)
class ModelPair:
    """Two models compared.

    Attributes
    ----------
    first, second : str
        Their names.
    difference : Difference
        The first one's r with the item means less the second's.
    """

    first: str
    second: str
    difference: Difference


@dataclass(frozen=True, eq=False)
class Comparison:
    """The result of ``rate_compare``. A statistic that these data do not define is None.

    Attributes
    ----------
    participants : int or None
        The number of raters, or None for a file of item means.
    items : int
        The number of items.
    alpha : Estimate or None
        Cronbach's alpha.
    anova : Anova or None
        The repeated-measures ANOVA of the predictor by rating level.
    regression : Regression or None
        The items' mean ratings on the predictor.
    icc : dict of str to Estimate, or None
        The intraclass correlations, under the names of R's ``psych::ICC``.
    split_half : SplitHalf or None
        The reliability of the item means.
    mixed : MixedModel or None
        The linear mixed model of the trials, with intercepts for participants and items, and a
        slope of each predictor wherever it varies.
    added : Increment or None
        The variance that the predictor adds to ``controls``.
    controls : tuple of str
        The measures that it is added to.
    length_r2 : dict of str to float
        The variance that length explains in the ``predictor`` and in the mean ``rating``.
    measures : tuple of Agreement
        Each measure's correlation with the item means, the predictor's first.
    model_pairs : tuple of ModelPair, or None
        With several models, every two of them compared.
    rater_table : pandas.DataFrame
        Each rater's mean, agreement with the others and flag.
    undefined : dict of str to str
        The reason for each statistic that is None.
    seed : int
        The seed of the permutations and the split halves.
    study : RatingStudy
        The trials and measures that were analysed.
    logistic : MixedModel or None
        For yes/no judgments, the logistic model with the terms of ``mixed``.
    ordinal : MixedModel or None
        For a rating scale, the cumulative logit model with the terms of ``mixed``.
    """

    participants: int | None
    items: int
    alpha: Estimate | None
    anova: Anova | None
    regression: Regression | None
    icc: dict[str, Estimate] | None = field(repr=False)
    split_half: reliability.SplitHalf | None = field(repr=False)
    mixed: MixedModel | None = field(repr=False)
    added: Increment | None = field(repr=False)
    controls: tuple[str, ...] = field(repr=False)
    length_r2: dict[str, float | None] = field(repr=False)
    measures: tuple[Agreement, ...] = field(repr=False)
    model_pairs: tuple[ModelPair, ...] | None = field(repr=False)
    rater_table: pd.DataFrame = field(repr=False)
    undefined: dict[str, str]
    seed: int
    study: RatingStudy = field(repr=False)
    logistic: MixedModel | None = field(default=None, repr=False)
    ordinal: MixedModel | None = field(default=None, repr=False)

    @property
    def notes(self) -> tuple[Note, ...]:
        """What was read, and which rows were left out."""
        return tuple(map(Note, self.study.notes))

    @property
    def exclusions(self) -> pd.DataFrame:
        """Each rule of exclusion in order, with the trials that it left out and that remained."""
        return exclusion_table(self.study.exclusions, len(self.study.trials.rating))

    @property
    def main_model(self) -> MixedModel | None:
        """The mixed model that suits the responses: ordinal, logistic or else linear."""
        return self.ordinal or self.logistic or self.mixed

    @property
    def shares(self) -> pd.DataFrame:
        """The ordinal model's ``predicted`` share of each ``rating``, beside the ``observed``.

        Each ``group`` is a fifth of the trials, by the predictor.
        """
        if self.ordinal is None or self.ordinal.scale is None:
            return pd.DataFrame()
        trials = self.study.trials
        columns = {name: trials.by_trial(values) for name, values in self.study.predictors.items()}
        log_odds = (
            pd.DataFrame(columns)[list(self.ordinal.names)].to_numpy() @ self.ordinal.estimates
        )
        groups = bands(pd.Series(columns[self.study.predictor]))
        return self.ordinal.scale.share_table(log_odds, trials.rating, groups)

    @property
    def share_of_ceiling(self) -> float | None:
        """R² over the Spearman-Brown reliability of the item means."""
        if self.regression is None or self.split_half is None:
            return None
        return self.regression.r2 / self.split_half.reliability

    @property
    def flagged(self) -> dict[str, str]:
        """The raters who disagree with the rest or give one answer, though still analysed."""
        rows = self.rater_table[self.rater_table["flag"] != ""]
        return dict(zip(rows["participant"], rows["flag"], strict=True))

    @property
    def item_table(self) -> pd.DataFrame:
        """A row for each item: its mean rating, its measures and its place in the regression."""
        study, trials = self.study, self.study.trials
        table = pd.DataFrame({"item": trials.items, "real_word": study.real_word.astype(int)})
        table["in_dictionary"] = (study.real_word | study.in_dictionary).astype(int)
        if not study.item_means:
            table["raters"] = np.bincount(trials.cells.item)
        table["mean_rating"] = trials.item_means
        if self.regression:
            table["fitted"] = self.regression.intercept + self.regression.slope * study.values
            table["residual"] = table["mean_rating"] - table["fitted"]
        return pd.concat([table, study.measures.reset_index(drop=True)], axis=1)

    def to_dict(self) -> dict[str, Any]:
        """The whole result, as plain values for JSON."""
        study, trials, alpha = self.study, self.study.trials, self.alpha
        ceiling = {"share_of_ceiling": self.share_of_ceiling}
        shares = {"shares": to_records(self.shares)}
        return {
            "participants": self.participants,
            "items": self.items,
            "ratings": len(trials.rating),
            "missing": trials.missing,
            "repeats": trials.repeats,
            "real_words": int(study.real_word.sum()),
            "responses": study.responses,
            "simulated": study.simulated,
            "predictor": study.predictor,
            "predictor_within_items": study.within,
            "alpha": alpha and alpha.value,
            "alpha_low": alpha and alpha.low,
            "alpha_high": alpha and alpha.high,
            "icc": self.icc and {name: asdict(value) for name, value in self.icc.items()},
            "split_half": self.split_half and asdict(self.split_half),
            "anova": self.anova and _anova_dict(self.anova),
            "regression": self.regression and asdict(self.regression) | ceiling,
            "length_r2": self.length_r2,
            "mixed": self.mixed and _model_dict(self.mixed),
            "logistic": self.logistic and _model_dict(self.logistic),
            "ordinal": self.ordinal and _model_dict(self.ordinal) | shares,
            "added": self.added and asdict(self.added) | {"controls": self.controls},
            "measures": [asdict(measure) for measure in self.measures],
            "model_pairs": self.model_pairs and [asdict(pair) for pair in self.model_pairs],
            "exclusions": to_records(self.exclusions),
            "flagged_raters": self.flagged,
            "excluded_raters": study.excluded,
            "items_left_out": study.left_out,
            "undefined": self.undefined,
            "models": list(study.by_model.columns),
            "model_hashes": [model.hash for model in study.models],
            "lexicon": study.lexicon.name,
            "seed": self.seed,
        }


def term_table(model: MixedModel, effects: Sequence[Effect] | None = None) -> pd.DataFrame:
    """A mixed model's fixed effects. Only a linear one has a column for degrees of freedom."""
    table = model.table(effects)
    return table if model.family == "gaussian" else table.drop(columns="df")


def random_slopes(model: MixedModel) -> list[RandomCovariance]:
    return [covariance for covariance in model.random if covariance.effects != (INTERCEPT_NAME,)]


def _model_dict(model: MixedModel) -> dict[str, Any]:
    found = {
        "terms": term_table(model).to_dict("records"),
        "participant_sd": model.sd("participant"),
        "item_sd": model.sd("item"),
        "slopes": [
            {"group": slope.group, "term": slope.effects[0], "sd": float(slope.sds[0])}
            for slope in random_slopes(model)
        ],
        "singular": model.singular,
        "dropped": model.dropped,
    }
    if model.family == "gaussian":
        found["residual_sd"] = model.residual_sd
    if model.family == "ordinal":
        found["thresholds"] = term_table(model, model.thresholds).to_dict("records")
    return found


def _anova_dict(anova: Anova) -> dict[str, Any]:
    """Without the raters' means, which are a table of the report."""
    values = asdict(replace(anova, means=pd.DataFrame()))
    del values["means"]
    return values


def all_statistics(study: RatingStudy, *, seed: int, progress: Progress) -> Comparison:
    """Run every analysis that the design allows."""
    trials, means, values = study.trials, study.trials.item_means, study.values
    others = [name for name in study.measures.columns if name != study.predictor]
    controls = [name for name in others if not MEASURES[name].learned]
    measured = study.measures.notna().all(axis=1).to_numpy()
    control_values = study.measures[controls].to_numpy(float)[measured]
    length = study.measures["length"].to_numpy(float)
    model = partial(rating_model, trials, study.predictors, progress=progress)
    statistics: dict[str, Callable[[], Any]] = {
        "alpha": lambda: reliability.cronbach_alpha(trials),
        "icc": lambda: reliability.intraclass(trials),
        "split_half": lambda: reliability.split_half(trials, seed=seed),
        "anova": lambda: rating_anova(trials, values, seed=seed),
        "mixed": lambda: model("gaussian"),
        "logistic": lambda: model("binomial"),
        "ordinal": lambda: model("ordinal"),
        "regression": lambda: regress(means, values),
        "added": lambda: added_variance(means[measured], values[measured], control_values),
        "model_pairs": lambda: _model_pairs(study),
    }
    if study.responses != "yes/no":
        del statistics["logistic"]
    if not study.is_rating_scale:
        del statistics["ordinal"]

    found: dict[str, Any] = dict.fromkeys(statistics)
    undefined = {name: why for name, why in _ruled_out(study).items() if name in statistics}
    for done, (name, compute) in enumerate(statistics.items(), 1):
        if name in ("logistic", "ordinal") and "mixed" in undefined:
            undefined[name] = undefined["mixed"]
        if name not in undefined:
            try:
                found[name] = compute()
            except Undefined as reason:
                undefined[name] = str(reason)
        progress("Statistics", done, len(statistics))

    of_items = study.measures[others] if study.trial_level else study.measures
    raters = screen(trials, study.rating_name)
    return Comparison(
        participants=None if study.item_means else len(trials.raters),
        items=len(trials.items),
        controls=tuple(controls),
        length_r2={
            "predictor": None if study.trial_level else _r2(values, length),
            "rating": _r2(means, length),
        },
        measures=_agreements(of_items[measured], means[measured], study.predictor),
        rater_table=raters[:0] if study.item_means else raters,
        undefined=undefined,
        seed=seed,
        study=study,
        **found,
    )


def _ruled_out(study: RatingStudy) -> dict[str, str]:
    """The statistics that this kind of data cannot give, each with the reason."""
    reasons: dict[str, str] = {}
    if study.trial_level:
        hidden = f"{study.predictor} varies within items, so item means cannot show its effect."
        reasons |= dict.fromkeys(("regression", "anova", "added"), hidden)
    if study.item_means:
        of_raters = ("alpha", "icc", "split_half", "anova", "mixed", "logistic")
        reasons |= dict.fromkeys(of_raters, _MEANS_ONLY)
    return reasons


def _r2(values: np.ndarray, predictor: np.ndarray) -> float | None:
    fit = _unless_undefined(regress, values, predictor)
    return None if fit is None else fit.r2


def _agreements(table: pd.DataFrame, means: np.ndarray, predictor: str) -> tuple[Agreement, ...]:
    names = sorted(table.columns, key=lambda name: name != predictor)
    plain = {name: _unless_undefined(correlation, table[name], means) for name in names}
    # OLD20 falls as the others rise, so each is turned to correlate positively before comparing.
    positive = {
        name: np.copysign(1, found.r) * table[name].to_numpy(float)
        for name, found in plain.items()
        if found
    }
    agreements = []
    for name in names:
        given_length = _unless_undefined(correlation, table[name], means, controls=table["length"])
        against = None
        if name != predictor and name in positive and predictor in positive:
            pair = positive[predictor], positive[name]
            against = _unless_undefined(compare_correlations, means, *pair)
        agreements.append(Agreement(name, plain[name], given_length, against))
    return tuple(agreements)


def _model_pairs(study: RatingStudy) -> tuple[ModelPair, ...]:
    scored = study.by_model.notna().all(axis=1).to_numpy()
    means = study.trials.item_means[scored]
    values = {name: study.by_model[name].to_numpy(float)[scored] for name in study.by_model.columns}
    return tuple(
        ModelPair(first, second, compare_correlations(means, values[first], values[second]))
        for first, second in combinations(values, 2)
    )


def _unless_undefined(function: Callable[..., _Result], *args: Any, **kw: Any) -> _Result | None:
    try:
        return function(*args, **kw)
    except Undefined:
        return None
