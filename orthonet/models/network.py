"""The one protocol through which every kind of model is scored."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from orthonet.core import OrthonetError, say


@dataclass(frozen=True)
class Reading:
    """How a network reproduces a batch of strings.

    ``log_activation`` is float64, with a row for each string and a column for each of its letters
    and its end. It holds the natural logarithm of the product of the target activations at that
    step, and 0 past the end.
    """

    output: list[str]
    correct: np.ndarray
    log_activation: np.ndarray


class Network(nn.Module, ABC):
    """A model that spells strings back.

    ``type(network)(corpus, **network.settings)`` builds an untrained twin, so ``settings`` (plain
    JSON) and ``state_dict()`` are all that a model file has to keep. Strings arrive normalised,
    within the alphabet, and a few hundred at a time, with the network in evaluation mode.
    """

    settings: dict[str, Any]

    @abstractmethod
    def read(self, items: Sequence[str]) -> Reading:
        """Try to reproduce each string."""

    def vectors(self, items: Sequence[str]) -> np.ndarray:
        """The fixed-width code of each string, a row each."""
        raise OrthonetError(
            "This kind of model has no fixed-width code for a string.",
            say("Use a sequence encoder, which train makes with {encoder:srn}."),
        )

    def covariates(self, items: Sequence[str]) -> dict[str, np.ndarray]:
        """Measures peculiar to this kind of model, which an analysis should control for."""
        return {}

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


def target_log_activation(net_input: Tensor, target: Tensor) -> Tensor:
    """The log softmax of the target unit over the last axis, in float64 on the CPU.

    It is -log(1 + others / target), since ``log_softmax`` rounds a confident answer to exactly 0.
    """
    net_input, index = net_input.detach().cpu().double(), target.cpu().unsqueeze(-1)
    others = net_input.scatter(-1, index, -torch.inf).logsumexp(-1)
    return F.logsigmoid(net_input.gather(-1, index).squeeze(-1) - others)
