"""Itzhak and Levy's probing protocol: conditions, splits, the control and the curve."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from orthonet.bee.probe import settings as choices
from orthonet.bee.probe.method import Probe, random_vectors
from orthonet.bee.probe.metrics import METRICS
from orthonet.bee.probe.results import CONTROL, Probing
from orthonet.bee.probe.sources import EmbeddingSource, load_embeddings
from orthonet.bee.probe.splits import Split, draw_split
from orthonet.bee.probe.store import Store
from orthonet.core import defaults
from orthonet.core.errors import OrthonetError, check_choice, import_extra
from orthonet.core.files import PathLike
from orthonet.core.progress import Progress, silent
from orthonet.embeddings.vectors import Embeddings

CURVE_SIZES = [125 * 2**doublings for doublings in range(12)]
CURVE_POINTS = 5


@dataclass(frozen=True)
class Run:
    condition: str
    number: int
    split: Split
    full: bool = True


def probe_embeddings(
    embeddings: EmbeddingSource,
    *,
    filter: str | Sequence[str] = "none",
    control: bool = False,
    splits: int = choices.SPLITS,
    train_size: int = choices.TRAIN_SIZE,
    test_size: int = choices.TEST_SIZE,
    probe: str = "lstm",
    schedule: str = "paper",
    steps: int | None = None,
    script: str | None = None,
    language: str | None = None,
    max_tokens: int = choices.MAX_TOKENS,
    out: PathLike | None = None,
    report_splits: int = 1,
    checkpoint: PathLike | None = None,
    seed: int = defaults.SEED,
    device: str = "cpu",
    progress: Progress = silent,
) -> Probing:
    """Measure how well tokens can be spelled from their vectors, as ``orthonet bee probe`` does.

    ``control`` puts random vectors in their place. With ``out`` there is a report, for which the
    first ``report_splits`` splits also get the control and smaller training sets. Finished runs
    are kept in ``out``, or else in the folder ``checkpoint`` until the study is complete.
    """
    filters = list(dict.fromkeys([filter] if isinstance(filter, str) else filter))
    _check_filters(filters, control, script, language)
    check_counts(splits=splits, max_tokens=max_tokens)
    check_counts(least=0, report_splits=report_splits)
    method = _method(probe, schedule, steps, device, train_size, test_size, seed)
    real = load_embeddings(embeddings, script=script, max_tokens=max_tokens)
    sizes: dict[str, Any] = {"train_size": train_size, "test_size": test_size}
    draw = partial(draw_split, real, seed=seed, language=language or "en", **sizes)
    # Every split is drawn first, so that a filter which leaves too few is met before any work.
    runs = [
        Run(CONTROL if control else name, number, draw(filter=name, split=number))
        for number in range(1, splits + 1)
        for name in filters
    ]
    notes = [*real.notes, *_shortfalls(runs, train_size, test_size)]
    if "lemma" in filters:
        notes.append(f"Lemmas are simplemma's for the language {language or 'en'}.")
    if out is not None:
        runs += _for_report(runs, report_splits)
    store = Store(checkpoint if out is None else Path(out, "splits"))
    frames = [_recall(run, real, method, seed, store, progress) for run in runs]
    if store.reused:
        notes.append(f"Took {store.reused} of {len(runs)} runs from {store.folder}.")
    settings = {"filters": filters, "control": control, "splits": splits, "seed": seed}
    settings |= {"probe": probe, "schedule": schedule, "steps": steps, "sha256": real.sha256}
    spellings = pd.concat(frames, ignore_index=True)
    probing = Probing(real.name, len(real.tokens), settings, spellings, tuple(notes))
    if out is None:
        store.clear()
    else:
        from orthonet.bee.probe.document import write_probe_report

        write_probe_report(probing, out)
    return probing


def probe_split(
    embeddings: EmbeddingSource,
    *,
    split: int = 1,
    seed: int = defaults.SEED,
    filter: str = "none",
    control: bool = False,
    probe: str = "lstm",
    schedule: str = "paper",
    train_size: int = choices.TRAIN_SIZE,
    test_size: int = choices.TEST_SIZE,
    steps: int | None = None,
    language: str = "en",
    device: str = "cpu",
    progress: Progress = silent,
) -> dict[str, float]:
    """The metrics and ``train_tokens`` of one split of ``probe_embeddings``, counted from 1."""
    check_counts(split=split)
    method = _method(probe, schedule, steps, device, train_size, test_size, seed)
    real = load_embeddings(embeddings)
    sizes = {"train_size": train_size, "test_size": test_size}
    drawn = draw_split(real, filter=filter, seed=seed, split=split, language=language, **sizes)
    run = Run(CONTROL if control else filter, split, drawn)
    scores = _recall(run, real, method, seed, Store(None), progress)
    return {m: float(scores[m].mean()) for m in METRICS} | {"train_tokens": len(drawn.train)}


def check_counts(*, least: int = 1, **counts: Any) -> None:
    """Refuse any that is not a whole number of at least ``least``."""
    for name, count in counts.items():
        if not isinstance(count, int) or count < least:
            option = "--" + name.replace("_", "-")
            raise OrthonetError(f"{option} must be a whole number, {least} or more; got {count!r}.")


def _method(
    probe: str, schedule: str, steps: int | None, device: str, train: int, test: int, seed: int
) -> Probe:
    # The metrics come last, and their absence should not cost a training.
    import_extra("sacrebleu", "bee")
    check_counts(test_size=test, steps=1 if steps is None else steps)
    check_counts(least=choices.FEWEST_TOKENS, train_size=train)
    check_counts(least=0, seed=seed)
    return Probe(probe, schedule, steps, device)


def _check_filters(
    filters: list[str], control: bool, script: str | None, language: str | None
) -> None:
    for name in filters or [""]:
        check_choice("filter", name, choices.FILTERS)
    if control and len(filters) > 1:
        raise OrthonetError("The control is one condition. Give --control at most one --filter.")
    if "lemma" in filters and language is None and (script or "latin").lower() != "latin":
        raise OrthonetError(
            f"The lemma filter needs the language of the {script} tokens. Add --language, such "
            "as ar for Arabic."
        )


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
    extra = [replace(run, condition=CONTROL) for run in chosen if run.condition == first != CONTROL]
    for run in chosen:
        fewest = min(len(other.split.train) for other in chosen if other.condition == run.condition)
        for size in [size for size in CURVE_SIZES if size < 0.8 * fewest][-CURVE_POINTS:]:
            extra.append(
                replace(run, split=Split(run.split.test, run.split.train[:size]), full=False)
            )
    return extra


def _recall(
    run: Run, real: Embeddings, method: Probe, seed: int, store: Store, progress: Progress
) -> pd.DataFrame:
    own_seed = int(np.random.SeedSequence([seed, run.number]).generate_state(1)[0])
    control, size = run.condition == CONTROL, len(run.split.train)
    stage = f"split {run.number}, {run.condition}, {size:,} tokens"

    def spell() -> pd.DataFrame:
        embeddings = random_vectors(real, own_seed) if control else real
        return method.run(embeddings, run.split, seed=own_seed, stage=stage, progress=progress)

    rows = [run.split.test.tolist(), run.split.train.tolist()]
    scores = store.recall([real.sha256, control, rows, asdict(method), own_seed], spell)
    labels = {"condition": run.condition, "split": run.number, "train_tokens": size}
    return pd.DataFrame(labels | {"full": run.full} | scores.to_dict("list"))
