"""Does a language model's implicit spelling predict readers as the sequence encoder does?

Run: orthonet train --encoder bee --out bee.safetensors
     orthonet train --encoder bee --random-embeddings --out random.safetensors
     python analyses/bee_human.py bee.safetensors random.safetensors FOLDER

FOLDER holds the public data of Hayes and White (2013), Pizzo (2015) and the English Lexicon
Project (Balota et al., 2007). Writes results/bee_human.csv: Pearson's r with item means, by itself
and with other measures partialled out.
"""

import sys

import pandas as pd
from result_files import STUDIES, publish

import orthonet
from orthonet.stats.estimates import correlation

COMPARISONS = [
    ("encoder P", []),
    ("bee P", []),
    ("fewer tokens", []),
    ("encoder P", ["length"]),
    ("bee P", ["length"]),
    ("fewer tokens", ["length"]),
    ("encoder P", ["length", "fewer tokens"]),
    ("bee P", ["length", "fewer tokens"]),
    ("encoder P", ["length", "fewer tokens", "bee P"]),
    ("bee P", ["length", "fewer tokens", "encoder P"]),
    ("random bee P", []),
    ("random bee P", ["length"]),
    ("random bee P", ["length", "fewer tokens"]),
    ("bee P", ["length", "fewer tokens", "random bee P"]),
]


def main(bee_model: str, random_model: str, folder: str) -> None:
    bee, random, rows = orthonet.load_model(bee_model), orthonet.load_model(random_model), []
    for model in (bee, random):
        sample = orthonet.score(model.corpus.words[::40], model, measures=["correct"])["correct"]
        print(f"{model.name} spells {sample.mean():.1%} of every 40th word ({len(sample):,}).")
    found = orthonet.benchmark(
        STUDIES, folder=folder, model=["reference", bee, random], measures=["P", "length", "tokens"]
    )
    for study, items in found.studies.items():
        ours, theirs = items.scores["reference"], items.scores[bee.name]
        measures = {"encoder P": ours["P"], "bee P": theirs["P"], "length": ours["length"]}
        measures["random bee P"] = items.scores[random.name]["P"]
        table = pd.DataFrame(measures | {"fewer tokens": -theirs["tokens"]})
        for measure, controls in COMPARISONS:
            found = correlation(table[measure], items.response, controls=table[controls])
            rows.append(
                {"study": study, "items": len(table), "measure": measure}
                | {"controls": ", ".join(controls), "r": found.r}
                | {"low": found.low, "high": found.high}
            )
    publish("bee_human", pd.DataFrame(rows).round(3))


if __name__ == "__main__":
    main(*sys.argv[1:])
