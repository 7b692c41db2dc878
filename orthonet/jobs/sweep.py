"""Many trainings or probe splits, as one table."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from orthonet.core import OrthonetError, counted, say, write_atomically
from orthonet.core.files import ReplacesInput
from orthonet.core.folders import Folder, text_of
from orthonet.core.functions import open_ended
from orthonet.core.store import Store
from orthonet.jobs.grid import Job, expand
from orthonet.jobs.keys import Keys
from orthonet.jobs.settings import SweepSettings
from orthonet.jobs.summary import COLUMNS, COUNTS, summarise
from orthonet.jobs.tasks import Outcome, Task
from orthonet.jobs.workers import run_tasks
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.corpus import Corpus
from orthonet.responses.ratings import read_ratings
from orthonet.responses.settings import RatingsFile
from orthonet.tables.writing import to_csv
from orthonet.training.earlier_recipe import keeps_to_fast


@open_ended(SweepSettings, rest="grid")
def sweep(settings: SweepSettings, grid: dict[str, Any]) -> pd.DataFrame:
    """Run every combination in ``grid``, and return a row for each job.

    ``grid`` has ``seeds``, ``corpus`` and the settings of ``train``, each with one value or a
    list. With ``splits`` it has those of ``probe_embeddings`` instead. Jobs that are already in
    the folder ``out`` are not run again. A failed job is a row with its reason under ``error``.

    >>> import orthonet, pathlib
    >>> _ = pathlib.Path("words.txt").write_text("\\n".join(orthonet.load_corpus().words[:99]))
    >>> orthonet.sweep(corpus="words.txt", hidden=[8, 16], steps=5, workers=1)["hidden"].tolist()
    [8, 16]
    """
    jobs, notes, out, keep_models = expand(grid), list[str](), settings.out, settings.keep_models
    if "split" in jobs[0] and (settings.ratings is not None or keep_models):
        remedy = say("Leave out {ratings} and {keep_models}.")
        raise OrthonetError("A probe sweep makes no models.", remedy)
    folder = Folder(Path(out), "sweep", _tables)
    folder.reserve(["results.csv", "summary.csv", "summary.png"])
    ratings = None
    if settings.ratings is not None:
        ratings = read_ratings(settings.ratings, **settings.part(RatingsFile))
        notes.extend(ratings.notes)
    store, key_of, corpora = Store(Path(out, "jobs")), Keys(ratings), _corpora(jobs, notes)

    if "recipe" in jobs[0] and not {"recipe", "recipes"} & set(map(str.lower, grid)):
        stored = {job.get("recipe") for job in store.jobs() if isinstance(job, dict)}
        if keeps_to_fast(out, stored, notes):
            jobs = [job | {"recipe": "fast"} for job in jobs]

    tasks, keys, models, outcomes = {}, {}, {}, {}
    for number, job in enumerate(jobs):
        corpus = corpora.get(job.get("corpus", ""))
        if isinstance(corpus, str):
            outcomes[number] = Outcome(error=corpus)
            continue
        keys[number] = key = key_of(job, corpus)
        models[number] = Path(out, "models", f"{key}.safetensors")
        if key in store and (models[number].exists() or not keep_models):
            outcomes[number] = Outcome(*store.read(key))
        else:
            tasks[number] = Task(job, settings.device, corpus, ratings, keep_models)
    notes.append(f"{counted(len(jobs), 'job')}: {len(keys) - len(tasks):,} already in {out}.")
    settings.progress("jobs", len(outcomes), len(jobs))
    for number, outcome in run_tasks(tasks, settings, notes):
        if outcome.model_file is not None:
            write_atomically(models[number], outcome.model_file)
        if not outcome.error:
            store.keep(keys[number], jobs[number], outcome.results, outcome.notes)
        outcomes[number] = replace(outcome, model_file=None)
        settings.progress("jobs", len(outcomes), len(jobs))

    ordered = [outcomes[number] for number in range(len(jobs))]
    conditions, results = pd.DataFrame(jobs), pd.DataFrame([it.results for it in ordered])
    table = pd.concat([conditions, results], axis=1)
    table = table.astype({name: "Int64" for name in ("steps", *COUNTS) if name in table})
    if keep_models:
        paths = {n: str(path) for n, path in models.items() if not outcomes[n].error}
        table["model"] = pd.Series(paths, dtype=object)
    table["error"] = [outcome.error for outcome in ordered]
    folder.write({"results.csv": to_csv(table), **summarise(conditions, results)})
    notes += [note for outcome in ordered for note in outcome.notes]
    table.attrs["notes"] = tuple(dict.fromkeys(notes))
    return table


def _tables(folder: Path) -> Iterator[str]:
    """A sweep's own files, by their headings."""
    results, summary = (
        text_of(folder / name).partition("\n")[0].split(",")
        for name in ("results.csv", "summary.csv")
    )
    if {"seed", "steps", "embeddings", "error"} <= set(results):
        yield "results.csv"
    if summary == COLUMNS:
        yield from ("summary.csv", "summary.png")


def _corpora(jobs: list[Job], notes: list[str]) -> dict[str, Corpus | str]:
    """Each corpus, or the reason that it cannot be had."""
    corpora: dict[str, Corpus | str] = {}
    for name in dict.fromkeys(job["corpus"] for job in jobs if "corpus" in job):
        try:
            corpora[name] = corpus = load_corpus(name)
            notes.extend(corpus.notes)
        except ReplacesInput:
            raise
        except OrthonetError as error:
            corpora[name] = str(error)
    return corpora
