"""The options of ``pretrain_embeddings``."""

from collections.abc import Sequence

from orthonet.core import OrthonetError, PathLike, say
from orthonet.core.settings import Option, Seeded, Settings, Tracked, argument, option
from orthonet.tables.settings import Encoded
from orthonet.training.settings import OnDevice

VOCABULARY, HEAD_WIDTH = 8000, 32
# A token for each byte, and RoBERTa's special ones.
_FEWEST_PIECES = 256 + 5


class Size(Settings):
    """How large the masked language models are, and how long they train."""

    vocabulary: int | None = None
    width: int = option(128, "Units in an embedding.", low=1, high=4096)
    layers: int = option(2, "Layers of the language model.", low=1, high=96)
    length: int = option(32, "Tokens in a sequence.", low=2, high=4096)
    batch: int = option(32, "Sequences in a batch.", low=1, high=65_536)
    steps: int = option(3000, "Updates of each language model.", low=1)


class PretrainSettings(Size, Encoded, Seeded, OnDevice, Tracked):
    text: PathLike | Sequence[PathLike] = argument(
        Option("Running text to learn from: a file, or a folder of .txt files.", "PATH", many=True),
        kw_only=False,
    )
    tokenizer: str | None = option(
        None, "Take the vocabulary of this Hugging Face model or folder, and learn none.", "SOURCE"
    )
    vocabulary: int | None = option(
        None, f"Tokens to learn. Default: {VOCABULARY}.", low=_FEWEST_PIECES, high=500_000
    )
    spelling_steps: int | None = option(
        None, "Updates in learning to spell, and in probing. Default: by the vocabulary.", low=1
    )
    out: PathLike | None = option(None, "A folder for the models and report.html.", writes="folder")

    def check(self) -> None:
        if self.tokenizer is not None and self.vocabulary is not None:
            cause = say("{tokenizer} brings its own vocabulary.")
            raise OrthonetError(cause, say("Leave out {vocabulary}."))
        if self.width % HEAD_WIDTH:
            raise OrthonetError(
                say("{width} must be a multiple of {}; got {}.", HEAD_WIDTH, self.width)
            )
