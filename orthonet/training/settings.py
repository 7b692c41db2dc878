"""The options of ``train``."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike
from orthonet.core.notes import named, say
from orthonet.core.settings import SEED, SEED_HELP, Option, Settings, Tracked
from orthonet.lexicon.settings import CORPUS_OPTION, CorpusDetails, CorpusSource
from orthonet.tables.settings import ItemFile

EMBEDDINGS = "FacebookAI/roberta-base"

# Each encoder, with the options that only some encoders use.
_SLOTS = {"hidden", "bridge", "vowel_bank", "decoder_lr"}
_USED = {
    "srn": _SLOTS | {"recipe", "encoder_lr", "noise"},
    "bee": {"embeddings"},
    "elman": _SLOTS - {"bridge"},
    "slots-left": _SLOTS,
    "slots-right": _SLOTS,
}

RECIPE_OPTION = Option(
    "fast takes seconds; paper is the published one, and takes an hour.", choices=("fast", "paper")
)


@dataclass(frozen=True, kw_only=True)
class OnDevice(Settings):
    device: Annotated[str, Option("Where to compute.", choices=("cpu", "cuda", "mps"))] = "cpu"


@dataclass(frozen=True, kw_only=True)
class Plan(Settings):
    """All that decides the weights. It is stored with them, and a sweep may vary any of it."""

    encoder: Annotated[str, Option("The kind of model.", choices=tuple(_USED))] = "srn"
    recipe: Annotated[str, RECIPE_OPTION] = "fast"
    seed: Annotated[int, Option(SEED_HELP, low=0, high=2**32 - 1)] = SEED
    steps: Annotated[
        int | None, Option("Batches. Default: until 89% of words are exact.", low=1, high=10**8)
    ] = None
    members: Annotated[int, Option("Networks in an ensemble.", low=1, high=100)] = 1
    hidden: Annotated[int, Option("Hidden units in each SRN.", low=1, high=4000)] = 500
    bridge: Annotated[int, Option("Units in the bridge.", low=1, high=4000)] = 500
    encoder_lr: Annotated[float | None, Option("The encoder's learning rate.", "RATE", low=0)] = (
        None
    )
    decoder_lr: Annotated[float | None, Option("The decoder's learning rate.", "RATE", low=0)] = (
        None
    )
    noise: Annotated[float, Option("Noise on the bridge during training.", "SD", low=0)] = 0.0
    vowel_bank: Annotated[
        bool,
        Option("The consonant/vowel units.", choices=(True, False)),
    ] = True
    embeddings: Annotated[
        str | None, Option(f"For {{encoder:bee}}. Default: {EMBEDDINGS}.", "SOURCE")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        idle = set().union(*_USED.values()) - _USED[self.encoder]
        for name in filter(idle.__contains__, self.changed(Plan)):
            cause = say("{} has no effect on {}.", named(name), named("encoder", self.encoder))
            raise OrthonetError(cause, "Leave it out.")
        if self.noise and self.recipe == "paper":
            raise OrthonetError(
                "The paper's recipe has no noise.", say("Leave out {noise} or {recipe}.")
            )


@dataclass(frozen=True)
class TrainSettings(Plan, CorpusDetails, ItemFile, OnDevice, Tracked):
    corpus: Annotated[CorpusSource | None, CORPUS_OPTION] = None
    _: KW_ONLY
    pairs: Annotated[
        PathLike | None, Option("Learn to turn a table's first column into its second.", "FILE")
    ] = None
    out: Annotated[PathLike | None, Option("The model file.", writes="file")] = None
    resume: Annotated[bool, Option("Go on from the checkpoint of an interrupted run.")] = False

    def __post_init__(self) -> None:
        # A resumed run has its own plan, in which these options may well agree with each other.
        (Settings if self.resume else Plan).__post_init__(self)
        if self.pairs is not None and any(
            it is not None for it in (self.corpus, self.wsj, self.item)
        ):
            cause = say("{pairs} takes the place of {corpus}, {wsj} and {item}.")
            raise OrthonetError(cause, "Leave them out.")
