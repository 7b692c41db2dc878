"""CPU time and peak memory of ``preview_ratings`` on large simulated studies, in three shapes.

Run: python analyses/bench_reading.py [REVISION ...]

Any git revisions take turns with this checkout, and each figure is the median of three runs.
The baseline is pandas.read_csv, which is told the format and checks nothing. Start-up counts in
both. Writes results/bench_reading.csv. Needs Linux or macOS.
"""

import itertools
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from process_cost import beside_baseline, sources
from result_files import publish

from orthonet.tables.writing import write_table

OURS = "import sys, orthonet; orthonet.preview_ratings(sys.argv[1])"
BASELINE = """
import sys, pathlib, pandas as pd
pd.concat(pd.read_csv(file, keep_default_na=False) for file in pathlib.Path(sys.argv[1]).iterdir())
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


def measure(folder: Path, versions: dict[str, Path]) -> pd.DataFrame:
    return pd.DataFrame(beside_baseline(("-c", OURS, folder), ("-c", BASELINE, folder), versions))


if __name__ == "__main__":
    # A child's peak memory starts at its parent's, so the tables are made in another process.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as pool:
        sizes = pool.submit(write_studies, Path(scratch)).result()
        versions = sources(sys.argv[1:], Path(scratch))
        tables = [
            measure(Path(scratch, shape), versions).assign(shape=shape, ratings=ratings)
            for shape, ratings in sizes.items()
        ]
    publish("bench_reading", pd.concat(tables).round(2))
