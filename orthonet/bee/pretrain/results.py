"""What pretraining found."""

from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

from orthonet.bee.pretrain.settings import Size

MODELS = ["pretrained", "control"]


@dataclass(frozen=True)
class Pretraining:
    """``spelling`` holds the fresh probe's metrics. The frames hold both models' loss by step."""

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
        counts = ("parameters", "text_tokens", "tokens_seen", "seed")
        return (
            self.spelling
            | {"validation_loss": self.validation[MODELS].iloc[-1].to_dict()}
            | asdict(self.size)
            | {name: getattr(self, name) for name in counts}
        )
