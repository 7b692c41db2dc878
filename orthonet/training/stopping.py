"""Stopping at the paper's word accuracy. A network trained past it learns to copy anything."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

CRITERION, USUAL_STEPS, MOST_STEPS = 0.89, 400, 3000
# A check reads up to SAMPLE words, and must clear the criterion by MARGIN standard errors.
SAMPLE, CHUNK, MARGIN = 9000, 1000, 2.5
SMOOTHING, NEAR, WAIT = 0.08, 0.004, 8
# The rate starts to fall this far below the goal.
APPROACH, LOWEST_RATE = 0.85, 0.14


class Criterion:
    """Slows each network as its batches near the criterion, and halts it once a sample agrees.

    ``exact(rows)`` says which of those corpus words each network reproduces.
    """

    def __init__(
        self,
        networks: int,
        words: int,
        exact: Callable[[np.ndarray], np.ndarray],
        seed: int,
        accuracy: float = CRITERION,
    ) -> None:
        self.words, self.exact, self.seed = words, exact, seed
        self.sample = min(SAMPLE, words)
        error = np.sqrt(CRITERION * (1 - CRITERION) * (1 / self.sample - 1 / words))
        self.goal = accuracy + MARGIN * error
        self.running = np.zeros(networks)
        self.reached = np.zeros(networks, bool)
        self.next_check = np.zeros(1, np.int64)

    def rates(self, index: int) -> np.ndarray:
        """The share of the full rate at which each network should take step ``index``."""
        left = np.clip((self.goal - self.running) / APPROACH, LOWEST_RATE**2, 1)
        return np.minimum(np.sqrt(left), 2 * (1 - index / MOST_STEPS)) * ~self.reached

    def observe(self, accuracy: np.ndarray, index: int) -> None:
        """Take in each network's accuracy on the batch of step ``index``."""
        self.running += SMOOTHING * (accuracy - self.running)
        near = self.running >= self.goal - NEAR
        if self.words < SAMPLE:
            # A small corpus is learned faster than the running mean follows, and is cheap to check.
            near |= accuracy >= self.goal
        near &= ~self.reached
        if near.any() and index >= self.next_check[0]:
            self.reached |= near & self._confirmed(index)
            self.next_check[0] = index + max(1, WAIT * self.sample // SAMPLE)

    def expected_steps(self, index: int) -> int:
        """How long training will be, as far as can be told after step ``index``."""
        if self.reached.all():
            return index + 1
        return min(MOST_STEPS, max(USUAL_STEPS, index + 2 * WAIT))

    def state(self) -> dict[str, Tensor]:
        """Tensors that share this object's memory, so that copying into them restores it."""
        arrays = {"running": self.running, "reached": self.reached, "next_check": self.next_check}
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    def _confirmed(self, index: int) -> np.ndarray:
        random = np.random.default_rng([self.seed, index, 1])
        rows = random.choice(self.words, self.sample, replace=False)
        right, seen = np.zeros(len(self.running)), 0
        for chunk in np.array_split(rows, -(-self.sample // CHUNK)):
            right, seen = right + self.exact(chunk).sum(-1), seen + len(chunk)
            # What is left of the sample seldom makes up a standard error.
            slack = np.sqrt(CRITERION * (1 - CRITERION) * (1 / seen - 1 / self.sample))
            passing = right / seen >= self.goal - slack
            if not (passing & ~self.reached).any():
                break
        return passing
