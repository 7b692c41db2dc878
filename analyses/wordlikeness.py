"""Every measure of the reference model, and each part of wordlikeness, on the public studies.

Run: python analyses/wordlikeness.py DATA_FOLDER. Writes results/wordlikeness.csv.
"""

import sys
from dataclasses import replace
from functools import lru_cache, partial

from result_files import STUDIES, publish

import orthonet
from orthonet.lexicon.ngrams import NgramModel
from orthonet.measures.catalogue.wordlikeness import parts

MEASURES = ["wordlikeness", "difficulty", "P", "bigram", "n", "old20"]
PARTS = ["copying", "prediction", "worst_prediction", "neighbours"]


def one_member(items, model):
    alone = replace(model, members=model.members[:1])
    return orthonet.score(items, alone, measures=["wordlikeness"])["wordlikeness"]


@lru_cache(maxsize=1)
def every_part(items, model):
    return parts(model, NgramModel(model.corpus), items)


def part(name, items, model):
    return every_part(tuple(items), model)[name]


def main(folder: str) -> None:
    own = {"wordlikeness, one member": one_member}
    own |= {f"part: {name}": partial(part, name) for name in PARTS}
    found = orthonet.benchmark(
        STUDIES, folder=folder, model="reference", measures=MEASURES, own=own
    )
    publish("wordlikeness", found.table.round(3))


if __name__ == "__main__":
    main(*sys.argv[1:])
