"""The vocabulary and the embedding matrix of a pretrained language model."""

import json
import re
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from orthonet.core import OrthonetError
from orthonet.embeddings.hub import find_file
from orthonet.embeddings.vectors import BYTE_LEVEL_SPACE, Embeddings

_MATRIX = re.compile(r"(.*\.)?(word_embeddings|wte|embed_tokens|shared)\.weight")
# Rows that were reserved and never trained, in fairseq's and BERT's vocabularies.
_PLACEHOLDER = re.compile(r"madeupword\d{4}|\[unused_?\d+\]", re.IGNORECASE)
# For vocabularies that come without a tokenizer.json to name their special tokens.
_SPECIAL = frozenset(
    {"<s>", "</s>", "<pad>", "<unk>", "<mask>", "[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}
)


@dataclass(frozen=True)
class Pretrained:
    """Every row of the matrix, special tokens included."""

    name: str
    ids: dict[str, int]
    special: frozenset[str]
    marker: str
    matrix: np.ndarray

    def embeddings(self) -> Embeddings:
        """The tokens that have a spelling."""
        ordered = sorted(self.ids, key=self.ids.__getitem__)
        tokens = tuple(token for token in ordered if has_spelling(token, self.special))
        left_out = len(self.ids) - len(tokens)
        notes = (f"Left out {left_out:,} special or unused tokens.",) if left_out else ()
        vectors = self.matrix[[self.ids[token] for token in tokens]]
        return Embeddings(self.name, tokens, vectors, self.marker, notes)


def has_spelling(token: str, special: Container[str]) -> bool:
    return bool(token) and token not in special and not _PLACEHOLDER.fullmatch(token)


def read_pretrained(source: str) -> Pretrained:
    """Read a Hugging Face name or a folder. Only JSON, text and safetensors are ever opened."""
    try:
        ids, special, marker = _vocabulary(source)
        count = max(ids.values()) + 1
        matrix = _matrix(source)
    except OrthonetError:
        raise
    except (SafetensorError, OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise OrthonetError(
            f"A file of {source} is damaged, or is not in Hugging Face's format ({error!r}). "
            "Copy or download the model again."
        ) from error
    spare = len(matrix) - count
    # Some models round their matrix up with unused rows, for speed.
    padded = len(matrix) % 8 == 0 and 0 < spare < len(matrix) / 100
    if len(set(ids.values())) != count or (spare and not padded):
        raise OrthonetError(
            f"The vocabulary of {source} does not match its matrix: {len(ids):,} tokens with ids "
            f"up to {count - 1:,}, and {len(matrix):,} vectors. Use the tokenizer that the model "
            "was trained with."
        )
    return Pretrained(source, ids, special, marker, matrix[:count])


def _vocabulary(source: str) -> tuple[dict[str, int], frozenset[str], str]:
    if path := find_file(source, "tokenizer.json"):
        tokenizer = _json(path)
        model, added = tokenizer["model"], tokenizer.get("added_tokens") or []
        ids = model["vocab"]
        if isinstance(ids, list):
            ids = {piece: number for number, (piece, _) in enumerate(ids)}
        ids |= {token["content"]: token["id"] for token in added}
        special = frozenset(token["content"] for token in added if token.get("special"))
        return ids, special, model.get("continuing_subword_prefix") or _space_marker(ids)
    if path := find_file(source, "vocab.json"):
        ids = _json(path)
        return ids, _SPECIAL | {"<|endoftext|>"}, _space_marker(ids)
    if path := find_file(source, "vocab.txt"):
        lines = path.read_text("utf-8-sig").rstrip("\n").split("\n")
        return {token: number for number, token in enumerate(lines)}, _SPECIAL, "##"
    raise OrthonetError(
        f"{source} has no tokenizer.json, vocab.json or vocab.txt. Check the name, or save the "
        "tokenizer there with tokenizer.save_pretrained()."
    )


def _space_marker(ids: dict[str, int]) -> str:
    counts = {
        mark: sum(token.startswith(mark) for token in ids) for mark in (BYTE_LEVEL_SPACE, "▁")
    }
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ""


def _matrix(source: str) -> np.ndarray:
    path = find_file(source, "model.safetensors")
    if path is None and (index := find_file(source, "model.safetensors.index.json")):
        shards = _json(index)["weight_map"]
        path = find_file(source, shards[_matrix_name(source, list(shards))])
    if path is None:
        raise OrthonetError(
            f"{source} has no model.safetensors. Weights in pytorch_model.bin are a pickle, which "
            "can run code, so they are not opened. If you trust them, load the model with "
            "transformers, save it to a folder with save_pretrained(), and give that folder."
        )
    with safe_open(path, "pt") as file:
        return file.get_tensor(_matrix_name(source, file.keys())).float().numpy().copy()


def _matrix_name(source: str, names: list[str]) -> str:
    matches = sorted(filter(_MATRIX.fullmatch, names))
    if not matches:
        raise OrthonetError(
            f"The weights of {source} have no embedding matrix with a name that ends in "
            "word_embeddings.weight, wte.weight or embed_tokens.weight. Give a model of the "
            "RoBERTa, GPT-2 or BERT families, or export its vectors as word2vec text."
        )
    return matches[0]


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())
