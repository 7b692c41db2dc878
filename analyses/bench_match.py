"""The time of 500 pseudowords from ``match``: python analyses/bench_match.py [REVISION ...]

Any git revisions take turns with this checkout. Each time is the median of five whole commands.
Writes results/bench_match.csv. Needs Linux or macOS.
"""

import sys
import tempfile
from pathlib import Path
from random import Random

import pandas as pd
from process_cost import cost, sources
from result_files import publish

from orthonet.lexicon.dictionaries import shipped

PSEUDOWORDS, RUNS = 500, 5
SHORT_WORDS = [word for word in shipped("common_english")[:6000] if 4 <= len(word) <= 7]
WORDS = Random(1).sample(SHORT_WORDS, PSEUDOWORDS)

if __name__ == "__main__":
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        versions = sources(sys.argv[1:], Path(scratch))
        for count in (50, PSEUDOWORDS):
            Path(scratch, "words.txt").write_text("\n".join(WORDS[:count]))
            per_word = PSEUDOWORDS // count
            call = ("-m", "orthonet", "match", "words.txt", "--per-word", per_word)
            for _ in range(RUNS):
                for version, source in versions.items():
                    seconds = cost(*call, cwd=scratch, source=source).seconds
                    rows.append((version, count, per_word, seconds))
    table = pd.DataFrame(rows, columns=["version", "words", "per_word", "seconds"])
    medians = table.groupby(["version", "words", "per_word"], as_index=False, sort=False).median()
    publish("bench_match", medians.round(2))
