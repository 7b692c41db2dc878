"""Both recipes against stock PyTorch, in one run on an idle machine.

Run: python analyses/bench_training.py BASELINE.py

BASELINE.py trains the same network with nn.RNN and Adam on a word list, and prints as JSON its
seconds to 89% of words. Writes results/bench_training.csv and results/bench_steps.csv.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import torch
from process_cost import cost
from result_files import publish
from torch.utils._python_dispatch import TorchDispatchMode

import orthonet
from orthonet.models.sequence_encoder import SequenceEncoder
from orthonet.training import paper_recipe
from orthonet.training.device import keep_freed_memory
from orthonet.training.fast_recipe import FastLearner

CORPUS = orthonet.load_corpus()


class Products(TorchDispatchMode):
    """Counts the floating-point operations of matrix products."""

    count = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        if function in (torch.ops.aten.mm.default, torch.ops.aten.addmm_.default):
            self.count += 2 * args[-2].numel() * args[-1].shape[1]
        return function(*args, **(kwargs or {}))


def seconds_each(step, indices) -> float:
    step(0)
    began = time.perf_counter()
    for index in indices:
        step(index)
    return (time.perf_counter() - began) / len(indices)


def whole_trainings(baseline: str, folder: Path) -> pd.DataFrame:
    (folder / "words.txt").write_text("\n".join(CORPUS.words))
    runs = {"baseline": (Path(baseline).resolve(), "words.txt")}
    runs |= {f"seed {n}": ("-m", "orthonet", "train", "--json", "--seed", n) for n in (1, 2, 3)}
    rows = []
    for name, arguments in runs.items():
        used = cost(*arguments, cwd=folder)
        printed = json.loads(used.output)
        kept = {key: printed.get(key) for key in ("seconds", "steps", "words", "legal", "illegal")}
        rows.append({"run": name} | kept | {"whole_seconds": used.seconds, "peak_mb": used.peak_mb})
    table = pd.DataFrame(rows)
    return table.assign(times_faster=table["seconds"][0] / table["seconds"]).round(3)


def single_steps() -> pd.DataFrame:
    keep_freed_memory()
    fast, later = FastLearner([SequenceEncoder(CORPUS)], CORPUS, seeds=[1]), range(96, 144)
    step_seconds = seconds_each(fast.step, later)
    with Products() as products:
        for index in later:
            fast.step(index)
    left, right = torch.randn(1000, 500).to(fast.dtype), torch.randn(500, 500).to(fast.dtype)
    product_seconds = seconds_each(lambda _: left @ right, range(500))

    network = SequenceEncoder(CORPUS)
    paper = paper_recipe.PaperLearner(network, CORPUS, seed=1)
    groups = [
        {"params": [p for n, p in network.named_parameters() if n.startswith(side)], "lr": rate}
        for side, rate in paper_recipe.RATES.items()
    ]
    optimiser = torch.optim.SGD(groups, momentum=paper_recipe.MOMENTUM)

    def plain_step(index: int) -> None:
        symbols = network.inputs.symbols(paper.batch(index)[0])
        net_input = network.decode(network.encode(symbols), symbols.shape[1], through_time=False)
        optimiser.zero_grad()
        network.outputs.cross_entropy(net_input, symbols).backward()
        optimiser.step()

    plain, written_out = (seconds_each(step, range(200)) for step in (plain_step, paper.step))
    figures = {
        f"standard recipe, GFLOP/s in {fast.dtype}": products.count
        / len(later)
        / step_seconds
        / 1e9,
        "one large product, GFLOP/s": 2 * 1000 * 500 * 500 / product_seconds / 1e9,
        "paper recipe by autograd, ms a batch": 1000 * plain,
        "paper recipe, ms a batch": 1000 * written_out,
    }
    return pd.DataFrame(figures.items(), columns=["figure", "value"]).round(1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        publish("bench_training", whole_trainings(sys.argv[1], Path(scratch)))
    publish("bench_steps", single_steps())
