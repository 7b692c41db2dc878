"""SpellingBee's Table 1 with the default probe: the figures of docs/spelling-bee.md.

Run: python analyses/bee_probe.py FOLDER [STUDY...]

FOLDER gets a report for each model, and keeps finished splits between runs. The models are
downloaded from Hugging Face.
"""

import sys
from pathlib import Path

import pandas as pd
from result_files import publish

from orthonet.bee.probe.run import probe_embeddings
from orthonet.cli.output import progress_bar

FILTERS = ["none", "similarity", "lemma"]
UNFILTERED = {"filter": "none"}
STUDIES = {
    "roberta-base": {"embeddings": "FacebookAI/roberta-base", "splits": 3},
    "roberta-base.control": {
        "embeddings": "FacebookAI/roberta-base",
        **UNFILTERED,
        "control": True,
    },
    "roberta-base.curve": {
        "embeddings": "FacebookAI/roberta-base",
        **UNFILTERED,
        "report_splits": 1,
    },
    "roberta-base-transformer": {
        "embeddings": "FacebookAI/roberta-base",
        **UNFILTERED,
        "probe": "transformer",
    },
    "roberta-large": {"embeddings": "FacebookAI/roberta-large", **UNFILTERED},
    "roberta-large.filtered": {"embeddings": "FacebookAI/roberta-large", "filter": FILTERS[1:]},
    "gpt2": {"embeddings": "openai-community/gpt2", **UNFILTERED},
    "gpt2.filtered": {"embeddings": "openai-community/gpt2", "filter": FILTERS[1:]},
    "mbert-arabic": {
        "embeddings": "google-bert/bert-base-multilingual-cased",
        "script": "arabic",
        "language": "ar",
        # The neighbours of 1,000 test tokens would be nearly all of this small vocabulary.
        "test_size": 200,
    },
}


def main(folder: str, *names: str) -> None:
    for name in names or STUDIES:
        settings = {"filter": FILTERS, "splits": 1, "report_splits": 0} | STUDIES[name]
        out = Path(folder, name.partition(".")[0])
        with progress_bar() as progress:
            probing = probe_embeddings(**settings, out=out, progress=progress)
        tables = {"summary": probing.summary}
        if settings["splits"] > 1:
            tables |= {"frequency": probing.by_frequency, "length": probing.by_length}
        if settings["report_splits"]:
            tables["curve"] = probing.curve
        table = pd.concat(tables, names=["analysis", None]).reset_index(level=0)
        publish(f"bee_probe_{name.replace('.', '_')}", table.round(2))
        print(*probing.notes, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
