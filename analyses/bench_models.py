"""The default models on simulated studies, beside R: python analyses/bench_models.py

Ours is the whole of ``analyse``, with any search for a simpler model. R's is the maximal model and
its summary alone. Each runs once. Writes results/bench_models.csv. Needs R, and takes some minutes.
"""

import io
import subprocess
import time
import warnings
from itertools import product

import numpy as np
import pandas as pd
from result_files import publish

import orthonet

IN_R = """
given <- commandArgs(TRUE)
d <- read.csv(file("stdin"), stringsAsFactors = TRUE)
model <- as.formula(given[1])
fit <- if (given[2] == "rt") lmerTest::lmer else ordinal::clmm
if (given[2] == "rating") d$rating <- ordered(d$rating)
seconds <- system.time(found <- coef(summary(fit(model, data = d))))[["elapsed"]]
write.csv(cbind(tail(found, 3), seconds), row.names = FALSE)
"""


def study(participants: int, items: int, response: str) -> pd.DataFrame:
    """A 2 x 2 Latin square. Items have no slope of the interaction, so fits may be singular."""
    random = np.random.default_rng(1)
    who, what = np.array(list(product(range(participants), range(items)))).T
    x, y = (who + what) % 2 - 0.5, (who + what) // 2 % 2 - 0.5
    columns = np.column_stack([np.ones(len(x)), x, y, x * y])
    of_people = random.normal(0, [80, 30, 30, 30], (participants, 4))[who]
    of_items = random.normal(0, [40, 20, 20, 0], (items, 4))[what]
    mean = (columns * (np.array([800, 30, 20, 40]) + of_people + of_items)).sum(axis=1)
    values = (mean + random.normal(0, 100, len(x))).round()
    if response == "rating":
        values = 1 + pd.qcut(values, 7, labels=False)
    names = {"participant": [f"simulated{n}" for n in who], "item": [f"item{n}" for n in what]}
    levels = {"a": np.where(x > 0, "late", "early"), "b": np.where(y > 0, "low", "high")}
    return pd.DataFrame({**names, **levels, response: values, "x": x, "y": y, "xy": x * y})


def compare(participants: int, items: int, response: str) -> dict[str, object]:
    trials = study(participants, items, response)
    began = time.perf_counter()
    ours = orthonet.analyse(trials, response=response, factors=["a", "b"], as_is=True)
    effects = ours.coefficients.tail(3).reset_index()
    seconds = time.perf_counter() - began

    brackets = [
        f"({effect} | {unit})"
        for unit, effect in product(("participant", "item"), ("1", "0 + x", "0 + y", "0 + xy"))
    ]
    formula = f"{response} ~ x + y + xy + {' + '.join(brackets)}"
    call = ["Rscript", "-e", IN_R, formula, response]
    done = subprocess.run(call, input=trials.to_csv(), capture_output=True, text=True, check=True)
    theirs = pd.read_csv(io.StringIO(done.stdout))
    return {
        "family": ours.family,
        "trials": len(trials),
        "singular": ours.singular,
        "seconds": seconds,
        "r_seconds": theirs["seconds"][0],
        "ratio": seconds / theirs["seconds"][0],
        "estimate_percent": 100 * np.abs(effects["estimate"] / theirs["Estimate"] - 1).max(),
        "se_percent": 100 * np.abs(effects["se"] / theirs["Std. Error"] - 1).max(),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore", orthonet.OrthonetWarning)
    orthonet.analyse(study(8, 8, "rt"), response="rt")  # Neither time includes loading libraries.
    sizes = [(60, 80, "rt"), (200, 240, "rt"), (32, 48, "rating")]
    publish("bench_models", pd.DataFrame(compare(*size) for size in sizes).round(3))
