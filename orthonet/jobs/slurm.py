"""A Dask cluster whose workers are Slurm's jobs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any

from orthonet.core import OrthonetError, counted, import_extra

# Dask serves HTTP even with its dashboard off, by default to every network.
LOOPBACK = "127.0.0.1:0"
ANSWER_SECONDS = 300


@contextmanager
def slurm_cluster(table: Mapping[str, Any], jobs: int, notes: list[str]) -> Iterator[Any]:
    """The cluster, once Slurm has taken at least one of its jobs."""
    jobqueue = import_extra("dask_jobqueue", "cluster")
    answers = SimpleQueue[str]()
    try:
        cluster = jobqueue.SLURMCluster(job_cls=_reporting_to(answers), **_settings(table))
    except (TypeError, ValueError, AttributeError, RuntimeError) as error:
        raise OrthonetError(f"Check the [slurm] table: {error}") from error
    with cluster:
        cluster.scale(jobs=jobs)
        try:
            replies = [answers.get(timeout=ANSWER_SECONDS) for _ in range(jobs)]
        except Empty:
            cause = f"sbatch gave no answer in {ANSWER_SECONDS} seconds."
            raise OrthonetError(cause, "Try again when Slurm responds.") from None
        refusals = [reply for reply in replies if reply]
        if len(refusals) == jobs:
            remedy = "Check the [slurm] table, and run this on a node that can submit jobs."
            raise OrthonetError(f"Slurm took no job: {refusals[0]}.", remedy)
        if refusals:
            lost = counted(len(refusals), "job")
            notes.append(
                f"Slurm refused {lost} of {jobs}, so the rest did the work: {refusals[0]}."
            )
        yield cluster


def _settings(table: Mapping[str, Any]) -> dict[str, Any]:
    """The table, over Dask's own configuration, over our defaults."""
    config = import_extra("dask", "cluster").config
    scheduler, extra = (
        table.get(name) or config.get(f"jobqueue.slurm.{name}", None)
        for name in ("scheduler_options", "worker_extra_args")
    )
    if isinstance(extra, str):
        raise TypeError("worker_extra_args is a list.")
    scheduler = dict(scheduler or {})
    private = {"dashboard": "dashboard_address" in scheduler, "dashboard_address": LOOPBACK}
    return {"cores": 1, "memory": "2GB", **table} | {
        "scheduler_options": private | scheduler,
        "worker_extra_args": ["--dashboard-address", LOOPBACK, *(extra or ())],
    }


def _reporting_to(answers: SimpleQueue[str]) -> type:
    """Jobs that pass on Slurm's refusal, or "". Dask would log it, and wait for the worker."""
    from dask_jobqueue.slurm import SLURMJob
    from distributed.core import Status

    class Job(SLURMJob):
        async def start(self) -> None:
            try:
                await super().start()
                answers.put("")
            except Exception as error:
                # Dask's message has the command and its output, then what it wrote to stderr.
                words = str(error).rpartition("stderr:")[2].strip() or str(error)
                missing = isinstance(error, FileNotFoundError)
                said = f"there is no {self.submit_command} here" if missing else words
                answers.put(" ".join(said.split()).rstrip(".") or repr(error))
                self.status = Status.running  # Dask can close only a job that has started.

    return Job
