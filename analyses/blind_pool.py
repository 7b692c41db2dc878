"""How many of the words that ``select`` chooses from its own pool a reader throws out.

    python analyses/blind_pool.py sheets FOLDER SEED
    python analyses/blind_pool.py tally FOLDER

``sheets`` writes en.txt, fr.txt and de.txt. The reader lists the names, raw loans, inflected forms
and other non-items among them in en.csv, fr.csv and de.csv, with the columns item and reason.
``tally`` writes results/blind_pool.csv, and the labels to blind_pool_labels.csv.
"""

import sys
from pathlib import Path
from random import Random

import pandas as pd
from blind_reading import thrown_out
from result_files import publish

from orthonet import select_words

LANGUAGES = ("en", "fr", "de")
# Rare words with many neighbours are where names gather.
DESIGNS = (
    {"split": ["zipf=:3,4.3:", "length=4:6,7:9"], "per_cell": 40},
    {"split": ["zipf=2.5:3.3,4.2:", "n=:1,4:"], "controls": "length", "ranges": "length=5:7"},
)


def sheets(place: str, seed: str) -> None:
    Path(place).mkdir(parents=True, exist_ok=True)
    for language in LANGUAGES:
        tables = [select_words(**each, language=language, seed=int(seed)).table for each in DESIGNS]
        words = sorted(set(pd.concat(tables)["word"]))
        Random(int(seed)).shuffle(words)
        Path(place, f"{language}.txt").write_text("\n".join(words) + "\n", "utf-8")


def tally(place: str) -> None:
    parts = []
    for language in LANGUAGES:
        words = Path(place, f"{language}.txt").read_text("utf-8").split()
        thrown = pd.read_csv(Path(place, f"{language}.csv"), keep_default_na=False)
        read = pd.DataFrame({"language": language, "item": words})
        parts.append(read.merge(thrown.drop_duplicates("item"), how="left"))
    labels = pd.concat(parts)
    publish("blind_pool", thrown_out(labels, ["language"]))
    publish("blind_pool_labels", labels.dropna().rename(columns={"reason": "model_label"}))


if __name__ == "__main__":
    {"sheets": sheets, "tally": tally}[sys.argv[1]](*sys.argv[2:])
