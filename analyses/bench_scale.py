"""Whole commands at a usual size and at ten times that.

The large inputs are made by joining the start of one corpus word to the end of another.
Writes results/bench_scale.csv.
"""

import tempfile
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
from process_cost import cost
from result_files import publish

import orthonet

# The arguments before the file, and the numbers of strings in it.
JOBS = {
    "train, words": (
        ("train", "--corpus"),
        (75_000, 750_000),
    ),
    "score, all measures": (
        ("score", "--model", "reference"),
        (20_000, 200_000),
    ),
    "score, P and ngram": (
        ("score", "--model", "reference", "--measure", "P", "--measure", "ngram"),
        (100_000, 1_000_000),
    ),
}


def strings(count: int) -> list[str]:
    words, random, made = orthonet.load_corpus().words, Random(1), {}
    while len(made) < count:
        first, second = random.choices(words, k=2)
        made[first[: len(first) // 2 + 1] + second[len(second) // 2 + 1 :]] = None
    return list(made)


def main() -> None:
    rows, many = [], strings(1_000_000)
    for job, (arguments, sizes) in JOBS.items():
        costs = []
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "in.txt").write_text("\n".join(many[:size]))
                costs.append(used := cost("-m", "orthonet", *arguments, "in.txt", cwd=folder))
            ratios = np.divide(used[:3], costs[0][:3])
            rows.append((job, size, *used[:3], *ratios))
            print(rows[-1], flush=True)
    columns = [
        "job",
        "size",
        "seconds",
        "cpu_seconds",
        "peak_mb",
        "time_ratio",
        "cpu_ratio",
        "memory_ratio",
    ]
    publish("bench_scale", pd.DataFrame(rows, columns=columns).round(2))


if __name__ == "__main__":
    main()
