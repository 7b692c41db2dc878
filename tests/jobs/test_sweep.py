import os
import shutil
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster
from scipy import stats

from orthonet.analysis.compare.run import rate_compare
from orthonet.core.errors import OrthonetError
from orthonet.core.settings import options_of
from orthonet.jobs import workers as sweep_workers
from orthonet.jobs.grid import expand
from orthonet.jobs.settings import TRAINING_AXES, SweepSettings
from orthonet.jobs.sweep import sweep

NARROW = {"hidden": 32, "bridge": 32, "steps": 60, "encoder_lr": 4e-3, "decoder_lr": 8e-3}


@pytest.fixture
def grid(small_corpus, tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("\n".join(small_corpus.read_text().split()[:120]))
    return NARROW | {"corpus": words}


@pytest.fixture
def performed(monkeypatch):
    jobs, perform = [], sweep_workers.perform
    monkeypatch.setattr(sweep_workers, "perform", lambda t: jobs.append(t.job) or perform(t))
    return jobs


def test_a_grid_is_every_combination():
    jobs = expand({"seeds": "1-2,7", "hidden": [10, "20"], "encoder-lr": "1e-3"})
    assert [(job["hidden"], job["seed"]) for job in jobs] == [
        (10, 1), (10, 2), (10, 7), (20, 1), (20, 2), (20, 7),
    ]  # fmt: skip
    assert [job["split"] for job in expand({"splits": 3})] == [1, 2, 3]


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"hiden": 3}, "no setting 'hiden'"),
        ({"seeds": "5-1"}, "no values"),
        ({"hidden": "wide"}, "a whole number"),
        ({"hidden": "0-2"}, "from 1 to 4,000"),
        ({"encoder": "srn,lstm"}, "cannot be 'lstm'"),
        ({"seeds": "1-999999999"}, "the limit is"),
        ({"seed": 1, "seeds": 2}, "one setting"),
        ({"splits": 2, "hidden": 3}, "A probe sweep"),
    ],
)
def test_a_bad_grid_is_refused(grid, message):
    with pytest.raises(OrthonetError, match=message):
        expand(grid)


def test_only_what_is_missing_or_changed_runs_again(grid, tmp_path, performed):
    first = sweep(out=tmp_path / "s", workers=1, seeds="1-2", **grid)
    second = sweep(out=tmp_path / "s", workers=1, seeds="1-3", **grid)
    assert [job["seed"] for job in performed] == [1, 2, 3]
    pd.testing.assert_frame_equal(first, second.head(2))
    summary = pd.read_csv(tmp_path / "s/summary.csv").set_index("measure").loc["words"]
    interval = stats.ttest_1samp(second["words"], 0).confidence_interval()
    assert (summary.low, summary.high) == pytest.approx(tuple(interval))
    grid["corpus"].write_text(grid["corpus"].read_text() + "\nextra")
    sweep(out=tmp_path / "s", workers=1, seeds=1, **grid)
    assert len(performed) == 4


def test_a_failed_job_is_a_row_with_its_reason(run, grid):
    shutil.copy(grid["corpus"], "w.txt")
    Path("grid.toml").write_text(
        'corpus = ["w.txt", "absent"]\ndecoder_lr = [1e6, 0.01]\nsteps = 999\n'
    )
    assert run("sweep", "grid.toml", "--steps", 3, "--bridge", 8, "--workers", 1).exit_code == 0
    table = pd.read_csv("sweep/results.csv")
    assert table["steps_taken"].fillna(0).tolist() == [0, 3, 0, 0]
    assert "diverged" in table["error"][0] and "no corpus" in table["error"][2]


def test_agreement_is_that_of_rate_compare(grid, tmp_path):
    items = ["hent", "thase", "sorn", "mide", "tleh", "rtsa", "oone", "peat"]
    values = np.random.default_rng(0).integers(1, 6, 16)
    ratings = pd.DataFrame({"participant": [1] * 8 + [2] * 8, "item": items * 2, "rating": values})
    row = sweep(out=tmp_path / "s", ratings=ratings, keep_models=True, **grid).iloc[0]
    assert row.r_P**2 == pytest.approx(rate_compare(ratings, model=row.model).regression.r2)


def test_probe_splits(tmp_path, small_corpus):
    random, path = np.random.default_rng(0), tmp_path / "vectors.txt"
    words = small_corpus.read_text().split()[:100]
    path.write_text("".join(f"{w} {' '.join(map(str, random.normal(size=4)))}\n" for w in words))
    table = sweep(out=tmp_path / "s", embeddings=path, splits=2, steps=2, test_size=10, workers=1)
    assert table["error"].tolist() == ["", ""] and table["em"].tolist() == [0, 0]


@pytest.mark.slow
def test_a_worker_killed_during_a_job_changes_nothing(grid, tmp_path):
    grid |= {"seeds": "1-4"}
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **local) as cluster, Client(cluster) as client:
        killed = []

        def kill_a_busy_worker():
            for _ in range(3000):
                busy = client.run(lambda dask_worker: dask_worker.state.executing and os.getpid())
                if pids := [pid for pid in busy.values() if pid]:
                    psutil.Process(pids[0]).kill()
                    return killed.append(pids[0])
                time.sleep(0.02)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        sweep(out=tmp_path / "cluster", scheduler=cluster.scheduler_address, **grid)
        killer.join()
    serial = sweep(out=tmp_path / "serial", workers=1, **grid)
    assert killed and serial["words"].nunique() > 1
    tables = [(tmp_path / name / "results.csv").read_text() for name in ("cluster", "serial")]
    assert tables[0] == tables[1]


def test_a_local_cluster_listens_on_loopback_only(grid, tmp_path):
    hosts = []

    def look(stage, done, total):
        for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
            hosts.extend(c.laddr.ip for c in process.net_connections() if c.status == "LISTEN")

    table = sweep(out=tmp_path / "s", workers=2, seeds="1-2", progress=look, **grid)
    assert set(hosts) == {"127.0.0.1"} and not table["error"].any()


@pytest.fixture
def sbatch(tmp_path, monkeypatch):
    """Puts a stand-in on the path, and gives a [slurm] table that keeps to loopback."""
    if os.name == "nt":
        pytest.skip("The stand-in for sbatch is a shell script.")
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def install(script):
        for name, text in {"sbatch": script, "scancel": "true"}.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
            (tmp_path / name).chmod(0o755)
        return {
            "queue": "short",
            "scheduler_options": {"host": "127.0.0.1"},
            "worker_extra_args": ["--host", "127.0.0.1"],
            "death_timeout": 20,
        }

    return install


@pytest.mark.slow
def test_slurm_that_takes_one_job_of_two(grid, tmp_path, sbatch):
    slurm = sbatch(
        f"mkdir {tmp_path}/one 2>/dev/null || {{ echo QOSMaxSubmitJob >&2; exit 1; }}\n"
        f'cp "$1" {tmp_path}/job; bash {tmp_path}/job >/dev/null 2>&1 & echo $!'
    )
    hosts = set()

    def look(stage, done, total):
        hosts.update(c.laddr.ip for c in psutil.Process().net_connections() if c.status == "LISTEN")

    table = sweep(out=tmp_path / "s", slurm=slurm, workers=2, progress=look, **grid)
    script = (tmp_path / "job").read_text()
    assert "#SBATCH -p short" in script and "--dashboard-address 127.0.0.1:0" in script
    assert table["steps_taken"].tolist() == [60] and hosts == {"127.0.0.1"}
    assert any("refused 1 job of 2" in it and "QOSMax" in it for it in table.attrs["notes"])


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo 'sbatch: error: invalid partition' >&2; exit 1", "job: sbatch: error: invalid part"),
        ("echo Maintenance", "Maintenance"),
        (None, "there is no sbatch here"),
    ],
)
def test_slurm_that_takes_no_job(grid, tmp_path, sbatch, monkeypatch, script, message):
    slurm = sbatch(script)
    if script is None:
        (tmp_path / "sbatch").unlink()
        monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(OrthonetError, match=message):
        sweep(out=tmp_path / "s", slurm=slurm, workers=2, **grid)


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{option.name} = {{ a = 1 }}"
            for option in (*options_of(SweepSettings), *TRAINING_AXES)
        ),
        *("ratings = 3", "ratings = [1]", "out = 2020-01-01", "out = ['a']", "slurm = 'yes'"),
        *("hidden = [[1]]", "corpus = 1", "progress = 1"),
    ],
)
def test_a_value_of_the_wrong_type_is_named(run, text):
    Path("grid.toml").write_text(text)
    result = run("sweep", "grid.toml")
    assert result.exit_code == 1 and f"In grid.toml, {text.split()[0]} is" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("keep_models = 'no'", "--keep-models must be true or false"),
        ("workers = true", "--workers must be a whole number"),
    ],
)
def test_a_files_values_get_the_options_own_check(run, text, message):
    Path("grid.toml").write_text(text)
    result = run("sweep", "grid.toml")
    assert result.exit_code == 1 and message in result.stderr
