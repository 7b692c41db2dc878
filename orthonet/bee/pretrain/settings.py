"""The options of ``pretrain_embeddings``."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike
from orthonet.core.notes import say
from orthonet.core.settings import Option, Seeded, Settings, Tracked
from orthonet.tables.settings import Encoded
from orthonet.training.settings import OnDevice

VOCABULARY, HEAD_WIDTH = 8000, 32
# A token for each byte, and RoBERTa's special ones.
_FEWEST_PIECES = 256 + 5


@dataclass(frozen=True, kw_only=True)
class Size(Settings):
    """How large the masked language models are, and how long they train."""

    vocabulary: int | None = None
    width: Annotated[int, Option("Units in an embedding.", low=1, high=4096)] = 128
    layers: Annotated[int, Option("Layers of the language model.", low=1, high=96)] = 2
    length: Annotated[int, Option("Tokens in a sequence.", low=2, high=4096)] = 32
    batch: Annotated[int, Option("Sequences in a batch.", low=1, high=65_536)] = 32
    steps: Annotated[int, Option("Updates of each language model.", low=1)] = 3000


@dataclass(frozen=True)
class PretrainSettings(Size, Encoded, Seeded, OnDevice, Tracked):
    text: Annotated[
        PathLike | Sequence[PathLike],
        Option("Running text to learn from: a file, or a folder of .txt files.", "PATH", many=True),
    ]
    _: KW_ONLY
    tokenizer: Annotated[
        str | None,
        Option(
            "Take the vocabulary of this Hugging Face model or folder, and learn none.", "SOURCE"
        ),
    ] = None
    vocabulary: Annotated[
        int | None,
        Option(f"Tokens to learn. Default: {VOCABULARY}.", low=_FEWEST_PIECES, high=500_000),
    ] = None
    spelling_steps: Annotated[
        int | None,
        Option("Updates in learning to spell, and in probing. Default: by the vocabulary.", low=1),
    ] = None
    out: Annotated[
        PathLike | None, Option("A folder for the models and report.html.", writes="folder")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tokenizer is not None and self.vocabulary is not None:
            cause = say("{tokenizer} brings its own vocabulary.")
            raise OrthonetError(cause, say("Leave out {vocabulary}."))
        if self.width % HEAD_WIDTH:
            raise OrthonetError(
                say("{width} must be a multiple of {}; got {}.", HEAD_WIDTH, self.width)
            )
