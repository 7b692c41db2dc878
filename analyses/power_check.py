"""``power`` beside refits of simulated studies: python analyses/power_check.py times|logit|speed

- ``times``: five small designs, each refitted 2,000 times by lmerTest. About half an hour.
- ``logit``: accuracy and ratings, each refitted 1,000 times by ``analyse``.
- ``speed``: a whole curve, beside 1,000 refits by lmerTest for one point. Run it alone.

Each writes results/power_NAME.csv. ``times`` and ``speed`` need R.
"""

import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from result_files import publish

import orthonet
from orthonet.analysis.factorial.run import fit_as_specified
from orthonet.analysis.factorial.settings import AnalyseSettings
from orthonet.stimuli.trials.responses import draw_responses
from orthonet.stimuli.trials.settings import TrialSettings

SDS = {"participant": 80, "item": 40, "residual": 110, "participant-slope": 25, "item-slope": 20}
ERROR_RATE = 0.08


@dataclass(frozen=True)
class Study:
    """Its lists have ``a`` in a Latin square of ``lists`` levels, and ``b`` between items."""

    name: str
    participants: int
    items: int
    lists: int
    term: str
    sizes: list[float]
    in_r: str = ""
    factors: list[str] = field(default_factory=lambda: ["a"])

    @property
    def effect(self) -> str:
        return f"{self.term}={','.join(map(str, self.sizes))}"

    def list_table(self) -> pd.DataFrame:
        rows = product(range(self.lists), range(self.items))
        table = pd.DataFrame(rows, columns=["list_number", "number"])
        table["item"] = "item" + table["number"].astype(str)
        table["a"] = np.array(list("xyz"))[(table["list_number"] + table["number"]) % self.lists]
        return table.assign(b=np.where(table["number"] < self.items / 2, "x", "y"))

    def trials(self) -> pd.DataFrame:
        people = pd.DataFrame({"person": range(self.participants)})
        people["list_number"] = people["person"] % self.lists
        people["group"] = np.where(people["person"] < self.participants / 2, "x", "y")
        people["participant"] = "simulated" + people["person"].astype(str)
        return people.merge(self.list_table())

    def power(self, **options: object) -> float:
        given = {"factors": self.factors, "effects": self.effect, "participants": self.participants}
        return orthonet.power(self.list_table(), **given, **options).table["power"][0]


TIMES = [
    Study("Latin square, two levels", 12, 24, 2, "a", [40],
          "x1 + (x1 || participant) + (x1 || item)"),
    Study("Latin square, three levels", 12, 18, 3, "a", [30, 55],
          "x1 + x2 + (x1 + x2 | participant) + (x1 + x2 | item)"),
    Study("between items", 10, 20, 1, "b", [60], "x1 + (x1 || participant) + (1 | item)", ["b"]),
    Study("between participants", 16, 12, 1, "group", [110],
          "x1 + (1 | participant) + (x1 || item)", ["group=x,y"]),
    Study("interaction of a Latin square with items", 16, 24, 2, "a:b", [65],
          "other_a + other_b + x1 + (other_a + other_b + x1 || participant) + (other_a || item)",
          ["a", "b"]),
]  # fmt: skip
LOGIT = [
    ("accuracy", Study("Latin square", 24, 48, 2, "a", [0.07]), {"error_rate": 0.15}),
    ("accuracy", Study("between items", 30, 60, 1, "b", [0.05], factors=["b"]), {}),
    ("rating", Study("Latin square", 16, 24, 2, "a", [0.45]), {}),
    ("rating", Study("between items", 16, 30, 1, "b", [0.8], factors=["b"]), {}),
]


def lmertest_power(study: Study, refits: int) -> float:
    trials = study.trials()

    def coded(name: str) -> np.ndarray:
        indicators = pd.get_dummies(trials[name]).to_numpy(float)
        return indicators[:, 1:] - 1 / indicators.shape[1]

    names = study.term.split(":")
    tested = np.prod([coded(name) for name in names], axis=0)
    table = trials[["participant", "item"]].assign(mean=700 + tested @ study.sizes)
    table[[f"x{n + 1}" for n in range(tested.shape[1])]] = tested
    if len(names) > 1:
        table = table.assign(**{f"other_{name}": coded(name)[:, 0] for name in names})
    script = Path(__file__).with_name("power_refits.R")
    arguments = [f"rt ~ {study.in_r}", refits, ERROR_RATE, *SDS.values()]
    call = ["Rscript", script, *map(str, arguments)]
    return float(subprocess.check_output(call, input=table.to_csv(index=False), text=True))


def analyse_power(study: Study, response: str, refits: int, options: dict) -> float:
    """A study whose responses are separated counts as a miss."""
    trials, found = study.trials().assign(phase="main"), 0
    task = "rating" if response == "rating" else "lexical-decision"
    for seed in range(refits):
        given = {"effects": study.effect, "response": response, "seed": seed} | options
        settings = TrialSettings([], simulate=1, out="unused", **given)
        data = trials[["participant", "item", "a", "b"]].copy()
        data[response] = draw_responses(trials, task, settings, [])[response]
        try:
            model = AnalyseSettings(data, response=response, factors=study.factors, as_is=True)
            found += fit_as_specified(model).tests["p"][0] < 0.05
        except orthonet.OrthonetError:
            continue
    return found / refits


def row(study: Study, ours: float, refitted: float, **more: object) -> dict[str, object]:
    size = {"participants": study.participants, "items": study.items}
    found = {"power": ours, "refits": refitted, "difference": round(100 * (ours - refitted), 1)}
    print(study.name, found, flush=True)
    return {"design": study.name, **more, **size, **found}


def times() -> list[dict[str, object]]:
    given = {"sds": [f"{name}={sd}" for name, sd in SDS.items()], "error_rate": ERROR_RATE}
    return [row(study, study.power(**given), lmertest_power(study, 2000)) for study in TIMES]


def logit() -> list[dict[str, object]]:
    rows = []
    for response, study, options in LOGIT:
        ours = study.power(response=response, **options)
        rows.append(
            row(study, ours, analyse_power(study, response, 1000, options), response=response)
        )
    return rows


def speed() -> list[dict[str, object]]:
    """For a small study, whose refits are quickest. Most of the command's time is start-up."""
    study = TIMES[0]
    with tempfile.TemporaryDirectory() as folder:
        study.list_table().to_csv(lists := Path(folder, "lists.csv"), index=False)
        call = [sys.executable, "-m", "orthonet", "power", lists, "--effect", study.effect]
        began = time.perf_counter()
        subprocess.run(call, check=True, capture_output=True)
        command = time.perf_counter() - began
    began = time.perf_counter()
    points = len(orthonet.power(study.list_table(), effects=study.effect).table)
    function = time.perf_counter() - began
    began = time.perf_counter()
    lmertest_power(study, 1000)
    theirs = time.perf_counter() - began
    return [
        {
            "what": what,
            "points": points,
            "seconds": round(ours, 2),
            "r_seconds": round(theirs),
            "ratio": round(theirs / ours),
        }
        for what, ours in {"command": command, "function": function}.items()
    ]


if __name__ == "__main__":
    part = {"times": times, "logit": logit, "speed": speed}[sys.argv[1]]
    publish(f"power_{sys.argv[1]}", pd.DataFrame(part()))
