"""What a Python process costs. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

CHECKOUT = Path(__file__).parents[1]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str


def cost(*arguments: object, cwd: object = None, source: Path = CHECKOUT) -> Cost:
    """Run Python with these arguments, and with the orthonet that lies in ``source``."""
    call = [sys.executable, "-P", *map(str, arguments)]
    search_path = [str(source.resolve()), os.environ.get("PYTHONPATH")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, search_path))}
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        process = subprocess.Popen(call, cwd=cwd, env=environment, stdout=output, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        if status:
            messages.seek(0)
            raise RuntimeError(f"{call} failed:\n{messages.read()}")
        output.seek(0)
        unit = 2**20 if sys.platform == "darwin" else 2**10
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit, output.read())


def beside_baseline(
    ours: Sequence[object], baseline: Sequence[object], versions: dict[str, Path], runs: int = 3
) -> list[dict[str, object]]:
    """Each version's median CPU time and peak memory. They take turns with the baseline."""
    baseline_seconds = []
    costs: dict[str, list[Cost]] = {version: [] for version in versions}
    for _ in range(runs):
        baseline_seconds.append(cost(*baseline).cpu_seconds)
        for version, source in versions.items():
            with tempfile.TemporaryDirectory() as folder:
                costs[version].append(cost(*ours, cwd=folder, source=source))
    rows = []
    for version, used in costs.items():
        seconds = median(run.cpu_seconds for run in used)
        rows.append(
            {
                "version": version,
                "cpu_seconds": seconds,
                "peak_mb": median(run.peak_mb for run in used),
                "baseline_cpu_seconds": median(baseline_seconds),
                "ratio": seconds / median(baseline_seconds),
            }
        )
    return rows


def sources(revisions: list[str], scratch: Path) -> dict[str, Path]:
    """This checkout, and a copy of the package at each git revision.

    All run on the libraries that are installed now. Put any that only a revision needs on
    PYTHONPATH.
    """
    found = {"this checkout": CHECKOUT}
    for number, revision in enumerate(revisions):
        folder = scratch / f"revision-{number}"
        folder.mkdir()
        archive = subprocess.check_output(["git", "archive", revision, "orthonet"], cwd=CHECKOUT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        # Or its first run would be charged for compiling it.
        subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
        found[revision] = folder
    return found
