"""``analyse`` beside lmerTest and lme4: python analyses/bench_analyse.py FREEMAN_2010

Both start from the table in memory and end with the table of coefficients, so ours includes its
reader's checks. Times are medians of five turns. Writes results/bench_analyse.csv. Needs R.
"""

import io
import subprocess
import sys
import time
import warnings

import numpy as np
import pandas as pd
from result_files import publish

import orthonet

MODELS = {
    "uncorrelated slopes": "log(rt) ~ s * f + (1 + s + f || id) + (1 | item)",
    "correlated slopes": "log(rt) ~ s * f + (1 + s * f | id) + (1 | item)",
    "logistic": "correct ~ s * f + (1 | id) + (1 | item)",
}
IN_R = """
suppressMessages(library(lmerTest))
given <- commandArgs(TRUE)
d <- read.csv(file("stdin"))
fit <- function() {
  f <- as.formula(given[1])
  coef(summary(if (given[2] == "binomial") glmer(f, d, binomial) else lmer(f, d)))
}
seconds <- system.time(found <- suppressMessages(fit()))[["elapsed"]]
write.csv(cbind(found, seconds), row.names = FALSE)
"""


def turn(formula: str, family: str, trials: pd.DataFrame) -> dict[str, float]:
    began = time.perf_counter()
    ours = orthonet.analyse(trials, formula=formula, family=family).coefficients
    seconds = time.perf_counter() - began
    call = ["Rscript", "-e", IN_R, formula, family]
    done = subprocess.run(call, input=trials.to_csv(), capture_output=True, text=True, check=True)
    theirs = pd.read_csv(io.StringIO(done.stdout))
    names = {"estimate": "Estimate", "se": "Std. Error", "df": "df"}
    return {"seconds": seconds, "r_seconds": theirs["seconds"][0]} | {
        f"{name}_percent": 100 * np.abs(ours[name] / theirs[r_name] - 1).max()
        for name, r_name in names.items()
        if r_name in theirs
    }


if __name__ == "__main__":
    # The formulas lack some slopes, and that with correlated ones is singular, as it is in R.
    warnings.simplefilter("ignore", orthonet.OrthonetWarning)
    data = pd.read_csv(sys.argv[1], keep_default_na=False)
    data["s"] = np.where(data["stimulus"] == "word", 0.5, -0.5)
    data["f"] = np.where(data["frequency"] == "low", 0.5, -0.5)
    rows = []
    for name, formula in MODELS.items():
        family = "binomial" if name == "logistic" else "gaussian"
        trials = data if family == "binomial" else data[data["correct"] == 1]
        turns = pd.DataFrame(turn(formula, family, trials) for _ in range(5))
        rows.append(turns.median().rename(name))
    table = pd.DataFrame(rows).rename_axis("model").reset_index()
    publish("bench_analyse", table.assign(ratio=table["seconds"] / table["r_seconds"]).round(3))
