"""CPU time and peak memory of ``orthonet rate-compare`` on large simulated studies.

The baseline is a short pandas and pingouin script that is handed its predictor and gives alpha,
the ANOVA and the regression alone. orthonet also loads a model, scores every item, permutes, fits
the mixed model and writes the report. Start-up counts in both. Writes results/bench_ratings.csv.
Needs Linux or macOS.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from process_cost import cost
from result_files import publish

from orthonet.stats.simulation import simulate_ratings
from orthonet.tables.writing import write_table

DESIGNS = ((100, 1000), (500, 2000))
BASELINE = """
import sys, pandas as pd, pingouin, scipy.stats
trials = pd.read_csv(sys.argv[1], keep_default_na=False)
trials["x"] = trials["item"].map(lambda item: ord(item[0]))
pingouin.cronbach_alpha(trials.pivot(index="item", columns="participant", values="rating"))
pingouin.rm_anova(trials, "x", "rating", "participant")
means = trials.groupby("item")[["x", "rating"]].mean()
scipy.stats.linregress(means["x"], means["rating"])
"""


def measure(raters: int, count: int, folder: Path) -> dict[str, float]:
    random = np.random.default_rng(1)
    syllables = [first + vowel for first in "bcdfghlmnprst" for vowel in "aeiou"]
    drawn = dict.fromkeys(map("".join, random.choice(syllables, (2 * count, 3))))
    items = [item + "s" * (number % 2) for number, item in enumerate(drawn)][:count]
    path = folder / "ratings.csv"
    write_table(simulate_ratings(items, random.normal(size=count), raters=raters), path)
    command = ("rate-compare", path, "--model", "reference", "--out", folder / "report")
    _, seconds, megabytes, _ = cost("-m", "orthonet", *command)
    baseline = cost("-c", BASELINE, path).cpu_seconds
    return {
        "ratings": raters * count,
        "raters": raters,
        "items": count,
        "cpu_seconds": round(seconds, 1),
        "peak_mb": round(megabytes),
        "baseline_cpu_seconds": round(baseline, 1),
        "ratio": round(seconds / baseline, 2),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        table = pd.DataFrame([measure(*design, Path(scratch)) for design in DESIGNS])
    publish("bench_ratings", table)
