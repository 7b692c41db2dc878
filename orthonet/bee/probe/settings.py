"""The choices and sizes of the protocol. Light enough for ``--help`` to import."""

from dataclasses import dataclass

FILTERS = ("none", "similarity", "lemma")
PROBES = ("lstm", "transformer")
SCHEDULES = {"paper": (1000, 1), "authors": (10_000, 16)}
"""The transformer's updates, and the batches in each."""

SPLITS = 10
TEST_SIZE = 1000
TRAIN_SIZE = 32_000
FEWEST_TOKENS = 50
"""A probe that had fewer to learn from would say nothing about the embeddings."""
MAX_TOKENS = 500_000
"""How many tokens of a vocabulary are used unless another number is asked for."""


@dataclass(frozen=True)
class Size:
    """How large the masked language models are, and how long they train."""

    vocabulary: int = 8000
    width: int = 128
    layers: int = 2
    length: int = 32
    batch: int = 32
    steps: int = 3000
