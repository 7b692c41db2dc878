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
from orthonet.core.folders import Folder, together
from orthonet.embeddings.tokenizer import Vocabulary, read_tokenizer, train_tokenizer
from orthonet.embeddings.vectors import Embeddings
from orthonet.report.page import reserve_page, write_page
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
    model that holds them), and the trained ``pretrained`` and ``control``. This needs the extra
    ``bee``.

    Returns
    -------
    Pretraining
        How well the embeddings spell, and both language models' losses.

    Notes
    -----
    The text is cut end to end into sequences. The few tokens that fill no sequence are not used.

    References
    ----------
    Itzhak, I., & Levy, O. (2022). Models in a spelling bee: Language models implicitly learn the
    character composition of tokens. In Proceedings of NAACL-HLT 2022 (pp. 5061–5068).

    Examples
    --------
    >>> import orthonet, pathlib
    >>> _ = pathlib.Path("text.txt").write_text(" ".join(orthonet.load_corpus().words[:900]))
    >>> small = {"vocabulary": 300, "width": 32, "length": 8, "steps": 5, "spelling_steps": 5}
    >>> list(orthonet.pretrain_embeddings("text.txt", **small).validation)
    ['step', 'pretrained', 'control']
    """
    for package in ("sacrebleu", "tokenizers", "transformers"):
        import_extra(package, "bee")
    find_device(settings.device)
    notes: list[str] = []
    folders = {} if settings.out is None else _reserve(Path(settings.out), notes)
    passages = _passages(listed(settings.text), settings.encoding, notes)
    vocabulary = _vocabulary(settings, passages, notes)
    with together():
        result = _study(settings, vocabulary, passages, folders, notes)
        if settings.out is not None:
            write_page(describe(result), settings.out, "pretraining")
    return result


def _reserve(out: Path, notes: list[str]) -> dict[str, Folder]:
    """The folder of each model, once it is known that they and the report can be written."""
    reserve_page(out, "pretraining", _LOSSES, (*_LOSSES, "first_steps"))
    folders = {name: Folder(out / name, "model") for name in ("embeddings", *MODELS)}
    for folder in folders.values():
        folder.reserve(_MODEL_FILES)
    if any((folder.path / "model.safetensors").exists() for folder in folders.values()):
        notes.append(f"Replaced the models that were in {out}.")
    return folders


def _vocabulary(settings: PretrainSettings, passages: list[str], notes: list[str]) -> Vocabulary:
    if settings.tokenizer:
        return Vocabulary(read_tokenizer(settings.tokenizer))
    asked = settings.vocabulary or VOCABULARY
    vocabulary = Vocabulary(train_tokenizer(passages, asked))
    if vocabulary.size < asked:
        notes.append(
            f"The text yields a vocabulary of only {vocabulary.size:,} tokens, not {asked:,}."
        )
    return vocabulary


def _study(
    settings: PretrainSettings,
    vocabulary: Vocabulary,
    passages: list[str],
    folders: dict[str, Folder],
    notes: list[str],
) -> Pretraining:
    seed, progress = settings.seed, settings.progress
    device = find_device(settings.device)
    size = Size(**settings.part(Size) | {"vocabulary": vocabulary.size})
    sequences = masked.cut_sequences(vocabulary.encode(passages), size.length, seed)
    size.check_limits(vocabulary.size, len(sequences.train))

    spelled = learn_spellings(
        vocabulary.tokens,
        size.width,
        steps=settings.spelling_steps,
        seed=seed,
        device=device,
        progress=progress,
    )
    if folders:
        untrained = masked.new_model(vocabulary, size, seed, spelled)
        folders["embeddings"].write(masked.model_files(untrained, vocabulary))
    usual_steps = lstm_recipe.usual_steps(min(len(spelled), TRAIN_SIZE), EPOCHS)
    probed = probe_split(
        Embeddings("The vocabulary", vocabulary.tokens, spelled.numpy()),
        steps=settings.spelling_steps or usual_steps,
        seed=seed,
        device=settings.device,
        progress=progress,
    )

    training, validation = {}, {}
    for name, vectors in {"pretrained": spelled, "control": None}.items():
        model = masked.new_model(vocabulary, size, seed, vectors).to(device)
        training[name], validation[name] = masked.train_model(
            model, sequences, vocabulary, size, seed=seed, stage=f"{name} model", progress=progress
        )
        if folders:
            folders[name].write(masked.model_files(model, vocabulary))
    return Pretraining(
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
