"""Fit and cross-validate the weights of ``difficulty``.

Run: python analyses/difficulty.py DATA_FOLDER. Writes results/difficulty.csv, and prints the
weights for measures/catalogue/difficulty.py. The folder holds elp_nonwords.csv, the item means of
the English Lexicon Project (Balota et al., 2007).
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from result_files import publish

import orthonet
from orthonet.lexicon.neighbours import load_lexicon
from orthonet.measures.catalogue.difficulty import Cues
from orthonet.stats.estimates import correlation

FOLDS = 10


def fit(cues: pd.DataFrame, errors: pd.Series):
    """As R's ``glm(errors ~ ., quasibinomial)``."""
    return sm.GLM(errors, cues, sm.families.Binomial()).fit()


def held_out(cues: pd.DataFrame, errors: pd.Series, folds: np.ndarray) -> pd.Series:
    """Each item's prediction from the items of the other folds."""
    parts = [
        fit(cues[folds != fold], errors[folds != fold]).predict(cues[folds == fold])
        for fold in np.unique(folds)
    ]
    return pd.concat(parts).sort_index()


def main(folder: str) -> None:
    table = pd.read_csv(Path(folder, "elp_nonwords.csv"), keep_default_na=False, thousands=",")
    table = table[table["Word"].str.fullmatch("[A-Za-z]+")].reset_index(drop=True)
    items, errors = table["Word"].str.lower().tolist(), 1 - table["NWI_Mean_Accuracy"]
    cues = sm.add_constant(pd.DataFrame(Cues(load_lexicon(orthonet.load_corpus()))(items)))
    print(fit(cues, errors).params.round(3).to_string(), end="\n\n")

    random = np.random.default_rng(0)
    # The cues were chosen on this half alone.
    explored = random.random(len(items)) < 0.5
    folds = random.permutation(len(items)) % FOLDS
    crossed = held_out(cues, errors, folds)
    shipped = orthonet.score(items, "reference", measures=["difficulty"])["difficulty"]
    tests = {
        "cross-validated": (crossed, errors),
        "the half that chose nothing": (held_out(cues, errors, explored)[~explored], errors),
        "the shipped weights": (shipped, errors),
        "cross-validated, with response time": (crossed, table["NWI_Mean_RT"]),
    }
    for low, high in ((1, 5), (6, 8), (9, 21)):
        chosen = crossed[cues["length"].between(low, high)]
        tests[f"cross-validated, {low} to {high} letters"] = (chosen, errors)
    for name in cues.columns.drop(["const", "length"]):
        tests[f"without {name}"] = (held_out(cues.drop(columns=name), errors, folds), errors)
    rows = []
    for name, (predicted, observed) in tests.items():
        used = predicted.index
        found = correlation(predicted, observed[used], controls=cues["length"][used])
        rows.append((name, len(used), found.r, found.low, found.high))
    publish(
        "difficulty", pd.DataFrame(rows, columns=["test", "items", "r", "low", "high"]).round(3)
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
