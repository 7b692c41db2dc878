"""CPU time and peak memory of one split of ``bee probe``, at RoBERTa-Base's size.

A few steps of each probe are timed on random vectors for English words, and scaled to the whole
schedule. The baseline is the authors' transformer for the 1,000 steps that the paper states.
Writes results/bench_bee.csv. Needs Linux or macOS.
"""

import resource
import sys
import time

import numpy as np
import pandas as pd
from result_files import publish

from orthonet.bee.probe.run import probe_split
from orthonet.bee.probe.settings import SCHEDULES, TRAIN_SIZE
from orthonet.embeddings.vectors import Embeddings
from orthonet.lexicon.corpora import load_corpus
from orthonet.training import lstm_recipe


def split_seconds(embeddings: Embeddings, probe: str, timed: int, steps: int) -> float:
    """The whole of a short run, and the steps that it lacks at the rate of those it had."""
    clock, began = [], time.process_time()
    probe_split(
        embeddings,
        probe=probe,
        steps=timed,
        test_size=100,
        progress=lambda *_: clock.append(time.process_time()),
    )
    return time.process_time() - began + (steps - timed) * float(np.diff(clock).mean())


if __name__ == "__main__":
    words = load_corpus().words[:50_257]
    vectors = np.random.default_rng(1).standard_normal((len(words), 768), np.float32)
    embeddings = Embeddings("random", words, vectors)
    seconds = split_seconds(embeddings, "lstm", 101, lstm_recipe.usual_steps(TRAIN_SIZE))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    baseline = split_seconds(embeddings, "transformer", 11, SCHEDULES["paper"][0])
    row = {
        "projected_cpu_seconds": round(seconds),
        "peak_mb": round(peak / (2**20 if sys.platform == "darwin" else 2**10)),
        "baseline_projected_cpu_seconds": round(baseline),
        "ratio": round(seconds / baseline, 2),
    }
    publish("bench_bee", pd.DataFrame([row]))
