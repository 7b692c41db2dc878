"""CPU time and peak memory of reading large simulated studies, in three shapes.

The baseline is pandas.read_csv, which is told the format and checks nothing. Start-up counts in
both. Writes results/bench_reading.csv. Needs Linux or macOS.
"""

import itertools
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from process_cost import cost
from result_files import publish

from orthonet.tables.writing import write_table

OURS = "import sys; from orthonet.exclusions.ratings import read_ratings; read_ratings(sys.argv[1])"
BASELINE = """
import sys, pathlib, pandas as pd
pd.concat(pd.read_csv(it, keep_default_na=False) for it in pathlib.Path(sys.argv[1]).iterdir())
"""


def write_studies(folder: Path) -> dict[str, int]:
    """Write a subfolder for each shape, and give the number of ratings in each."""
    random = np.random.default_rng(1)
    items = [f"{a}a{b}o{c}" for a, b, c in itertools.product("bdgklmnprt", repeat=3)]
    raters = pd.Index([f"p{number}" for number in range(1000)], name="participant")
    wide = pd.DataFrame(random.integers(1, 8, (1000, 1000)), raters, items).reset_index()
    long = wide.melt("participant", var_name="item", value_name="rating")
    clocks = ["thisRow.t", "text.started", "slider.started", "trial.stopped", "slider.rt"]
    runs = [
        run.rename(columns={"rating": "slider.response"}).assign(
            **{clock: random.random(len(run)) for clock in clocks}, expName="rate", frameRate=60
        )
        for _, run in itertools.islice(long.groupby("participant"), 200)
    ]
    for shape, tables in {"long": [long], "wide": [wide], "psychopy": runs}.items():
        for number, table in enumerate(tables):
            write_table(table, folder / shape / f"{number}.csv")
    return {"long": len(long), "wide": len(long), "psychopy": sum(map(len, runs))}


def measure(folder: Path) -> dict[str, float]:
    seconds, megabytes = cost("-c", OURS, folder)[1:3]
    baseline, _ = cost("-c", BASELINE, folder)[1:3]
    return {
        "cpu_seconds": round(seconds, 1),
        "peak_mb": round(megabytes),
        "baseline_cpu_seconds": round(baseline, 1),
        "ratio": round(seconds / baseline, 2),
    }


if __name__ == "__main__":
    # A child's peak memory starts at its parent's, so the tables are made in another process.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as pool:
        sizes = pool.submit(write_studies, Path(scratch)).result()
        results = pd.DataFrame(
            {"shape": shape, "ratings": ratings, **measure(Path(scratch, shape))}
            for shape, ratings in sizes.items()
        )
    publish("bench_reading", results)
