"""CPU time and peak memory of ``orthonet rate-compare`` on large simulated studies.

Run: python analyses/bench_ratings.py [REVISION ...]

Any git revisions take turns with this checkout, and each figure is the median of three runs.
The baseline is a short pandas and pingouin script that is handed its predictor and gives alpha,
the ANOVA and the regression alone. orthonet also loads a model, scores every item, permutes, fits
the mixed model and writes the report. Start-up counts in both. Writes results/bench_ratings.csv.
Needs Linux or macOS.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from process_cost import beside_baseline, sources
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


def write_ratings(raters: int, count: int, path: Path) -> None:
    random = np.random.default_rng(1)
    syllables = [first + vowel for first in "bcdfghlmnprst" for vowel in "aeiou"]
    drawn = list(dict.fromkeys(map("".join, random.choice(syllables, (2 * count, 3)))))
    # Two lengths, so that length can be a predictor.
    items = [f"{item}s" if number % 2 else item for number, item in enumerate(drawn[:count])]
    write_table(simulate_ratings(items, random.normal(size=count), raters=raters), path)


def measure(path: Path, versions: dict[str, Path]) -> pd.DataFrame:
    command = ("-m", "orthonet", "rate-compare", path, "--model", "reference", "--out", "report")
    return pd.DataFrame(beside_baseline(command, ("-c", BASELINE, path), versions))


if __name__ == "__main__":
    tables = []
    # A child's peak memory starts at its parent's, so the ratings are made in another process.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as pool:
        versions = sources(sys.argv[1:], Path(scratch))
        path = Path(scratch, "ratings.csv")
        for raters, items in DESIGNS:
            pool.submit(write_ratings, raters, items, path).result()
            table = measure(path, versions)
            tables.append(table.assign(ratings=raters * items, raters=raters, items=items))
    publish("bench_ratings", pd.concat(tables).round(2))
