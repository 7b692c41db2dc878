"""CPU time and peak memory of ``nonwords`` and ``match``, start-up included.

The baseline is what a plain script would spend on OLD20 alone for 5,000 strings: every distance
from RapidFuzz, then a sort. Writes results/bench_stimuli.csv, and takes
some minutes. Needs Linux or macOS.
"""

import tempfile
import time
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
from process_cost import cost
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from result_files import publish

from orthonet.lexicon.dictionaries import shipped

LEXICON = shipped("common_english")
COMMON = Random(1).sample([word for word in LEXICON[:15_000] if 5 <= len(word) <= 8], 5000)


def baseline() -> float:
    began = time.process_time()
    for start in range(0, len(COMMON), 100):
        distances = cdist(COMMON[start : start + 100], LEXICON, scorer=Levenshtein.distance)
        np.sort(distances, axis=1)[:, 1:21].mean(axis=1)
    return time.process_time() - began


def measure(job: str, arguments: list[str], words: int = 0) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "words.txt").write_text("\n".join(COMMON[:words]))
        used = cost("-m", "orthonet", *arguments, "--out", "out.csv", cwd=folder)
        rows = len(pd.read_csv(Path(folder, "out.csv")))
    return {
        "job": job,
        "rows": rows,
        "cpu_seconds": used.cpu_seconds,
        "peak_mb": round(used.peak_mb),
    }


if __name__ == "__main__":
    jobs = [measure("nonwords --iterations 5", ["nonwords", "--iterations", "5"])]
    for count in (50, 5000):
        jobs.append(measure(f"match, {count} words", ["match", "words.txt"], count))
    table = pd.DataFrame(jobs).assign(baseline_cpu_seconds=baseline())
    table["ratio"] = table["cpu_seconds"] / table["baseline_cpu_seconds"]
    publish("bench_stimuli", table.round(2))
