"""The one training loop, and a learner for networks that autograd can train."""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn

from orthonet.core import OrthonetError, Progress, silent
from orthonet.models.storage import prefixed, under
from orthonet.training.device import keep_freed_memory, seeded

# tanh keeps a ruined network's loss finite. Guessing among a million symbols would cost only 14.
DIVERGED = 100


class Learner(Protocol):
    """A network with its optimiser and its data.

    A step depends only on its index and on ``state()``, which is what makes resuming exact.
    A learner may change ``steps`` as it goes, to stop on a criterion.
    """

    steps: int

    def step(self, index: int) -> float:
        """Learn from one batch, and return its mean loss."""

    def state(self) -> dict[str, Tensor]:
        """The weights and all else that the next step depends on."""

    def restore(self, state: dict[str, Tensor]) -> None:
        """Take up a ``state()``."""


def learn(
    learner: Learner, *, start: int = 0, stage: str = "training", progress: Progress = silent
) -> Iterator[tuple[int, float]]:
    """Run the learner, yielding the number of steps done and the loss after each."""
    keep_freed_memory()
    done = start
    while done < learner.steps:
        loss = learner.step(done)
        done += 1
        if not loss < DIVERGED:
            raise OrthonetError(f"The loss diverged at step {done}. Use lower learning rates.")
        progress(stage, done, learner.steps)
        yield done, loss


def batch_rows(count: int, size: int, seed: int, index: int) -> np.ndarray:
    """The rows of batch ``index`` when each pass over ``count`` rows has its own shuffle."""
    size = min(size, count)
    epoch, batch = divmod(index, count // size)
    order = np.random.default_rng([seed, epoch]).permutation(count)
    return order[batch * size : (batch + 1) * size]


def warm_then_decay(steps: int, warm_up: int) -> Callable[[int], float]:
    """A schedule that rises linearly to 1 and falls linearly to 0 at ``steps``."""
    return lambda index: min((index + 1) / warm_up, (steps - index) / max(1, steps - warm_up), 1)


class GradientLearner:
    """Minimises ``loss(index)``, with each rate scaled by ``schedule(index)``."""

    def __init__(
        self,
        module: nn.Module,
        optimiser: torch.optim.Optimizer,
        loss: Callable[[int], Tensor],
        *,
        steps: int,
        schedule: Callable[[int], float],
        seed: int,
        clip: float = 1.0,
    ) -> None:
        self.module, self.optimiser, self.loss = module, optimiser, loss
        self.steps, self.schedule, self.seed, self.clip = steps, schedule, seed, clip
        self.rates = [group["lr"] for group in optimiser.param_groups]

    def step(self, index: int) -> float:
        for group, rate in zip(self.optimiser.param_groups, self.rates, strict=True):
            group["lr"] = rate * self.schedule(index)
        self.module.train()
        self.optimiser.zero_grad()
        # Dropout can only draw from torch's global generator, so that is seeded and put back.
        seed = int(np.random.default_rng([self.seed, index]).integers(2**62))
        with seeded(seed, next(self.module.parameters()).device):
            loss = self.loss(index)
        loss.backward()
        nn.utils.clip_grad_norm_(self.module.parameters(), self.clip)
        self.optimiser.step()
        self.module.eval()
        return loss.item()

    def state(self) -> dict[str, Tensor]:
        state = prefixed("weights/", self.module.state_dict())
        for number, moments in self.optimiser.state_dict()["state"].items():
            state |= prefixed(f"optimiser/{number}/", moments)
        return state

    def restore(self, state: dict[str, Tensor]) -> None:
        self.module.load_state_dict(under("weights/", state))
        moments: dict[int, dict[str, Tensor]] = {}
        for key, value in under("optimiser/", state).items():
            number, name = key.split("/")
            moments.setdefault(int(number), {})[name] = value
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
