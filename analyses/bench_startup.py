"""CPU time of small jobs, against importing the libraries that they stand on.

Run: python analyses/bench_startup.py RATINGS, with a small file of ratings. Each figure is the
median of seven runs, taken in turn with its baseline's. Writes results/bench_startup.csv.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from process_cost import cost
from result_files import publish

import orthonet

RUNS = 7


def main(ratings: str) -> None:
    jobs = {
        "score, 100 strings": (["score", "in.txt"], "import torch, pandas"),
        "score --measure old20": (["score", "in.txt", "--measure", "old20"], "import pandas"),
        "rate-compare": (
            ["rate-compare", Path(ratings).resolve()],
            "import torch, statsmodels.api, pingouin",
        ),
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.txt").write_text("\n".join(orthonet.make_nonwords(count=100)["nonword"]))
        for job, (arguments, baseline) in jobs.items():
            calls = [("-m", "orthonet", *arguments), ("-c", baseline)]
            times = [[cost(*call, cwd=folder).cpu_seconds for call in calls] for _ in range(RUNS)]
            ours, theirs = np.median(times, axis=0)
            rows.append((job, ours, baseline, theirs, ours / theirs))
    columns = ["job", "cpu_seconds", "baseline", "baseline_cpu_seconds", "ratio"]
    publish("bench_startup", pd.DataFrame(rows, columns=columns).round(2))


if __name__ == "__main__":
    main(*sys.argv[1:])
