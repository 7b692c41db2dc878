"""Small made-up embeddings, as objects, as text and as a Hugging Face folder."""

import numpy as np
import pytest
from safetensors.numpy import save_file

from orthonet.embeddings.tokenizer import train_tokenizer
from orthonet.embeddings.vectors import Embeddings

LETTERS = "abcdefAB"


@pytest.fixture(scope="session")
def spelling():
    """600 tokens, whose vectors are a noisy rotation of each position's letter."""
    rng = np.random.default_rng(0)
    drawn = ("".join(rng.choice(list(LETTERS), rng.integers(3, 5))) for _ in range(2000))
    tokens = tuple(dict.fromkeys(drawn))[:600]
    code = np.zeros((len(tokens), 4, len(LETTERS)))
    for row, token in enumerate(tokens):
        code[row, range(len(token)), [LETTERS.index(letter) for letter in token]] = 1
    rotation = np.linalg.qr(rng.normal(size=(32, 32)))[0]
    vectors = code.reshape(-1, 32) @ rotation + rng.normal(0, 0.01, (len(tokens), 32))
    return Embeddings("made-up", tokens, vectors.astype(np.float32))


@pytest.fixture(scope="session")
def vector_file(spelling, tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    rows = zip(spelling.tokens, spelling.vectors, strict=True)
    lines = [" ".join([token, *map(str, vector)]) for token, vector in rows]
    path.write_text("\n".join(["600 32", *lines]), encoding="utf-8")
    return path


@pytest.fixture
def model_folder(small_corpus, tmp_path):
    """A byte-level BPE of 400 tokens, five of them special, with random vectors."""
    folder = tmp_path / "language-model"
    folder.mkdir()
    words = small_corpus.read_text("utf-8").split()
    train_tokenizer([f" {word}" for word in words], 400).save(str(folder / "tokenizer.json"))
    matrix = np.random.default_rng(0).standard_normal((400, 24), np.float32)
    save_file({"roberta.embeddings.word_embeddings.weight": matrix}, folder / "model.safetensors")
    return folder
