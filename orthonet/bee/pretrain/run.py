"""Section 5 of the paper: does a language model gain from embeddings that already spell?"""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import pandas as pd

from orthonet.bee.pretrain import masked
from orthonet.bee.pretrain.document import Pretraining, write_pretraining_report
from orthonet.bee.pretrain.spelled_embeddings import EPOCHS, learn_spellings
from orthonet.bee.probe.metrics import METRICS
from orthonet.bee.probe.run import check_counts, probe_split
from orthonet.bee.probe.settings import TRAIN_SIZE, Size
from orthonet.core import defaults
from orthonet.core.errors import OrthonetError, import_extra
from orthonet.core.files import PathLike, check_writable
from orthonet.core.progress import Progress, silent
from orthonet.embeddings.tokenizer import FEWEST_PIECES, Vocabulary, read_tokenizer, train_tokenizer
from orthonet.embeddings.vectors import Embeddings
from orthonet.tables.text import decode, label, read_bytes
from orthonet.training import lstm_recipe
from orthonet.training.device import find_device

LIMITS = {"vocabulary": 500_000, "width": 4096, "layers": 96, "length": 4096, "batch": 65_536}
# About 2,000 characters up to the end of a word, since the tokenizer works on short texts best.
_PASSAGE = re.compile(r".{1,2000}\S{0,200}")


def pretrain_embeddings(
    text: PathLike | Sequence[PathLike],
    *,
    out: PathLike | None = None,
    encoding: str | None = None,
    tokenizer: str | None = None,
    vocabulary: int | None = None,
    width: int = Size.width,
    layers: int = Size.layers,
    length: int = Size.length,
    batch: int = Size.batch,
    steps: int = Size.steps,
    spelling_steps: int | None = None,
    seed: int = defaults.SEED,
    device: str = "cpu",
    progress: Progress = silent,
) -> Pretraining:
    """Train embeddings to spell, probe them, and train language models with and without them.

    ``out`` gets a report and three folders for ``transformers``: ``embeddings`` (the untrained
    model that holds them), and the trained ``pretrained`` and ``control``.
    """
    if tokenizer is not None and vocabulary is not None:
        raise OrthonetError("--tokenizer brings its own vocabulary. Leave out --vocabulary.")
    asked = Size.vocabulary if vocabulary is None else vocabulary
    size = Size(asked, width, layers, length, batch, steps)
    _check(size, spelling_steps, seed)
    place = find_device(device)
    if out is not None:
        check_writable(out, folder=True)
    notes: list[str] = []
    passages = _passages(list(text) if isinstance(text, list | tuple) else [text], encoding, notes)
    pieces = Vocabulary(
        read_tokenizer(tokenizer) if tokenizer else train_tokenizer(passages, asked)
    )
    if not tokenizer and pieces.size < asked:
        notes.append(f"The text yields a vocabulary of only {pieces.size:,} tokens, not {asked:,}.")
    size = replace(size, vocabulary=pieces.size)
    sequences = masked.cut_sequences(pieces.encode(passages), length, seed)

    spelled = learn_spellings(
        pieces.tokens, width, steps=spelling_steps, seed=seed, device=place, progress=progress
    )
    if out is not None:
        start = masked.new_model(pieces, size, seed, spelled)
        masked.save_model(start, pieces, Path(out, "embeddings"))
    probed = probe_split(
        Embeddings("The vocabulary", pieces.tokens, spelled.numpy()),
        steps=spelling_steps or lstm_recipe.usual_steps(min(len(spelled), TRAIN_SIZE), EPOCHS),
        seed=seed,
        device=device,
        progress=progress,
    )

    training, validation = {}, {}
    for name, vectors in {"pretrained": spelled, "control": None}.items():
        model = masked.new_model(pieces, size, seed, vectors).to(place)
        training[name], validation[name] = masked.train_model(
            model, sequences, pieces, size, seed=seed, stage=f"{name} model", progress=progress
        )
        if out is not None:
            masked.save_model(model, pieces, Path(out, name))
    result = Pretraining(
        spelling={metric: probed[metric] for metric in METRICS},
        size=size,
        parameters=model.num_parameters(),
        text_tokens=sequences.train.size,
        tokens_seen=steps * min(batch, len(sequences.train)) * length,
        seed=seed,
        training=pd.DataFrame({"step": range(1, steps + 1), **training}),
        validation=pd.DataFrame(validation).rename_axis("step").reset_index(),
        notes=tuple(notes),
    )
    if out is not None:
        write_pretraining_report(result, out)
    return result


def _check(size: Size, spelling_steps: int | None, seed: int) -> None:
    for package in ("sacrebleu", "tokenizers", "transformers"):
        import_extra(package, "bee")
    check_counts(**asdict(size), spelling_steps=1 if spelling_steps is None else spelling_steps)
    check_counts(least=FEWEST_PIECES, vocabulary=size.vocabulary)
    check_counts(least=2, length=size.length)
    check_counts(least=0, seed=seed)
    if size.width % masked.HEAD_WIDTH:
        raise OrthonetError(f"--width must be a multiple of {masked.HEAD_WIDTH}; got {size.width}.")
    for name, most in LIMITS.items():
        if (count := getattr(size, name)) > most:
            raise OrthonetError(f"--{name} must be at most {most:,}; got {count:,}.")


def _passages(sources: list, encoding: str | None, notes: list[str]) -> list[str]:
    """The text in short passages, with a single space for each run of white space."""
    passages = []
    for source in sources:
        files = sorted(Path(source).rglob("*.txt")) if Path(source).is_dir() else [source]
        if not files:
            raise OrthonetError(f"The folder {source} has no .txt files. Give --text some text.")
        for file in files:
            text = decode(read_bytes(file), label(file), encoding, notes)
            passages += _PASSAGE.findall(re.sub(r"\s+", " ", f" {text}").rstrip())
    if not passages:
        raise OrthonetError("The text is empty. Give --text a file of running text.")
    return passages
