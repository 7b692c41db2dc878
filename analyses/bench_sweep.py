"""Twelve default trainings with two workers and with one. Writes results/bench_sweep.csv."""

import tempfile

import pandas as pd
from process_cost import cost
from result_files import publish

if __name__ == "__main__":
    runs = {}
    for workers in (2, 1):
        with tempfile.TemporaryDirectory() as folder:
            command = ("-m", "orthonet", "sweep", "--seeds", "1-12", "--workers", workers)
            runs[workers] = cost(*command, cwd=folder)
        print(workers, runs[workers].seconds, flush=True)
    table = pd.DataFrame({"workers": list(runs), "seconds": [run.seconds for run in runs.values()]})
    table["throughput"] = runs[1].seconds / table["seconds"]
    table["same_table"] = [run.output == runs[1].output for run in runs.values()]
    publish("bench_sweep", table.round(2))
