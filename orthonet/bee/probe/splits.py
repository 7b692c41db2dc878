"""Test and training tokens, and the filters that keep the two apart."""

from dataclasses import dataclass

import numpy as np
import simplemma
import torch
from torch.nn import functional as F

from orthonet.bee.probe.settings import FEWEST_TOKENS, TEST_SIZE, TRAIN_SIZE
from orthonet.core import OrthonetError, say
from orthonet.embeddings.vectors import Embeddings

NEIGHBOURS = 20


@dataclass(frozen=True)
class Split:
    """Rows of the embeddings. ``train`` is shuffled, so any start of it is a random sample."""

    test: np.ndarray
    train: np.ndarray


def draw_split(
    embeddings: Embeddings,
    *,
    filter: str,
    seed: int,
    split: int,
    train_size: int = TRAIN_SIZE,
    test_size: int = TEST_SIZE,
    language: str = "en",
) -> Split:
    """Draw the test tokens, filter the rest, and sample the training tokens from what is left.

    The test tokens depend only on the vocabulary's size, ``seed`` and ``split``, so filters and
    training sizes are compared on the same ones. They are at most a third of the vocabulary.
    """
    count = len(embeddings.tokens)
    order = np.random.default_rng([seed, split]).permutation(count)
    test, rest = np.split(order, [min(test_size, count // 3)])
    if len(rest) < FEWEST_TOKENS:
        raise OrthonetError(
            f"{embeddings.name} has too few tokens to probe: {count:,}. At least {FEWEST_TOKENS} "
            "must be left for training beside the test tokens. Give a larger vocabulary."
        )
    if filter != "none":
        rest = rest[~np.isin(rest, nearest(embeddings.vectors, test))]
    if filter == "lemma":
        lemmas = lemmatise(embeddings, language)
        tested = {lemmas[row] for row in test}
        rest = rest[np.array([lemmas[row] not in tested for row in rest], bool)]
    if len(rest) < FEWEST_TOKENS:
        raise OrthonetError(
            f"The {filter} filter leaves too few tokens to train on: {len(rest)} of {count:,}. "
            f"Each of the {len(test):,} test tokens takes its {NEIGHBOURS} nearest neighbours "
            "with it.",
            say("Use a smaller {test_size}, {filter:none}, or a larger vocabulary."),
        )
    return Split(test, rest[:train_size])


def nearest(vectors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each of ``rows``, the other rows with the greatest cosine similarity."""
    matrix = torch.from_numpy(vectors)
    lengths = matrix.norm(dim=1).clamp(min=1e-30)
    found = []
    for block in torch.from_numpy(rows).split(max(1, 2**24 // len(matrix))):
        cosines = (F.normalize(matrix[block], eps=1e-30) @ matrix.T).div_(lengths)
        cosines[torch.arange(len(block)), block] = -torch.inf
        found.append(cosines.topk(NEIGHBOURS).indices)
    return torch.cat(found).numpy()


def lemmatise(embeddings: Embeddings, language: str) -> list[str]:
    """Each token's lemma, whatever its marker and its capitals."""
    texts = [embeddings.text(token).strip().lower() for token in embeddings.tokens]
    try:
        return [simplemma.lemmatize(text, language).lower() if text else "" for text in texts]
    except ValueError as error:
        raise OrthonetError(
            f"The lemma filter has no dictionary for the language {language!r}.",
            say(
                "Give {language} a code that simplemma knows, such as en, ar or de, "
                "or use {filter:similarity}."
            ),
        ) from error
