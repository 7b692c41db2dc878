"""Section 5 of the paper: does a language model gain from embeddings that already spell?"""

import re
from pathlib import Path

import pandas as pd

from orthonet.bee.pretrain import masked
from orthonet.bee.pretrain.document import describe
from orthonet.bee.pretrain.results import MODELS, Pretraining
from orthonet.bee.pretrain.settings import VOCABULARY, PretrainSettings, Size
from orthonet.bee.pretrain.spelled_embeddings import EPOCHS, learn_spellings
from orthonet.bee.probe.metrics import METRICS
from orthonet.bee.probe.run import probe_split
from orthonet.bee.probe.settings import TRAIN_SIZE
from orthonet.core import OrthonetError, import_extra, listed, public, say
from orthonet.core.folders import Folder
from orthonet.embeddings.tokenizer import Vocabulary, read_tokenizer, train_tokenizer
from orthonet.embeddings.vectors import Embeddings
from orthonet.report.page import page_files, reserve_page, write_page
from orthonet.tables.text import decode, label, read_bytes
from orthonet.training import lstm_recipe
from orthonet.training.device import find_device

# About 2,000 characters up to the end of a word, since the tokenizer works on short texts best.
_PASSAGE = re.compile(r".{1,2000}\S{0,200}")
_LOSSES = ("validation_loss", "training_loss")
_MODEL_FILES = (
    "config.json", "model.safetensors", "special_tokens_map.json", "tokenizer.json",
    "tokenizer_config.json",
)  # fmt: skip


@public(PretrainSettings)
def pretrain_embeddings(settings: PretrainSettings) -> Pretraining:
    """Train embeddings to spell, probe them, and train language models with and without them.

    ``out`` gets a report and three folders for ``transformers``: ``embeddings`` (the untrained
    model that holds them), and the trained ``pretrained`` and ``control``.

    >>> import orthonet, pathlib
    >>> _ = pathlib.Path("text.txt").write_text(" ".join(orthonet.load_corpus().words[:900]))
    >>> small = {"vocabulary": 300, "width": 32, "length": 8, "steps": 5, "spelling_steps": 5}
    >>> list(orthonet.pretrain_embeddings("text.txt", **small).validation)
    ['step', 'pretrained', 'control']
    """
    for package in ("sacrebleu", "tokenizers", "transformers"):
        import_extra(package, "bee")
    out, seed, progress = settings.out, settings.seed, settings.progress
    tokenizer, asked = settings.tokenizer, settings.vocabulary or VOCABULARY
    place, spelling_steps = find_device(settings.device), settings.spelling_steps
    notes, folders = list[str](), {}
    if out is not None:
        reserve_page(out, "pretraining", _LOSSES, (*_LOSSES, "first_steps"))
        for name in ("embeddings", *MODELS):
            folders[name] = Folder(Path(out, name), "model", _earlier_model)
            folders[name].reserve(_MODEL_FILES)
        if any((it.path / "model.safetensors").exists() for it in folders.values()):
            notes.append(f"Replaced the models that were in {out}.")
    passages = _passages(listed(settings.text), settings.encoding, notes)
    pieces = Vocabulary(
        read_tokenizer(tokenizer) if tokenizer else train_tokenizer(passages, asked)
    )
    if not tokenizer and pieces.size < asked:
        notes.append(f"The text yields a vocabulary of only {pieces.size:,} tokens, not {asked:,}.")
    size = Size(**settings.part(Size) | {"vocabulary": pieces.size})
    sequences = masked.cut_sequences(pieces.encode(passages), size.length, seed)
    size.check_limits(pieces.size, len(sequences.train))

    spelled = learn_spellings(
        pieces.tokens, size.width, steps=spelling_steps, seed=seed, device=place, progress=progress
    )
    if out is not None:
        start = masked.new_model(pieces, size, seed, spelled)
        folders["embeddings"].write(masked.model_files(start, pieces))
    probed = probe_split(
        Embeddings("The vocabulary", pieces.tokens, spelled.numpy()),
        steps=spelling_steps or lstm_recipe.usual_steps(min(len(spelled), TRAIN_SIZE), EPOCHS),
        seed=seed,
        device=settings.device,
        progress=progress,
    )

    training, validation = {}, {}
    for name, vectors in {"pretrained": spelled, "control": None}.items():
        model = masked.new_model(pieces, size, seed, vectors).to(place)
        training[name], validation[name] = masked.train_model(
            model, sequences, pieces, size, seed=seed, stage=f"{name} model", progress=progress
        )
        if out is not None:
            folders[name].write(masked.model_files(model, pieces))
    result = Pretraining(
        spelling={metric: probed[metric] for metric in METRICS},
        size=size,
        parameters=model.num_parameters(),
        text_tokens=sequences.train.size,
        tokens_seen=size.steps * min(size.batch, len(sequences.train)) * size.length,
        seed=seed,
        training=pd.DataFrame({"step": range(1, size.steps + 1), **training}),
        validation=pd.DataFrame(validation).rename_axis("step").reset_index(),
        notes=tuple(notes),
    )
    if out is not None:
        write_page(describe(result), out, "pretraining")
    return result


def _earlier_model(folder: Path) -> tuple[str, ...]:
    return _MODEL_FILES if "validation_loss.csv" in page_files(folder.parent) else ()


def _passages(sources: list, encoding: str | None, notes: list[str]) -> list[str]:
    """The text in short passages, with a single space for each run of white space."""
    passages = []
    for source in sources:
        files = sorted(Path(source).rglob("*.txt")) if Path(source).is_dir() else [source]
        if not files:
            raise OrthonetError(
                f"The folder {source} has no .txt files.", say("Give {text} some text.")
            )
        for file in files:
            text = decode(read_bytes(file), label(file), encoding, notes)
            passages += _PASSAGE.findall(re.sub(r"\s+", " ", f" {text}").rstrip())
    if not passages:
        raise OrthonetError("The text is empty.", say("Give {text} a file of running text."))
    return passages
