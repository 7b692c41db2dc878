"""Training a model into a file, with checkpoints on the way."""

import time
from dataclasses import asdict, dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import torch

from orthonet.core import Note, OrthonetError, check_writable, named, public, say
from orthonet.core.files import is_stream, sole_writer
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.pairs import load_pairs, translates
from orthonet.lexicon.settings import CORPUS, CorpusDetails, OwnLanguage, unread
from orthonet.measures.catalogue import wordlikeness
from orthonet.models import storage
from orthonet.models.model import Member, Model
from orthonet.tables.settings import ItemFile, TableFile
from orthonet.training.checkpoint import Checkpoint, CheckpointFile, checkpoint_path
from orthonet.training.device import find_device
from orthonet.training.encoders import check_fit, prepare
from orthonet.training.ensemble import member_plan
from orthonet.training.interruption import deferred_interrupt
from orthonet.training.loop import learn
from orthonet.training.settings import Plan, TrainSettings
from orthonet.training.stopping import MOST_STEPS
from orthonet.version import __version__

CURVE_POINTS = 200
# A checkpoint follows once a quarter of the time so far is at stake, within these bounds.
CHECKPOINT_SECONDS = (8.0, 60.0)


@dataclass(frozen=True)
class Training:
    """A trained model. ``seconds`` counts set-up, steps and checkpoints, over every sitting."""

    model: Model
    seconds: float
    notes: tuple[str, ...]


class Interrupted(KeyboardInterrupt):
    """Training was asked to stop, and has left a checkpoint."""


@public(TrainSettings, rest="settings")
def train(settings: TrainSettings) -> Training:
    """Train on ``corpus`` (default ``cmu_wsj``), and write the model file ``out`` if it is given.

    With ``out`` there are checkpoints, and ``resume`` continues from the last with the corpus and
    settings that it holds.

    >>> import orthonet
    >>> training = orthonet.train("cmu_wsj", hidden=20, bridge=20, steps=10)
    >>> training.model.info["curve"]["step"][-1]
    10
    """
    out = settings.out
    if out is None or is_stream(out):
        return _train(settings, None)
    for path in (out, checkpoint_path(out)):
        check_writable(path)
    storage.check_replaceable(out)
    cause = f"Another training is writing {out}."
    with sole_writer(
        out, OrthonetError(cause, say("Wait for it, or give this one another {out}."))
    ):
        return _train(settings, checkpoint_path(out))


def _train(settings: TrainSettings, path: Path | None) -> Training:
    out, place, notes = settings.out, find_device(settings.device), list[str]()
    file = None if path is None else CheckpointFile(path, notes, resumed=settings.resume)
    if settings.resume:
        run = _resumed(path, settings)
        notes.append(f"Resumed {path} at step {run.step:,} of member {len(run.members) + 1}.")
    else:
        words = training_corpus(settings)
        run = Checkpoint(Plan(**settings.part(Plan)), words, together=place.type != "cpu")
        check_fit(run.plan, words)
        notes += idle_options(settings)
        if file:
            file.save(run)
    order = _groups(run.plan, run.together)
    done = 0
    for group in order:
        done += len(group)
        if done > len(run.members):
            try:
                _train_group(run, group, place, file, settings)
            except Interrupted as stop:
                raise Interrupted(" ".join([*notes, str(stop)])) from None
    numbers = [number for group in order for number in group]
    members = tuple(run.members[position] for position in np.argsort(numbers))
    model = Model(str(out or "a new model"), run.corpus, members, _info(run))
    if out is not None:
        if not translates(model.corpus):
            wordlikeness.norms(model)  # Stored with it, so that small jobs start quickly.
        if earlier := storage.peek(out):
            about = f"corpus {earlier['corpus']['name']}, seed {earlier['seed']}"
            notes.append(f"Replaced the model that was in {out} ({about}).")
        model.save(out)
    if file:
        file.discard()
    if run.plan.steps is None and len(run.losses) == MOST_STEPS and run.plan.encoder == "srn":
        cause = f"Stopped at the limit of {MOST_STEPS:,} steps, short of its goal on the words."
        remedy = say("Wider layers ({hidden}, {bridge}) or more {steps} would go further.")
        notes.append(Note(cause, remedy))
    return Training(model, run.seconds, tuple(notes))


def _groups(plan: Plan, together: bool) -> list[list[int]]:
    """The members' numbers in the order of training. On a GPU, like members share each product.

    The first member always trains alone, so that it is the model that plain ``train`` makes.
    """
    groups: dict[object, list[int]] = {}
    for number in range(plan.members):
        member = member_plan(plan, number)[1]
        stacks = together and number > 0 and member.encoder == "srn" and member.recipe != "paper"
        groups.setdefault(replace(member, seed=0) if stacks else number, []).append(number)
    return list(groups.values())


def _train_group(
    run: Checkpoint,
    group: list[int],
    device: torch.device,
    file: CheckpointFile | None,
    settings: TrainSettings,
) -> None:
    began = time.perf_counter() - run.seconds
    roles, plans = zip(*(member_plan(run.plan, number) for number in group), strict=True)
    networks, learner = prepare(plans, run.corpus, device)
    if run.step:
        learner.restore(run.learner)
        learner.steps = run.steps
    stage = "training" if run.plan.members == 1 else f"member {len(run.members) + 1}"
    saved = run.seconds
    with deferred_interrupt() as asked:
        for step, loss in learn(learner, start=run.step, stage=stage, progress=settings.progress):
            run.step = step
            if settings.watch:
                settings.watch(step, loss)
            if not run.members:
                run.losses.append(round(loss, 6))
            run.seconds, stop = time.perf_counter() - began, asked.is_set()
            due = run.seconds - saved >= np.clip(run.seconds / 4, *CHECKPOINT_SECONDS)
            if file and (due or stop):
                run.learner, run.steps, saved = learner.state(), learner.steps, run.seconds
                file.save(run)
            if stop:
                raise Interrupted(f"Stopped at step {run.step:,}.")
    for network, role, plan in zip(networks, roles, plans, strict=True):
        network.cpu().eval().requires_grad_(False)
        if plan.recipe != "paper":
            # Half precision halves the file, and its rounding is far below a step of training.
            for weight in network.parameters():
                weight.copy_(weight.half())
        run.members += (Member(network, plan.encoder, role, plan.seed),)
    run.step, run.learner, run.seconds = 0, {}, time.perf_counter() - began


def training_corpus(settings: TrainSettings) -> Corpus:
    if settings.pairs is not None:
        return load_pairs(settings.pairs, **settings.part(OwnLanguage), **settings.part(TableFile))
    name = CORPUS if settings.corpus is None else settings.corpus
    return load_corpus(name, **settings.part(CorpusDetails), **settings.part(ItemFile))


def idle_options(settings: TrainSettings) -> list[str]:
    name = CORPUS if settings.corpus is None else settings.corpus
    return unread(name, settings) if settings.pairs is None else []


def _resumed(path: Path | None, settings: TrainSettings) -> Checkpoint:
    if path is None or not path.exists():
        raise OrthonetError(
            f"There is no checkpoint {path or ''} to resume.",
            say("Give the {out} of the interrupted run, or leave out {resume} to start afresh."),
        )
    run = Checkpoint.open(path)
    changed = [
        f"{named(name)} was {'not given' if value is None else value}"
        for name, value in asdict(run.plan).items()
        if name in settings.given and value != getattr(settings, name)
    ]
    sources = (settings.corpus, settings.pairs)
    described = any(it is not None for it in sources) or settings.changed(CorpusDetails)
    if described and not _same_words(training_corpus(settings), run.corpus):
        changed.append(f"the corpus was {run.corpus.name}, with {len(run.corpus.words):,} words")
    if changed:
        raise OrthonetError(
            f"{path} is of another run: {'; '.join(changed)}.",
            say("Give {resume} with no other settings to go on, or leave it out to start afresh."),
        )
    return run


def _same_words(one: Corpus, other: Corpus) -> bool:
    return replace(one, name="", notes=()) == replace(other, name="", notes=())


def _info(run: Checkpoint) -> dict[str, Any]:
    blocks = np.array_split(run.losses, min(CURVE_POINTS, len(run.losses)))
    versions = {name: metadata.version(name) for name in ("torch", "numpy", "safetensors")}
    return asdict(run.plan) | {
        "versions": {"orthonet": __version__} | versions,
        "curve": {
            "step": np.cumsum([len(block) for block in blocks]).tolist(),
            "loss": [round(float(block.mean()), 6) for block in blocks],
        },
    }
