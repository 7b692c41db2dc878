"""Pretraining on the King James Bible and Python's manual: the figures of docs/spelling-bee.md.

Run: python analyses/bee_pretrain.py FOLDER [RUN...]

The text comes from Debian's packages bible-kjv and python3.11-doc. FOLDER gets each run's report
and models, and a run that has finished there is not repeated. Each takes about 40 minutes on one
core. Writes results/bee_pretrain.csv, and the seeds' validation losses as a table and a figure.
"""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
from result_files import RESULTS, publish

import orthonet
from orthonet.bee.pretrain.results import MODELS
from orthonet.report import figures

MANUAL = "/usr/share/doc/python3.11/html/_sources"
SEEDS = {f"seed-{seed}": {"seed": seed, "steps": 10_000} for seed in (1, 2, 3)}
# The paper's vocabulary, for the fresh probe's score. Its language models are only started.
RUNS = SEEDS | {"roberta": {"tokenizer": "FacebookAI/roberta-base", "steps": 300}}


def run(folder: Path, name: str) -> None:
    verses = subprocess.check_output(["bible", "-f", "gen1:1-rev22:21"], text=True).splitlines()
    bible = folder / f"{name}.txt"
    bible.write_text("".join(verse.partition(" ")[2] + "\n" for verse in verses))
    found = orthonet.pretrain_embeddings([bible, MANUAL], out=folder / name, **RUNS[name])
    (folder / f"{name}.json").write_text(json.dumps(found.to_dict()))


def publish_losses(losses: dict[str, pd.DataFrame]) -> None:
    publish("bee_pretrain_loss", pd.concat(losses, names=["run"]).reset_index(0).round(3))
    figure, axes = figures.canvas("Step", "Validation loss")
    for model, colour in zip(MODELS, ("C0", "C1"), strict=True):
        for at, loss in enumerate(losses.values()):
            axes.plot(loss["step"], loss[model], color=colour, label=None if at else model)
    axes.legend(frameon=False)
    (RESULTS / "bee_pretrain_loss.png").write_bytes(figures.render(figure, "png"))


def main(folder: Path, names: list[str]) -> None:
    folder.mkdir(exist_ok=True)
    for name in names:
        if not (folder / f"{name}.json").exists():
            run(folder, name)
    done = {path.stem: json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))}
    table = pd.json_normalize([{"run": name} | found for name, found in done.items()])
    publish("bee_pretrain", table.round(3))
    if seeds := [name for name in SEEDS if name in done]:
        publish_losses({name: pd.read_csv(folder / name / "validation_loss.csv") for name in seeds})


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or list(RUNS))
