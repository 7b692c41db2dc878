"""Every measure of the reference model on every study, with intervals and the ceiling.

Run: python analyses/wordlikeness.py DATA_FOLDER. Writes results/wordlikeness.csv.
"""

import sys
from dataclasses import replace

import pandas as pd
from human_studies import STUDIES, agreement, item_means, trials
from result_files import publish

import orthonet
from orthonet.lexicon.ngrams import NgramModel
from orthonet.measures.catalogue.wordlikeness import parts


def main(folder: str) -> None:
    model, rows = orthonet.load_model("reference"), []
    alone = replace(model, members=model.members[:1])
    for study, (*_, rater) in STUDIES.items():
        means = item_means(folder, study)
        items = means.index.tolist()
        table = orthonet.score(items, model)
        single = orthonet.score(items, alone, measures=["wordlikeness"])["wordlikeness"]
        measures = {"wordlikeness": table["wordlikeness"], "wordlikeness, one member": single}
        measures |= {name: table[name] for name in ("P", "ngram", "bigram", "n")}
        measures["old20, negated"] = -table["old20"]
        ingredients = parts(model, NgramModel(model.corpus), items)
        measures |= {f"part: {name}": v for name, v in ingredients.items() if name != "ngram"}
        for name, values in measures.items():
            found = agreement(study, values, means)
            rows.append((study, len(items), name, found.r, found.low, found.high))
        if rater:
            halves = orthonet.rate_compare(trials(folder, study), model=alone).split_half
            rows.append((study, len(items), "ceiling", halves.reliability**0.5, None, None))
    columns = ["study", "items", "measure", "r", "low", "high"]
    publish("wordlikeness", pd.DataFrame(rows, columns=columns).round(3))


if __name__ == "__main__":
    main(*sys.argv[1:])
