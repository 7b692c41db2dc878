"""The quick recipes: the paper's architecture, trained in a few hundred steps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn

from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.pairs import translates
from orthonet.models.sequence_encoder import SequenceEncoder
from orthonet.models.storage import prefixed, under
from orthonet.training import backprop, stopping
from orthonet.training.curriculum import ByFourGram, ByLength
from orthonet.training.device import fastest_dtype
from orthonet.training.whitening import Layer, Whitening

BATCH, WARM_UP = 96, 6
# The rates are multiples of the network's own.
LAYERS = {
    "encoder_input": Layer(rate=5, bias_rate=0.7, received=0.3, error=0.15),
    "encoder_context": Layer(rate=1, bias_rate=0, received=0.15, error=0.15),
    "encoder_bridge": Layer(rate=0.9, bias_rate=0.7, received=0.15, error=0.15),
    "decoder_bridge": Layer(rate=0.75, bias_rate=1.25, received=0.6, error=0.7),
    "decoder_context": Layer(rate=1, bias_rate=0, received=0.6, error=0.7),
    "decoder_output": Layer(rate=6.25, bias_rate=1.25, received=0.6, error=None),
}
CLASS_WEIGHT = 2.6
# With noise, or with targets of their own, words may never reach the criterion.
NOISY_STEPS, PAIR_STEPS = 400, 2000
CALIBRATION_WORDS, CALIBRATION_SCALES = 1000, [tenths / 10 for tenths in range(10, 26)]


@dataclass(frozen=True)
class Tuning:
    """First weights are uniform within ``ranges``, or else orthogonal with ``gains``, by default 1.
    Training stops at ``accuracy`` on the words.
    """

    curriculum: type[ByLength]
    rates: dict[str, float]
    gains: dict[str, float]
    ranges: dict[str, float]
    accuracy: float


TUNINGS = {
    "standard": Tuning(
        ByLength,
        rates={"encoder": 5.8e-4, "decoder": 8.1e-4},
        gains={"encoder_context": 0.92, "decoder_context": 0.65},
        ranges={"encoder_input": 0.14, "decoder_output": 0.05},
        accuracy=0.895,
    ),
    # Published results rest on these values.
    "fast": Tuning(
        ByFourGram,
        rates={"encoder": 4.5e-4, "decoder": 8.7e-4},
        gains={"encoder_context": 0.92, "decoder_context": 0.78},
        ranges={"encoder_input": 0.2, "decoder_output": 0.05},
        accuracy=stopping.CRITERION,
    ),
}


class FastLearner:
    """Trains networks side by side on the same batches, for ``steps`` or else to the criterion."""

    def __init__(
        self,
        networks: Sequence[SequenceEncoder],
        corpus: Corpus,
        *,
        seeds: Sequence[int],
        steps: int | None = None,
        rates: dict[str, float] | None = None,
        noise: float = 0.0,
        recipe: str = "standard",
    ) -> None:
        self.network, self.corpus, self.seed, self.noise = networks[0], corpus, seeds[0], noise
        self.count, self.dtype = len(networks), fastest_dtype(self.network.device)
        # No 4-gram ever chose among pairs, and the standard recipe is tuned for copying.
        tuning = TUNINGS["fast" if translates(corpus) else recipe]
        self.weights = _initial_weights(networks, seeds, tuning)
        self.optimiser = Whitening(self.weights, _layers(tuning.rates | (rates or {})), self.dtype)
        self.curriculum = tuning.curriculum(corpus)
        steps = steps or (PAIR_STEPS if translates(corpus) else NOISY_STEPS if noise else None)
        self.steps, self.criterion = steps or stopping.MOST_STEPS, None
        if steps is None:
            self.criterion = stopping.Criterion(
                self.count, len(corpus.words), self.exact, self.seed, tuning.accuracy
            )

    def step(self, index: int) -> float:
        random = np.random.default_rng([self.seed, index])
        rows, share = self.curriculum.draw(BATCH, index, random)
        noise = None
        if self.noise:
            shape = self.weights["encoder_bridge.bias"].shape
            drawn = random.normal(0, self.noise, (*shape[:-1], BATCH, shape[-1]))
            noise = torch.from_numpy(drawn).to(self.dtype).to(self.network.device)
        run = self._forward(rows, noise)
        self.optimiser.update(run.backward(through_time=True), index, self._scale(index))
        if self.criterion is not None:
            self.criterion.observe(run.exact().cpu().numpy() @ share, index)
            self.steps = self.criterion.expected_steps(index)
        if index + 1 == self.steps:
            self._calibrate(random.integers(len(self.corpus.words), size=CALIBRATION_WORDS))
        return run.losses().mean().item()

    def exact(self, rows: np.ndarray) -> np.ndarray:
        return self._forward(rows).exact().cpu().numpy()

    def state(self) -> dict[str, Tensor]:
        return self._in_place() | self.optimiser.state()

    def restore(self, state: dict[str, Tensor]) -> None:
        for name, tensor in self._in_place().items():
            tensor.copy_(state[name])
        self.optimiser.restore(under("velocity/", state), under("covariance/", state))

    def _calibrate(self, rows: np.ndarray) -> None:
        """Scale the output layer to where the error is least, which changes no winner.

        So short a training leaves the outputs less sure than they are right, and P too low.
        """
        run, banks = self._forward(rows), self.network.outputs
        scales = torch.tensor(CALIBRATION_SCALES, device=self.network.device)
        scaled = (banks.log_softmax(scale * run.log_activation) for scale in scales)
        errors = [replace(run, log_activation=it).losses().sum(-1) for it in scaled]
        best = scales[torch.stack(errors).argmin(0)]
        self.weights["decoder_output.weight"] *= best[..., None, None]
        self.weights["decoder_output.bias"] *= best[..., None]

    def _in_place(self) -> dict[str, Tensor]:
        stop = {} if self.criterion is None else self.criterion.state()
        return prefixed("weights/", self.weights) | prefixed("criterion/", stop)

    def _forward(self, rows: np.ndarray, noise: Tensor | None = None) -> backprop.Pass:
        weights = {name: weight.to(self.dtype) for name, weight in self.weights.items()}
        items, targets = backprop.take(self.corpus, rows)
        return backprop.forward(self.network, weights, items, targets, noise=noise)

    def _scale(self, index: int) -> Tensor:
        if self.criterion is None:
            rates = np.full(self.count, 1 - index / self.steps)
        else:
            rates = self.criterion.rates(index)
        rates = np.minimum(rates, min(1, (index + 1) / WARM_UP))
        return torch.tensor(rates, dtype=torch.float32, device=self.network.device).squeeze(0)


def _layers(rates: dict[str, float]) -> dict[str, Layer]:
    layers = {}
    for name, layer in LAYERS.items():
        rate = rates[name.partition("_")[0]]
        layers[name] = replace(layer, rate=layer.rate * rate, bias_rate=layer.bias_rate * rate)
    return layers


def _initial_weights(
    networks: Sequence[SequenceEncoder], seeds: Sequence[int], tuning: Tuning
) -> dict[str, Tensor]:
    """Fresh weights, stacked if there are several networks, whose parameters come to view them."""
    generators = [torch.Generator().manual_seed(seed) for seed in seeds]
    weights = {}
    for name, parameter in networks[0].named_parameters():
        layer, kind = name.split(".")
        stack = torch.zeros(len(networks), *parameter.shape)
        for weight, generator in zip(stack, generators, strict=True):
            if kind == "weight" and layer in tuning.ranges:
                weight.uniform_(-tuning.ranges[layer], tuning.ranges[layer], generator=generator)
            elif kind == "weight":
                nn.init.orthogonal_(weight, tuning.gains.get(layer, 1), generator)
        if name == "encoder_input.weight":
            stack[..., networks[0].inputs.end + 1 :] *= CLASS_WEIGHT
        stack = stack.to(parameter.device)
        for network, weight in zip(networks, stack, strict=True):
            network.get_parameter(name).data = weight
        weights[name] = stack.squeeze(0)
    return weights
