"""Cutting text into subword tokens, by a pretrained model's rules or by new ones."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from orthonet.core import OrthonetError, import_extra
from orthonet.embeddings.hub import find_file
from orthonet.embeddings.pretrained import has_spelling

SPECIAL = ("<s>", "<pad>", "</s>", "<unk>", "<mask>")
"""RoBERTa's special tokens, which open a new vocabulary in this order."""


def tokenizer_file(source: str) -> Path:
    path = None if Path(source).is_file() else find_file(source, "tokenizer.json")
    if path is None:
        raise OrthonetError(
            f"{source} has no tokenizer.json, so it cannot cut new strings into tokens. Give a "
            "Hugging Face model such as FacebookAI/roberta-base, or a folder where you have "
            "saved one with its tokenizer."
        )
    return path


def read_tokenizer(source: str) -> Any:
    """The ``tokenizers.Tokenizer`` of a Hugging Face name or a folder."""
    tokenizers, path = import_extra("tokenizers", "bee"), tokenizer_file(source)
    try:
        tokenizer = tokenizers.Tokenizer.from_file(str(path))
    except Exception as error:
        # The library raises plain Exception.
        raise OrthonetError(
            f"The tokenizer.json of {source} is damaged ({error}). Copy or download it again."
        ) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def train_tokenizer(texts: Iterable[str], size: int) -> Any:
    """A byte-level BPE like RoBERTa's, of at most ``size`` tokens."""
    tokenizers = import_extra("tokenizers", "bee")
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts, size, special_tokens=list(SPECIAL), show_progress=False)
    return tokenizers.Tokenizer.from_str(tokenizer.to_str())


class Vocabulary:
    """A tokenizer as a masked language model sees it.

    ``tokens`` are those that have a spelling, and ``rows`` are their ids.
    """

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        # A "<mask>" in the text is just text.
        tokenizer.encode_special_tokens = True
        self.mask, self.pad = self._special("<mask>", "[MASK]"), self._special("<pad>", "[PAD]")
        ids = tokenizer.get_vocab()
        special = {t.content for t in tokenizer.get_added_tokens_decoder().values() if t.special}
        self.tokens = tuple(t for t in sorted(ids, key=ids.get) if has_spelling(t, special))
        self.rows = np.array([ids[token] for token in self.tokens])
        self.size = max(ids.values()) + 1

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """The ids of all the texts, end to end."""
        # An encoding takes far more memory than its ids, so only a block's are held at once.
        blocks = [
            np.array([number for encoding in encodings for number in encoding.ids], np.int32)
            for start in range(0, len(texts), 1000)
            for encodings in [
                self.tokenizer.encode_batch(texts[start : start + 1000], False, False)
            ]
        ]
        return np.concatenate(blocks)

    def _special(self, *names: str) -> int:
        """The id of whichever name the tokenizer has. GPT-2's has neither, and gains the first."""
        name = next((n for n in names if self.tokenizer.token_to_id(n) is not None), names[0])
        if self.tokenizer.token_to_id(name) is None:
            self.tokenizer.add_special_tokens([name])
        return self.tokenizer.token_to_id(name)
