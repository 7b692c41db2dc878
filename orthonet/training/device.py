"""Where a network runs, and in what precision its products are fastest."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from orthonet.core import OrthonetError, say


def find_device(name: str) -> torch.device:
    """The named device, if this machine has it."""
    if name != "cpu" and not getattr(torch, name).is_available():
        raise OrthonetError(
            f"PyTorch finds no {name} device on this machine.", say("Use {device:cpu}.")
        )
    return torch.device(name)


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Seed torch's global generators for the CPU and ``device``, and put them back afterwards.

    Left to itself, ``fork_rng`` starts every GPU, and ``torch.manual_seed`` reseeds them all.
    """
    on_gpu = device.type != "cpu"
    if on_gpu:
        forked = torch.random.fork_rng([device], device_type=device.type)
    else:
        forked = torch.random.fork_rng(devices=[])
    with forked:
        torch.default_generator.manual_seed(int(seed))
        if on_gpu:
            getattr(torch, device.type).manual_seed(seed)
        yield


def fastest_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively. Emulated, it is far slower."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


def keep_freed_memory() -> None:
    """Stop glibc from returning each step's temporaries to the system, only to fault them in.

    Freeing one large block raises its thresholds for doing so (see mallopt(3)). Elsewhere this
    does nothing.
    """
    torch.empty(31 * 2**20, dtype=torch.uint8)
