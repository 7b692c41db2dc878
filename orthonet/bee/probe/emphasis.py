"""Stretching the directions of the vectors that tell most about spelling.

Most of an embedding is meaning, from which a probe can only learn its training tokens by heart.
Once those directions are shrunk, dropout drowns them and spares the rest.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

# The commonest letters, pairs and lengths that are used as predictors, and their ridge penalty.
FEATURES = 600
RIDGE = 10
# A direction that tells nothing of spelling is shrunk, but not to nothing.
FLOOR, POWER = 0.02, 0.4


def emphasis(vectors: Tensor, tokens: Sequence[str], marker: str) -> Tensor:
    """A matrix that scales each direction of whitened ``vectors`` by a power of the share of its
    variance that the tokens' letters, letter pairs and lengths explain.
    """
    present = [_features(token.removeprefix(marker)) for token in tokens]
    counts = Counter(feature for features in present for feature in features)
    common = counts.most_common(min(FEATURES, len(tokens) // 10))
    column = {feature: number for number, (feature, _) in enumerate(common)}
    cells = [
        (row, column[feature])
        for row, features in enumerate(present)
        for feature in features
        if feature in column
    ]
    design = sparse.csr_array(
        (np.ones(len(cells), np.float32), tuple(np.transpose(cells))), (len(tokens), len(column))
    )
    gram = torch.from_numpy((design.T @ design).toarray()).double() + RIDGE * torch.eye(len(column))
    sums = torch.from_numpy(design.T @ vectors.numpy()).double()
    shares, directions = torch.linalg.eigh(sums.T @ torch.linalg.solve(gram, sums) / len(tokens))
    scales = (shares.clamp(min=0) + FLOOR) ** POWER
    return (directions * (scales / scales.square().mean().sqrt()) @ directions.T).float()


def _features(token: str) -> list[str | int]:
    # The order is fixed, unlike a set's, so that ties among the counts fall the same way each time.
    text = f"\n{token.lower()}\n"
    grams = (text[start : start + n] for n in (1, 2) for start in range(len(text) - n + 1))
    return [len(token), *dict.fromkeys(grams)]
