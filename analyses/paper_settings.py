"""The paper's recipe with other values for what the paper leaves unstated.

Run: python analyses/paper_settings.py. It takes about 40 minutes on one core, and writes
results/paper_settings.csv.
"""

import numpy as np
import pandas as pd
import torch
from profiles import profile
from result_files import publish

import orthonet
from orthonet.models.model import Member, Model
from orthonet.models.sequence_encoder import SequenceEncoder
from orthonet.training.loop import learn
from orthonet.training.paper_recipe import BATCH, RATES, PaperLearner

CORPUS = orthonet.load_corpus()
EARLY, CHECK_EVERY = 4000, 1000
# The most batches for each. Those that get only the early ones are far from 89% by then.
SETTINGS = {
    "as in the recipe": (50_000, {}),
    "first weights within 0.05": (50_000, {"initial_range": 0.05}),
    "first weights within 0.2": (EARLY, {"initial_range": 0.2}),
    "no momentum": (EARLY, {"momentum": 0}),
    "mean error": (EARLY, {"rates": {side: rate / BATCH for side, rate in RATES.items()}}),
}


@torch.no_grad()
def run(name: str, most: int, settings: dict):
    """A row after a tenth of the early batches, after all of them, and on passing 89% of words."""
    network = SequenceEncoder(CORPUS)
    sample = np.random.default_rng(1).choice(CORPUS.words, 5000, replace=False).tolist()
    for step, _ in learn(PaperLearner(network, CORPUS, seed=1, steps=most, **settings)):
        near = step % CHECK_EVERY == 0 and network.read(sample).correct.mean() >= 0.89
        if near or step in (most, EARLY) or (step == EARLY // 10 and not settings):
            model = Model(name, CORPUS, (Member(network, "srn", "copy", 1),), {"seed": 1})
            row = {"settings": name, "batches": step} | profile(model)
            if not near or row["words"] >= 0.89:
                yield row
            if row["words"] >= 0.89:
                return


if __name__ == "__main__":
    rows = []
    for name, (most, settings) in SETTINGS.items():
        rows += run(name, most, settings)
        publish("paper_settings", pd.DataFrame(rows).round(4))
