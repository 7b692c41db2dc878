"""Many trainings or probe splits, as one table."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from orthonet.core.errors import OrthonetError, check_choice
from orthonet.core.files import PathLike, check_writable
from orthonet.core.progress import Progress, silent
from orthonet.core.wording import counted
from orthonet.jobs.grid import Job, expand
from orthonet.jobs.store import Store
from orthonet.jobs.tasks import Outcome, Task
from orthonet.jobs.workers import run_tasks
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.corpus import Corpus
from orthonet.report import figures, pictures
from orthonet.responses.ratings import Ratings, read_ratings
from orthonet.stats.estimates import mean_interval
from orthonet.tables.writing import write_table

READING = ("item", "rating", "participant", "sheet", "encoding", "scale", "where", "trim")
MOST_CONDITIONS_DRAWN = 60
_COUNTS = ("steps_taken", "items", "train_tokens")


def sweep(
    *,
    out: PathLike = "sweep",
    ratings: PathLike | Sequence[PathLike] | pd.DataFrame | None = None,
    keep_models: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    slurm: Mapping[str, Any] | None = None,
    device: str = "cpu",
    progress: Progress = silent,
    **grid: Any,
) -> pd.DataFrame:
    """Run every combination in ``grid``, and return a row for each job.

    ``grid`` has ``seeds``, ``corpus`` and the settings of ``train``, each with one value or a
    list. With ``splits`` it has those of ``probe_embeddings`` instead. It also takes the options
    of ``rate_compare`` that say how to read ``ratings``. Jobs that are already in the folder
    ``out`` are not run again. A failed job is a row with its reason under ``error``.
    """
    if workers is not None and not (type(workers) is int and workers >= 1):
        raise OrthonetError(f"--workers must be a whole number, 1 or more; got {workers!r}.")
    if scheduler is not None and slurm is not None:
        raise OrthonetError("Give --scheduler or a [slurm] table, not both.")
    check_choice("device", device, ("cpu", "cuda", "mps"))
    how = {name: grid.pop(name) for name in READING if name in grid}
    jobs, notes = expand(grid), list[str]()
    if "split" in jobs[0] and (ratings is not None or keep_models):
        raise OrthonetError("A probe sweep makes no models. Leave out --ratings and --keep-models.")
    read = _ratings(ratings, how, notes)
    _check_folder(out)
    store, corpora = Store(out), _corpora(jobs, notes)

    tasks, outcomes = {}, {}
    for number, job in enumerate(jobs):
        corpus = corpora.get(job.get("corpus", ""))
        if isinstance(corpus, str):
            outcomes[number] = Outcome(error=corpus)
            continue
        tasks[number] = Task(job, device, corpus, read, keep_models)
        if found := store.find(tasks[number]):
            outcomes[number] = found
    missing = {number: task for number, task in tasks.items() if number not in outcomes}
    notes.append(f"{counted(len(jobs), 'job')}: {len(tasks) - len(missing):,} already in {out}.")
    progress("jobs", len(outcomes), len(jobs))
    where: dict[str, Any] = {"workers": workers, "scheduler": scheduler, "slurm": slurm}
    for number, outcome in run_tasks(missing, notes=notes, **where):
        if not outcome.error:
            store.keep(tasks[number], outcome)
        outcomes[number] = Outcome(outcome.results, outcome.notes, error=outcome.error)
        progress("jobs", len(outcomes), len(jobs))

    ordered = [outcomes[number] for number in range(len(jobs))]
    settings, results = pd.DataFrame(jobs), pd.DataFrame([it.results for it in ordered])
    table = pd.concat([settings, results], axis=1)
    table = table.astype({name: "Int64" for name in ("steps", *_COUNTS) if name in table})
    if keep_models:
        paths = {
            n: str(store.model_path(task)) for n, task in tasks.items() if not outcomes[n].error
        }
        table["model"] = pd.Series(paths, dtype=object)
    table["error"] = [outcome.error for outcome in ordered]
    write_table(table, Path(out, "results.csv"))
    _summarise(settings, results, Path(out))
    notes += [note for outcome in ordered for note in outcome.notes]
    table.attrs["notes"] = tuple(dict.fromkeys(notes))
    return table


def _check_folder(out: PathLike) -> None:
    check_writable(out, folder=True)
    ours = Path(out, "jobs")
    if not ours.is_dir() and any(
        Path(out, f"{name}.csv").exists() for name in ("results", "summary")
    ):
        raise OrthonetError(
            f"A sweep would replace tables in {out}. Give --out a folder of its own."
        )
    ours.mkdir(exist_ok=True)


def _ratings(source: Any, how: dict[str, Any], notes: list[str]) -> Ratings | None:
    if source is None:
        if how:
            raise OrthonetError(f"--{next(iter(how))} says how to read --ratings. Give that too.")
        return None
    if isinstance(how.get("where"), str):
        how["where"] = [how["where"]]
    ratings = read_ratings(source, **how)
    notes.extend(ratings.notes)
    return ratings


def _corpora(jobs: list[Job], notes: list[str]) -> dict[str, Corpus | str]:
    """Each corpus, or the reason that it cannot be had."""
    corpora: dict[str, Corpus | str] = {}
    for name in dict.fromkeys(job["corpus"] for job in jobs if "corpus" in job):
        try:
            corpora[name] = corpus = load_corpus(name)
            notes.extend(corpus.notes)
        except OrthonetError as error:
            corpora[name] = str(error)
    return corpora


def _summarise(settings: pd.DataFrame, results: pd.DataFrame, folder: Path) -> None:
    """Each condition's means and t intervals over its seeds or splits, as a table and a plot."""
    varied = settings.drop(columns=["seed", "split"], errors="ignore").astype(str)
    varied = varied.loc[:, varied.nunique() > 1]
    labels = [", ".join(map("=".join, row.items())) or "all jobs" for _, row in varied.iterrows()]
    measures = results.drop(columns=list(_COUNTS), errors="ignore").astype(float)
    rows = []
    for condition, group in measures.groupby(pd.Series(labels), sort=False):
        for measure, values in group.items():
            if values.notna().any():
                mean = mean_interval(values.dropna())
                rows.append((condition, measure, values.count(), mean.value, mean.low, mean.high))
    summary = pd.DataFrame(rows, columns=["condition", "measure", "jobs", "mean", "low", "high"])
    write_table(summary, folder / "summary.csv")
    if rows:
        pictures.save(_plot(summary), folder / "summary.png")
    else:
        (folder / "summary.png").unlink(missing_ok=True)


def _plot(summary: pd.DataFrame) -> Figure:
    conditions = list(summary["condition"].unique())
    shown, measures = conditions[:MOST_CONDITIONS_DRAWN], summary["measure"].unique()
    width = 1.6 * len(measures) + 0.08 * max(map(len, shown)) + 0.6
    figure, panels = figures.panels(len(measures), size=(width, 1.3 + 0.3 * len(shown)))
    for axes, measure in zip(panels, measures, strict=True):
        part = summary[summary["measure"] == measure].set_index("condition").reindex(shown)
        axes.hlines(range(len(shown)), part["low"].astype(float), part["high"].astype(float))
        axes.plot(part["mean"], range(len(shown)), "o", ms=5)
        axes.set_yticks(range(len(shown)), shown if axes is panels[0] else [""] * len(shown))
        axes.set(title=measure, ylim=(len(shown) - 0.5, -0.5))
        axes.locator_params("x", nbins=2)
    part_of = f" (the first {len(shown)} conditions)" if len(shown) < len(conditions) else ""
    figure.supxlabel(f"Means with 95% intervals{part_of}", fontsize=10)
    return figure
