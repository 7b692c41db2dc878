"""What pretraining found."""

from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

from orthonet.bee.pretrain.settings import Size

MODELS = ["pretrained", "control"]


@dataclass(frozen=True)
class Pretraining:
    """What ``pretrain_embeddings`` returns.

    Attributes
    ----------
    spelling : dict
        The fresh probe's ``em``, ``chrf`` and ``levenshtein``, each from 0 to 100.
    size : Size
        The language models' vocabulary, width, layers, sequence length, batch and steps.
    parameters : int
        The number of weights in each model.
    text_tokens : int
        The tokens of text that were trained on, counted once.
    tokens_seen : int
        The tokens in all of a model's batches.
    seed : int
        The seed of both models.
    training, validation : pandas.DataFrame
        The loss of the ``pretrained`` and the ``control`` model, by ``step``, in nats a token.
    notes : tuple of str
        What the user should know about the run.
    """

    spelling: dict[str, float]
    size: Size
    parameters: int
    text_tokens: int
    tokens_seen: int
    seed: int
    training: pd.DataFrame = field(repr=False)
    validation: pd.DataFrame = field(repr=False)
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The metrics, the last validation losses and the sizes."""
        counts = ("parameters", "text_tokens", "tokens_seen", "seed")
        return (
            self.spelling
            | {"validation_loss": self.validation[MODELS].iloc[-1].to_dict()}
            | asdict(self.size)
            | {name: getattr(self, name) for name in counts}
        )
