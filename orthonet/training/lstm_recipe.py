"""How SpellingBee's default probe learns, as a probe or as an encoder."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from orthonet.models.lstm import LstmSpeller
from orthonet.training.loop import GradientLearner, batch_rows, warm_then_decay
from orthonet.training.shampoo import ShampooAdamW

BATCH = 128
EPOCHS = 6
FEWEST_STEPS = 300
ADAM = {"lr": 3e-3, "weight_decay": 0.2}
SHAMPOO = {"lr": 1e-3, "weight_decay": 0.6, "shampoo": True}


def usual_steps(strings: int, epochs: int = EPOCHS) -> int:
    return max(FEWEST_STEPS, epochs * strings // BATCH)


def learner(
    speller: LstmSpeller,
    vectors: Callable[[Tensor], Tensor],
    strings: Sequence[Sequence[str]],
    *,
    steps: int,
    seed: int,
) -> GradientLearner:
    """Teach ``speller`` each string from its vector. ``vectors`` takes the strings' rows.

    If ``vectors`` is a module, its weights learn too.
    """

    def loss(index: int) -> Tensor:
        rows = batch_rows(len(strings), BATCH, seed, index)
        return speller.loss(vectors(torch.from_numpy(rows)), [strings[row] for row in rows])

    module = nn.ModuleList([speller, vectors] if isinstance(vectors, nn.Module) else [speller])
    # The two matrices that read the state learn far faster when that state is whitened.
    matrices = [speller.context.weight, speller.features.weight]
    whitened = set(matrices)
    others = [weight for weight in module.parameters() if weight not in whitened]
    groups = [{"params": others, **ADAM}, {"params": matrices, **SHAMPOO}]
    optimiser = ShampooAdamW(groups, betas=(0.9, 0.99), fused=True)
    schedule = warm_then_decay(steps, max(1, steps // 20))
    return GradientLearner(module, optimiser, loss, steps=steps, schedule=schedule, seed=seed)
