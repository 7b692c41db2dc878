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
_TEXTS_AT_ONCE = 1000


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
    tokenizers = import_extra("tokenizers", "bee")
    path = tokenizer_file(source)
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
        added = tokenizer.get_added_tokens_decoder().values()
        special = {token.content for token in added if token.special}
        ordered = sorted(ids, key=ids.get)
        self.tokens = tuple(token for token in ordered if has_spelling(token, special))
        self.rows = np.array([ids[token] for token in self.tokens])
        self.size = max(ids.values()) + 1

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """The ids of all the texts, end to end."""
        # An encoding takes far more memory than its ids, so only a block's are held at once.
        blocks = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            block = texts[start : start + _TEXTS_AT_ONCE]
            encodings = self.tokenizer.encode_batch(block, add_special_tokens=False)
            ids = [number for encoding in encodings for number in encoding.ids]
            blocks.append(np.array(ids, np.int32))
        return np.concatenate(blocks)

    def _special(self, *names: str) -> int:
        """The id of whichever name the tokenizer has. GPT-2's has neither, and gains the first."""
        for name in names:
            if self.tokenizer.token_to_id(name) is not None:
                return self.tokenizer.token_to_id(name)
        self.tokenizer.add_special_tokens([names[0]])
        return self.tokenizer.token_to_id(names[0])
