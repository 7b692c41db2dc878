"""A vocabulary with a vector for each token."""

import hashlib
import json
import unicodedata
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from orthonet.core import OrthonetError

BYTE_LEVEL_SPACE = "Ġ"

# Byte-level BPE writes printable Latin-1 bytes as themselves, and numbers the rest from U+0100.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTES = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(256 + number): byte for number, byte in enumerate(sorted({*range(256)} - {*_PRINTABLE}))
}


@dataclass(frozen=True)
class Embeddings:
    """Distinct tokens in the vocabulary's order, which stands for their frequency rank.

    ``marker`` is the prefix that tells whether a token opens a word: ``Ġ`` in byte-level BPE and
    ``##`` in WordPiece. It is part of the spelling.
    """

    name: str
    tokens: tuple[str, ...] = field(repr=False)
    vectors: np.ndarray = field(repr=False)
    marker: str = ""
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.tokens) != len(self.vectors):
            raise OrthonetError(
                f"The vocabulary of {self.name} does not match its matrix: {len(self.tokens):,} "
                f"tokens and {len(self.vectors):,} vectors. Give one vector for each token."
            )
        broken = np.flatnonzero(~np.isfinite(self.vectors).all(1))
        if broken.size:
            raise OrthonetError(
                f"{self.name} has non-finite values (NaN or infinity) in {broken.size:,} of its "
                f"vectors, first in that of {self.tokens[broken[0]]!r}. Export the vectors again, "
                "or remove those tokens."
            )

    @cached_property
    def sha256(self) -> str:
        digest = hashlib.sha256(json.dumps([self.tokens, self.marker]).encode())
        digest.update(np.ascontiguousarray(self.vectors, "<f4").data)
        return digest.hexdigest()

    def text(self, token: str) -> str:
        """A token as a reader would see it, without its marker."""
        body = token.removeprefix(self.marker)
        if self.marker == BYTE_LEVEL_SPACE and all(symbol in _BYTES for symbol in body):
            return bytes(_BYTES[symbol] for symbol in body).decode(errors="replace")
        return body

    def in_script(self, script: str) -> "Embeddings":
        """The tokens written wholly in the letters of a script, such as ``"arabic"``."""
        texts = map(self.text, self.tokens)
        rows = [row for row, text in enumerate(texts) if _is_in(text, script.upper())]
        if not rows:
            raise OrthonetError(
                f"No token of {self.name} is written in a script called {script!r}. "
                "Use its Unicode name, such as latin, arabic, cyrillic or greek."
            )
        return self._only(rows, f"tokens in {script.title()} script")

    def first(self, count: int) -> "Embeddings":
        if count >= len(self.tokens):
            return self
        return self._only(list(range(count)), "tokens that come first")

    def _only(self, rows: list[int], what: str) -> "Embeddings":
        return replace(
            self,
            tokens=tuple(self.tokens[row] for row in rows),
            vectors=self.vectors[rows],
            notes=(*self.notes, f"Using the {len(rows):,} {what}, of {len(self.tokens):,}."),
        )


def _is_in(text: str, script: str) -> bool:
    return bool(text) and all(
        unicodedata.category(sign)[0] in "LM" and unicodedata.name(sign, "").split(" ")[0] == script
        for sign in text
    )
