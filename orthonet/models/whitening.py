"""Giving every direction of the embeddings the same variance, which speeds up learning."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

# Directions with less than this share of the mean variance are not blown up to full size.
FLOOR = 1e-3


class Whitening(nn.Module):
    """Centres and whitens vectors (ZCA), then scales each to a mean square of 1."""

    mean: Tensor
    matrix: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("matrix", torch.eye(width))

    def fit(self, vectors: Tensor) -> "Whitening":
        mean = vectors.mean(0)
        blocks = ((block - mean).double() for block in vectors.split(4096))
        scatter = sum((block.T @ block for block in blocks), start=torch.zeros(()))
        variances, directions = torch.linalg.eigh(scatter / len(vectors))
        if variances.mean() > 0:
            # Few vectors make the least variances look smaller than they are.
            floor = FLOOR + (len(mean) / len(vectors)) ** 2
            scales = (variances + floor * variances.mean()).rsqrt()
            self.matrix.copy_(directions * scales @ directions.T)
        self.mean.copy_(mean)
        return self

    def forward(self, vectors: Tensor) -> Tensor:
        unit_length = F.normalize((vectors - self.mean) @ self.matrix, dim=-1)
        return unit_length.mul_(math.sqrt(len(self.mean)))
