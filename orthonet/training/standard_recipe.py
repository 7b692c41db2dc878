"""The standard recipe: the paper's architecture, trained in a few hundred steps."""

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
from orthonet.training.curriculum import Curriculum, PairCurriculum, WordCurriculum
from orthonet.training.device import fastest_dtype
from orthonet.training.kfac import KFac, Layer

BATCH = 96
WARM_UP_STEPS = 6
# The rates are multiples of the encoder's or the decoder's.
LAYERS = {
    "encoder_input": Layer(rate=5, bias_rate=0.7, input_damping=0.3, error_damping=0.15),
    "encoder_context": Layer(rate=1, bias_rate=0, input_damping=0.15, error_damping=0.15),
    "encoder_bridge": Layer(rate=0.9, bias_rate=0.7, input_damping=0.15, error_damping=0.15),
    "decoder_bridge": Layer(rate=0.75, bias_rate=1.25, input_damping=0.6, error_damping=0.7),
    "decoder_context": Layer(rate=1, bias_rate=0, input_damping=0.6, error_damping=0.7),
    "decoder_output": Layer(rate=6.25, bias_rate=1.25, input_damping=0.6, error_damping=None),
}
# The first weights from the consonant/vowel units are this many times those from the letters.
VOWEL_BANK_GAIN = 2.6
# With noise on the bridge, words may never reach the criterion.
NOISY_STEPS = 400
CALIBRATION_WORDS = 1000
CALIBRATION_SCALES = [tenths / 10 for tenths in range(10, 26)]


@dataclass(frozen=True)
class Tuning:
    """The settings that depend on what is learned.

    First weights are uniform within ``ranges``, or else orthogonal with ``gains``, by default 1.
    With no number of ``steps``, training stops on word accuracy.
    """

    curriculum: type[Curriculum]
    rates: dict[str, float]
    gains: dict[str, float]
    ranges: dict[str, float]
    steps: int | None


#: For strings that are their own targets.
WORDS = Tuning(
    WordCurriculum,
    rates={"encoder": 5.8e-4, "decoder": 8.1e-4},
    gains={"encoder_context": 0.92, "decoder_context": 0.65},
    ranges={"encoder_input": 0.14, "decoder_output": 0.05},
    steps=None,
)
#: For pairs of different strings, such as spelling and sound, which may never reach the criterion.
PAIRS = Tuning(
    PairCurriculum,
    rates={"encoder": 4.5e-4, "decoder": 8.7e-4},
    gains={"encoder_context": 0.92, "decoder_context": 0.78},
    ranges={"encoder_input": 0.2, "decoder_output": 0.05},
    steps=2000,
)


class StandardLearner:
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
    ) -> None:
        tuning = PAIRS if translates(corpus) else WORDS
        self.network = networks[0]
        self.n_networks = len(networks)
        self.corpus = corpus
        self.seed = seeds[0]
        self.noise = noise
        self.dtype = fastest_dtype(self.network.device)
        self.weights = _initial_weights(networks, seeds, tuning)
        self.optimiser = KFac(self.weights, _layers(tuning.rates | (rates or {})), self.dtype)
        self.curriculum = tuning.curriculum(corpus)

        steps = steps or tuning.steps
        if steps is None and noise:
            steps = NOISY_STEPS
        self.steps = steps or stopping.MOST_STEPS
        self.criterion: stopping.Criterion | None = None
        if steps is None:
            self.criterion = stopping.Criterion(
                self.n_networks, len(corpus.words), self.exact, self.seed
            )

    def step(self, index: int) -> float:
        random = np.random.default_rng([self.seed, index])
        rows, shares = self.curriculum.draw(BATCH, index, random)
        batch = self._forward(rows, self._bridge_noise(random))
        self.optimiser.update(batch.backward(through_time=True), index, self._rate_scale(index))
        if self.criterion is not None:
            self.criterion.observe(batch.exact().cpu().numpy() @ shares, index)
            self.steps = self.criterion.expected_steps(index)
        if index + 1 == self.steps:
            self._calibrate(random.integers(len(self.corpus.words), size=CALIBRATION_WORDS))
        return batch.losses().mean().item()

    def exact(self, rows: np.ndarray) -> np.ndarray:
        return self._forward(rows).exact().cpu().numpy()

    def state(self) -> dict[str, Tensor]:
        return self._own_state() | self.optimiser.state()

    def restore(self, state: dict[str, Tensor]) -> None:
        for name, tensor in self._own_state().items():
            tensor.copy_(state[name])
        self.optimiser.restore(under("velocity/", state), under("covariance/", state))

    def _own_state(self) -> dict[str, Tensor]:
        state = prefixed("weights/", self.weights)
        if self.criterion is not None:
            state |= prefixed("criterion/", self.criterion.state())
        return state

    def _bridge_noise(self, random: np.random.Generator) -> Tensor | None:
        if not self.noise:
            return None
        *stack, width = self.weights["encoder_bridge.bias"].shape
        drawn = random.normal(0, self.noise, (*stack, BATCH, width))
        return torch.from_numpy(drawn).to(self.dtype).to(self.network.device)

    def _calibrate(self, rows: np.ndarray) -> None:
        """Scale the output layer to where the error is least, which changes no winner.

        So short a training leaves the outputs less sure than they are right, and P too low.
        """
        batch = self._forward(rows)
        scales = torch.tensor(CALIBRATION_SCALES, device=self.network.device)
        errors = []
        for scale in scales:
            scaled = self.network.outputs.log_softmax(scale * batch.log_activation)
            errors.append(replace(batch, log_activation=scaled).losses().sum(-1))
        best = scales[torch.stack(errors).argmin(0)]
        self.weights["decoder_output.weight"] *= best[..., None, None]
        self.weights["decoder_output.bias"] *= best[..., None]

    def _forward(self, rows: np.ndarray, noise: Tensor | None = None) -> backprop.Pass:
        weights = {name: weight.to(self.dtype) for name, weight in self.weights.items()}
        items, targets = backprop.take(self.corpus, rows)
        return backprop.forward(self.network, weights, items, targets, noise=noise)

    def _rate_scale(self, index: int) -> Tensor:
        """The share of the full learning rate at which each network takes this step."""
        if self.criterion is None:
            scale = np.full(self.n_networks, 1 - index / self.steps)
        else:
            scale = self.criterion.rates(index)
        warm_up = min(1, (index + 1) / WARM_UP_STEPS)
        scale = np.minimum(scale, warm_up)
        return torch.tensor(scale, dtype=torch.float32, device=self.network.device).squeeze(0)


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
            stack[..., networks[0].inputs.end + 1 :] *= VOWEL_BANK_GAIN
        stack = stack.to(parameter.device)
        for network, weight in zip(networks, stack, strict=True):
            network.get_parameter(name).data = weight
        weights[name] = stack.squeeze(0)
    return weights
