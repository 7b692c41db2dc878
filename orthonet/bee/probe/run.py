"""Itzhak and Levy's probing protocol: conditions, splits, the control and the curve."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from orthonet.bee.probe.document import PLOTS, TABLES, describe
from orthonet.bee.probe.method import Probe, random_vectors
from orthonet.bee.probe.metrics import METRICS
from orthonet.bee.probe.results import CONTROL, Probing
from orthonet.bee.probe.settings import MOST_SPLITS, EmbeddingSource, ProbeSettings
from orthonet.bee.probe.sources import load_embeddings
from orthonet.bee.probe.splits import Split, draw_split
from orthonet.core import Progress, import_extra, public
from orthonet.core.store import Store, digest
from orthonet.embeddings.vectors import Embeddings
from orthonet.report.page import reserve_page, write_page
from orthonet.training.device import find_device

CURVE_SIZES = [125 * 2**doublings for doublings in range(12)]
CURVE_POINTS = 5
# A size nearer to the full one than this would add no point to the curve.
CURVE_MOST_SHARE = 0.8
# Part of every stored run's key. Change it when the same settings come to give other results.
_PROBE_VERSION = "0.1.0"


@dataclass(frozen=True)
class Run:
    condition: str
    number: int
    split: Split
    seed: int
    full: bool = True

    @property
    def labels(self) -> dict[str, Any]:
        return {
            "condition": self.condition,
            "split": self.number,
            "train_tokens": len(self.split.train),
            "full": self.full,
        }


@public(ProbeSettings)
def probe_embeddings(settings: ProbeSettings) -> Probing:
    """Measure how well tokens can be spelled from their vectors.

    A probe learns to spell some tokens from their frozen vectors, and is tested on others. This
    needs the extra ``bee``.

    Parameters
    ----------
    checkpoint : str or path, optional
        Without ``out``, a folder that keeps finished runs until the study is complete.

    Returns
    -------
    Probing
        Each test token's spelling, and tables of the means.

    Notes
    -----
    Special, unused and repeated tokens are left out, and the result's notes count them. A vector
    with a missing or infinite value is an error.

    References
    ----------
    Itzhak, I., & Levy, O. (2022). Models in a spelling bee: Language models implicitly learn the
    character composition of tokens. In Proceedings of NAACL-HLT 2022 (pp. 5061–5068).

    Examples
    --------
    >>> import orthonet
    >>> probing = orthonet.probe_embeddings("reference", max_tokens=300, splits=2, steps=5)
    >>> probing.runs["split"].tolist()
    [1, 2]
    """
    method = _method(settings)
    out = settings.out
    if out is not None:
        reserve_page(out, "probe", TABLES, PLOTS)
    real = load_embeddings(
        settings.embeddings, script=settings.script, max_tokens=settings.max_tokens
    )
    # Every split is drawn first, so that a filter which leaves too few is met before any work.
    runs = [
        _draw(real, settings, filter_name, number)
        for number in range(1, settings.splits + 1)
        for filter_name in settings.filters
    ]
    notes = [*real.notes, *_shortfalls(runs, settings.train_size, settings.test_size)]
    if "lemma" in settings.filters:
        notes.append(f"Lemmas are simplemma's for the language {settings.lemmas}.")
    if out is not None:
        runs += _for_report(runs, settings.report_splits)

    folder = settings.checkpoint if out is None else Path(out, "splits")
    store = None if folder is None else Store(folder)
    keys = [_key(run, real, method) for run in runs]
    if store and (reused := sum(key in store for key in set(keys))):
        notes.append(f"Took {reused} of {len(runs)} runs from {store.folder}.")
    frames = []
    for run, key in zip(runs, keys, strict=True):
        if store and key in store:
            scores, _ = store.read(key)
        else:
            table = _spell(run, real, method, settings.progress)
            scores = {name: table[name].tolist() for name in table.columns}
            if store:
                store.keep(key, run.labels, scores)
        frames.append(pd.DataFrame(run.labels | scores))

    spellings = pd.concat(frames, ignore_index=True)
    probing = Probing(real.name, len(real.tokens), _about(settings, real), spellings, tuple(notes))
    if out is not None:
        write_page(describe(probing), out, "probe")
    elif store:
        store.discard(keys)
    return probing


def probe_split(embeddings: EmbeddingSource, *, split: int = 1, **options: Any) -> dict[str, float]:
    """The metrics and ``train_tokens`` of one split of ``probe_embeddings``, counted from 1."""
    settings = ProbeSettings(embeddings, splits=min(split, MOST_SPLITS), **options)
    method = _method(settings)
    real = load_embeddings(embeddings)
    run = _draw(real, settings, settings.filters[0], split)
    scores = _spell(run, real, method, settings.progress)
    means = {metric: float(scores[metric].mean()) for metric in METRICS}
    return means | {"train_tokens": len(run.split.train)}


def _about(settings: ProbeSettings, real: Embeddings) -> dict[str, Any]:
    shown = ("filters", "control", "splits", "seed", "probe", "schedule", "steps", "script")
    about = {name: getattr(settings, name) for name in shown}
    about["language"] = settings.lemmas if "lemma" in settings.filters else None
    about["sha256"] = real.sha256
    return about


def _method(settings: ProbeSettings) -> Probe:
    # The metrics come last, and their absence should not cost a training.
    import_extra("sacrebleu", "bee")
    find_device(settings.device)
    return Probe(settings.probe, settings.schedule, settings.steps, settings.device)


def _draw(real: Embeddings, settings: ProbeSettings, filter: str, number: int) -> Run:
    split = draw_split(
        real,
        filter=filter,
        seed=settings.seed,
        split=number,
        train_size=settings.train_size,
        test_size=settings.test_size,
        language=settings.lemmas,
    )
    seed = int(np.random.SeedSequence([settings.seed, number]).generate_state(1)[0])
    return Run(CONTROL if settings.control else filter, number, split, seed)


def _shortfalls(runs: list[Run], train_size: int, test_size: int) -> list[str]:
    notes = []
    if (tested := len(runs[0].split.test)) < test_size:
        notes.append(f"Testing on {tested:,} tokens, a third of the vocabulary, not {test_size:,}.")
    for condition in dict.fromkeys(run.condition for run in runs):
        sizes = [len(run.split.train) for run in runs if run.condition == condition]
        if min(sizes) < train_size:
            cause = "The test set" if condition in ("none", CONTROL) else f"The {condition} filter"
            span = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
            notes.append(
                f"{cause} leaves too few tokens for a training set of {train_size:,}, so the "
                f"probe learns from all that remain: {span}."
            )
    return notes


def _for_report(runs: list[Run], splits: int) -> list[Run]:
    """The control, and each condition with fewer training tokens, on the first splits."""
    chosen = [run for run in runs if run.number <= splits]
    first = runs[0].condition
    extra = []
    if first != CONTROL:
        extra += [replace(run, condition=CONTROL) for run in chosen if run.condition == first]
    for run in chosen:
        fewest = min(len(other.split.train) for other in chosen if other.condition == run.condition)
        sizes = [size for size in CURVE_SIZES if size < CURVE_MOST_SHARE * fewest]
        for size in sizes[-CURVE_POINTS:]:
            smaller = Split(run.split.test, run.split.train[:size])
            extra.append(replace(run, split=smaller, full=False))
    return extra


def _key(run: Run, real: Embeddings, method: Probe) -> str:
    rows = [run.split.test.tolist(), run.split.train.tolist()]
    inputs = [real.sha256, run.condition == CONTROL, rows, asdict(method), run.seed]
    return digest(json.dumps([_PROBE_VERSION, inputs]))[:24]


def _spell(run: Run, real: Embeddings, method: Probe, progress: Progress) -> pd.DataFrame:
    embeddings = random_vectors(real, run.seed) if run.condition == CONTROL else real
    stage = f"split {run.number}, {run.condition}, {len(run.split.train):,} tokens"
    return method.run(embeddings, run.split, seed=run.seed, stage=stage, progress=progress)
