"""The default models' type I error on simulated nulls: python analyses/type_one.py

Each study has 24 participants and 48 items. The tested effect is 0 on average, and differs between
participants and between items wherever it can. Writes results/type_one.csv, in about half an hour.
"""

from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd
from result_files import publish
from scipy import special

from orthonet.analysis.factorial.run import fit_as_specified
from orthonet.analysis.factorial.settings import AnalyseSettings
from orthonet.stats.estimates import Undefined
from orthonet.stats.mixed import Family
from orthonet.stats.rating_models import rating_model
from orthonet.stats.trials import Trials

PARTICIPANTS, ITEMS, ALPHA = 24, 48, 0.05
# The SDs of participants, of items, and of their slopes.
SDS = {"rt": (80, 35, 30, 25), "correct": (0.6, 0.7, 0.5, 0.4), "rating": (0.9, 0.8, 0.6, 0.5)}
MEAN_RT, RESIDUAL_SD, LOG_ODDS_CORRECT = 900, 110, 2.0
THRESHOLDS = np.linspace(-2.5, 2.5, 6)
TRIALS = pd.DataFrame(product(range(PARTICIPANTS), range(ITEMS)), columns=["who", "what"])
WHO, WHAT = TRIALS["who"].to_numpy(), TRIALS["what"].to_numpy()
LEVELS = {
    "Latin square, two levels": (WHO + WHAT) % 2,
    "Latin square, three levels": (WHO + WHAT) % 3,
    "between items": WHAT % 2,
    "between participants": WHO % 2,
}
Test = Callable[[np.random.Generator], float]


def null_study(columns: np.ndarray, response: str, random: np.random.Generator) -> pd.DataFrame:
    """``columns`` are the effect's, each with a random slope wherever it varies."""
    participant, item, participant_slope, item_slope = SDS[response]
    level = random.normal(0, participant, PARTICIPANTS)[WHO] + random.normal(0, item, ITEMS)[WHAT]
    for column in columns.T:
        for units, sd in ((WHO, participant_slope), (WHAT, item_slope)):
            if pd.Series(column).groupby(units).nunique().max() > 1:
                level += column * random.normal(0, sd, units.max() + 1)[units]
    if response == "rt":
        values = MEAN_RT + level + random.normal(0, RESIDUAL_SD, len(level))
    elif response == "correct":
        values = random.random(len(level)) < special.expit(LOG_ODDS_CORRECT + level)
    else:
        values = 1 + np.searchsorted(THRESHOLDS, level + random.logistic(size=len(level)))
    names = {"participant": [f"simulated{n}" for n in WHO], "item": [f"item{n}" for n in WHAT]}
    return pd.DataFrame({**names, response: values.astype(int)})


def by_level(levels: np.ndarray) -> np.ndarray:
    """Columns that give the difference between any two levels the SD of a slope."""
    indicators = np.eye(levels.max() + 1)[levels]
    return (indicators - indicators.mean(axis=0)) / 2**0.5


def p_of(data: pd.DataFrame, **options: str) -> float:
    """The report's first test. The simplest model is only ever shown beside it."""
    analysis = fit_as_specified(AnalyseSettings(data, as_is=True, **options))
    if analysis.added_factor:
        return analysis.by_lexicality.set_index("level")["p"]["word"]
    return analysis.tests["p"][0]


def factor(design: str, response: str = "rt", *, slopes: bool = True) -> Test:
    def test(random: np.random.Generator) -> float:
        data = null_study(by_level(LEVELS[design]), response, random)
        data["a"] = np.array(list("xyz"))[LEVELS[design]]
        if slopes:
            return p_of(data, response=response, factors="a")
        return p_of(data, formula=f"{response} ~ a + (1 | participant) + (1 | item)")

    return test


def among_words(random: np.random.Generator) -> float:
    """Only words have slopes."""
    levels, is_word = LEVELS["Latin square, two levels"], WHAT < ITEMS / 2
    data = null_study(by_level(levels) * is_word[:, None], "rt", random)
    data["a"] = np.array(list("xy"))[levels]
    data["lexicality"] = np.where(is_word, "word", "pseudoword")
    return p_of(data, response="rt", factors="a")


def covariate(units: np.ndarray) -> Test:
    """It has a value for each of the units."""

    def test(random: np.random.Generator) -> float:
        x = random.normal(size=units.max() + 1)[units]
        data = null_study(x[:, None], "rt", random)
        return p_of(data.assign(x=x), response="rt", covariates="x")

    return test


def predictor(family: Family) -> Test:
    """The model of rate-compare, on ratings from 1 to 7."""

    def test(random: np.random.Generator) -> float:
        x, length = random.normal(size=ITEMS), random.integers(4, 9, ITEMS)
        data = null_study(x[WHAT, None], "rating", random).assign(item=WHAT)
        model = rating_model(Trials.from_frame(data), {"x": x, "length": length}, family)
        return model.terms[model.names.index("x")].p

    return test


def error_rate(name: str, test: Test, nulls: int) -> dict[str, object]:
    p_values = []
    for seed in range(nulls):
        try:
            p_values.append(test(np.random.default_rng([seed, *name.encode()])))
        except Undefined:
            continue
    percent = round(100 * np.mean(np.array(p_values) < ALPHA), 1)
    row = {"design": name, "nulls": nulls, "fitted": len(p_values), "percent": percent}
    print(row, flush=True)
    return row


if __name__ == "__main__":
    square = "Latin square, two levels"
    studies = [(design, factor(design), 1000) for design in LEVELS]
    studies += [
        ("covariate of items", covariate(WHAT), 1000),
        ("covariate of trials", covariate(np.arange(len(WHAT))), 1000),
        ("Latin square, words beside pseudowords", among_words, 1000),
        ("rate-compare, linear", predictor("gaussian"), 1000),
        ("rate-compare, ordinal", predictor("ordinal"), 1000),
        ("Latin square, accuracy", factor(square, "correct"), 300),
        ("Latin square, ratings", factor(square, "rating"), 300),
        # The same 300 and 1,200 more, since 300 fix the rate only to 3 points either way.
        ("Latin square, ratings", factor(square, "rating"), 1500),
        ("Latin square, a formula with no slopes", factor(square, slopes=False), 1000),
    ]
    publish("type_one", pd.DataFrame(error_rate(*study) for study in studies))
