"""A masked language model with RoBERTa's architecture, and its training."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from orthonet.bee.pretrain.settings import HEAD_WIDTH, Size
from orthonet.core import OrthonetError, Progress, import_extra, say, silent
from orthonet.embeddings.tokenizer import Vocabulary
from orthonet.training.device import seeded
from orthonet.training.loop import GradientLearner, batch_rows, learn, warm_then_decay

MASKED = 0.15
CHECKS = 30
FEWEST_SEQUENCES = 40
VALIDATION_TOKENS = 32_000


@dataclass(frozen=True)
class Sequences:
    """Token ids, a sequence a row."""

    train: np.ndarray
    validation: np.ndarray


def cut_sequences(ids: np.ndarray, length: int, seed: int) -> Sequences:
    """Cut the text end to end, and hold out up to a twentieth of the pieces."""
    count = len(ids) // length
    if count < FEWEST_SEQUENCES:
        raise OrthonetError(
            f"The text is too short: {len(ids):,} tokens, where sequences of {length:,} need at "
            f"least {FEWEST_SEQUENCES * length:,}.",
            say("Give more text, or a smaller {length}."),
        )
    rows = np.random.default_rng(seed).permutation(ids[: count * length].reshape(count, length))
    held_out = min(count // 20, max(1, VALIDATION_TOKENS // length))
    return Sequences(rows[held_out:], rows[:held_out])


def mask(
    sequences: np.ndarray, vocabulary: Vocabulary, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The inputs, and where to predict. As in BERT, 80% of those are masked and 10% replaced."""
    per_sequence = max(1, round(MASKED * sequences.shape[1]))
    chosen = rng.random(sequences.shape).argsort(1) < per_sequence
    fate = np.where(chosen, rng.random(sequences.shape), 1)
    inputs = np.where(fate < 0.9, rng.choice(vocabulary.rows, sequences.shape), sequences)
    return np.where(fate < 0.8, vocabulary.mask, inputs), chosen


def new_model(vocabulary: Vocabulary, size: Size, seed: int, spelled: Tensor | None) -> Any:
    """A ``RobertaForMaskedLM``. Those of one seed differ only in ``spelled`` embeddings."""
    transformers = import_extra("transformers", "bee")
    config = transformers.RobertaConfig(
        vocab_size=vocabulary.size,
        hidden_size=size.width,
        intermediate_size=4 * size.width,
        num_hidden_layers=size.layers,
        num_attention_heads=size.width // HEAD_WIDTH,
        # RoBERTa numbers its positions from just after the padding token's id.
        max_position_embeddings=size.length + vocabulary.pad + 1,
        pad_token_id=vocabulary.pad,
        type_vocab_size=1,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    with seeded(seed, torch.device("cpu")):
        model = transformers.RobertaForMaskedLM(config)
    if spelled is not None:
        # They take the scale of the random ones, which would otherwise be a second difference.
        weight = model.get_input_embeddings().weight.detach()
        weight[vocabulary.rows] = spelled * config.initializer_range
    return model.eval()


def train_model(
    model: Any,
    sequences: Sequences,
    vocabulary: Vocabulary,
    size: Size,
    *,
    seed: int,
    stage: str,
    progress: Progress = silent,
) -> tuple[list[float], dict[int, float]]:
    """The training loss of every step, and the validation loss at some. The seed fixes both the
    order of the batches and their masks.
    """

    def loss_on(batch: np.ndarray, *key: int) -> Tensor:
        arrays = (*mask(batch, vocabulary, np.random.default_rng([seed, *key])), batch)
        inputs, chosen, targets = (torch.from_numpy(array).to(model.device) for array in arrays)
        hidden = model.roberta(inputs.long()).last_hidden_state
        # The output layer is the dearest part, so it runs only where there is a target.
        return F.cross_entropy(model.lm_head(hidden[chosen]), targets[chosen].long())

    def loss(index: int) -> Tensor:
        rows = batch_rows(len(sequences.train), size.batch, seed, index)
        return loss_on(sequences.train[rows], 1, index)

    @torch.no_grad()
    def validate() -> float:
        held_out = sequences.validation
        batches = np.split(held_out, range(size.batch, len(held_out), size.batch))
        losses = [
            len(rows) * loss_on(rows, 2, number).item() for number, rows in enumerate(batches)
        ]
        return sum(losses) / len(held_out)

    # The rate is 1e-3 at RoBERTa-Large's width, as in 24hBERT, and higher for narrower models.
    rate = 1e-3 * (1024 / size.width) ** 0.33
    optimiser = torch.optim.AdamW(
        model.parameters(), rate, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.01, fused=True
    )
    schedule = warm_then_decay(size.steps, max(1, round(0.06 * size.steps)))
    learner = GradientLearner(
        model, optimiser, loss, steps=size.steps, schedule=schedule, seed=seed
    )
    checks = np.linspace(0, size.steps, CHECKS + 1).round()
    training, validation = [], {0: validate()}
    for step, value in learn(learner, stage=stage, progress=progress):
        training.append(value)
        if step in checks:
            validation[step] = validate()
    return training, validation


def model_files(model: Any, vocabulary: Vocabulary) -> dict[str, bytes]:
    """What ``AutoModelForMaskedLM`` and ``AutoTokenizer`` load."""
    transformers = import_extra("transformers", "bee")
    token = vocabulary.tokenizer.id_to_token
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=vocabulary.tokenizer,
        mask_token=token(vocabulary.mask),
        pad_token=token(vocabulary.pad),
        model_max_length=model.config.max_position_embeddings - vocabulary.pad - 1,
    )
    with tempfile.TemporaryDirectory() as scratch:
        model.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
        return {path.name: path.read_bytes() for path in Path(scratch).iterdir()}
