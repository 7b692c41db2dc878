"""AdamW, with one-sided Shampoo (Gupta, Koren and Singer, 2018) for chosen matrices."""

from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
RENEW_EVERY, RENEWED_SHARE = 10, 0.3


class ShampooAdamW(torch.optim.AdamW):
    """In a group with ``shampoo=True``, each step's root mean square is the learning rate."""

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            if not group.get("shampoo"):
                continue
            for weight in group["params"]:
                if weight.grad is not None:
                    weight.mul_(1 - group["lr"] * group["weight_decay"])
                    weight.sub_(_direction(weight.grad, self.state[weight]), alpha=group["lr"])
                    # AdamW passes over a weight that has no gradient.
                    weight.grad = None
        return super().step(closure)


def _direction(gradient: Tensor, state: dict[str, Tensor]) -> Tensor:
    """Nesterov's momentum, whitened on the side of the layer's inputs."""
    if not state:
        state.update(step=torch.zeros(()), momentum=torch.zeros_like(gradient))
    ahead = gradient.lerp(state["momentum"].lerp_(gradient, 1 - MOMENTUM), MOMENTUM)
    if int(state["step"]) % RENEW_EVERY == 0:
        fresh = ahead.T @ ahead
        state["scatter"] = state.get("scatter", fresh).lerp(fresh, RENEWED_SHARE)
        # Apple's GPUs have no eigh. A diverged network is left for the loop to report.
        values, axes = torch.linalg.eigh(state["scatter"].cpu().nan_to_num())
        scales = (values.clamp(min=0) + 1e-4 * values.mean() + 1e-30).rsqrt()
        state["whitener"] = (axes * scales @ axes.T).to(gradient.device)
    state["step"] += 1
    direction = ahead @ state["whitener"]
    return direction / direction.square().mean().sqrt().clamp(min=1e-30)
