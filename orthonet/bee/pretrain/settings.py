"""The options of ``pretrain_embeddings``."""

from collections.abc import Sequence

from orthonet.core import OrthonetError, PathLike, say
from orthonet.core.settings import Option, Seeded, Settings, Tracked, argument, option
from orthonet.tables.settings import Encoded
from orthonet.training.settings import OnDevice

VOCABULARY, HEAD_WIDTH = 8000, 32
MOST_STEPS, MOST_WEIGHTS, MOST_UNITS = 10**7, 10**9, 10**9
# A token for each byte, and RoBERTa's special ones.
_FEWEST_PIECES = 256 + 5


class Size(Settings):
    """How large the masked language models are, and how long they train."""

    vocabulary: int | None = None
    width: int = option(128, "Units in an embedding.", low=1, high=4096)
    layers: int = option(2, "Layers of the language model.", low=1, high=96)
    length: int = option(32, "Tokens in a sequence.", low=2, high=4096)
    batch: int = option(32, "Sequences in a batch.", low=1, high=65_536)
    steps: int = option(3000, "Updates of each language model.", low=1, high=MOST_STEPS)

    def check_limits(self, tokens: int, sequences: int) -> None:
        """Refuse sizes that are each in range, but together would exhaust the memory."""
        weights = self.width * (12 * self.width * self.layers + tokens + self.length)
        if weights > MOST_WEIGHTS:
            cause = f"A model would have {weights:,} weights; the limit is {MOST_WEIGHTS:,}."
            raise OrthonetError(cause, say("Lower {width} or {layers}."))
        units = min(self.batch, sequences) * self.length * self.width * self.layers
        if units > MOST_UNITS:
            cause = say("{batch} × {length} × {width} × {layers} is {:,};", units)
            raise OrthonetError(say("{} the limit is {:,}.", cause, MOST_UNITS), "Lower one.")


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
        None,
        "Updates in learning to spell, and in probing. Default: by the vocabulary.",
        low=1,
        high=MOST_STEPS,
    )
    out: PathLike | None = option(None, "A folder for the models and report.html.", writes="folder")

    def check(self) -> None:
        if self.tokenizer is not None:
            self.refuse(["vocabulary"], say("with {tokenizer}, which brings its own vocabulary"))
        if self.width % HEAD_WIDTH:
            raise OrthonetError(
                say("{width} must be a multiple of {}; got {}.", HEAD_WIDTH, self.width)
            )
        self.check_limits(0, 1)
