"""Accuracy over seeds, in other languages, of the comparison models, and on pairs.

Run: python analyses/models.py DATA_FOLDER WORK_FOLDER [PAPER_MODEL]

The trainings are sweeps in WORK_FOLDER, and take about 20 minutes on one core. PAPER_MODEL is the
file that ``orthonet train --recipe paper`` made. Writes results/models.csv.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from human_studies import STUDIES, agreement, item_means
from result_files import publish

import orthonet
from orthonet.analysis.replicate.published import table_1
from orthonet.training.fast_recipe import TUNINGS

GRIDS = {
    "default": {"seeds": "1-5"},
    "language": {"corpus": [f"wordfreq:{code}" for code in ("fr", "de", "es", "ru")]},
    "other model": {"encoder": ["elman", "slots-left", "slots-right"]},
    "pairs": {"corpus": ["cmu_g2p", "cmu_phonemes"]},
    "no vowel bank": {"vowel_bank": False, "seeds": "1-3"},
    "one rate": {"encoder_lr": TUNINGS["standard"].rates["decoder"], "seeds": "1-3"},
    "paper, 4,000 batches": {"recipe": "paper", "steps": 4000},
    "paper, 4,000 batches, one rate": {"recipe": "paper", "steps": 4000, "encoder_lr": 5e-5},
}
SLOTS = 18
KEPT = ["corpus", "encoder", "seed", "steps_taken", "words", "legal", "legal_5", "illegal"]


def with_people(path: str, people: dict[str, pd.Series]) -> dict[str, float]:
    model = orthonet.load_model(path)
    row = {"table_1": table_1(model)[1]}
    for study, means in people.items():
        means = means[means.index.str.len() <= SLOTS]
        p = orthonet.score(means.index, model, measures=["P"])["P"]
        log_error = np.log(-np.log(-np.expm1(-p * np.log(10))))
        row[f"{study}, P"] = agreement(study, p, means).r
        row[f"{study}, -log error"] = agreement(study, -log_error, means).r
    return row


def main(data: str, work: str, paper_model: str | None = None) -> None:
    people, rows = {study: item_means(data, study) for study in STUDIES}, []
    for name, grid in GRIDS.items():
        table = orthonet.sweep(out=Path(work), keep_models=True, workers=1, **grid)
        for job in table.to_dict("records"):
            row = {"set": name} | {
                k: job.get(k) for k in (*KEPT, "held_out", "error_rate", "error")
            }
            if job["corpus"] == "cmu_wsj" and not job["error"]:
                row |= with_people(job["model"], people)
            rows.append(row)
    if paper_model:
        model = orthonet.load_model(paper_model)
        row = {"set": "paper", "corpus": model.corpus.name, "encoder": "srn"}
        row |= {"seed": model.info["seed"], "steps_taken": model.info["curve"]["step"][-1]}
        rows.append(row | orthonet.evaluate(model).shares() | with_people(paper_model, people))
    publish("models", pd.DataFrame(rows).round(4))


if __name__ == "__main__":
    main(*sys.argv[1:])
