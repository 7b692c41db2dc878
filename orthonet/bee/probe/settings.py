"""The options of ``probe_embeddings``."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, TypeAlias

from orthonet.core.errors import OrthonetError, check_choice
from orthonet.core.files import PathLike
from orthonet.core.notes import say
from orthonet.core.settings import Option, Seeded, Settings, Tracked, listed
from orthonet.training.settings import OnDevice

if TYPE_CHECKING:
    from orthonet.embeddings.vectors import Embeddings
    from orthonet.models.model import Model

EmbeddingSource: TypeAlias = "PathLike | Model | Embeddings"

FILTERS = ("none", "similarity", "lemma")
SCHEDULES = {"paper": (1000, 1), "authors": (10_000, 16)}
"""The transformer's updates, and the batches in each."""
TRAIN_SIZE, TEST_SIZE, MAX_TOKENS = 32_000, 1000, 500_000
FEWEST_TOKENS = 50
"""A probe that had fewer to learn from would say nothing about the embeddings."""


@dataclass(frozen=True, kw_only=True)
class Condition(Settings):
    """What a sweep of the probe may vary, besides the embeddings and the filter."""

    control: Annotated[bool, Option("Probe random vectors in place of the embeddings.")] = False
    probe: Annotated[
        str, Option("The fast probe, or the authors' own.", choices=("lstm", "transformer"))
    ] = "lstm"
    train_size: Annotated[int, Option("Training tokens.", low=FEWEST_TOKENS)] = TRAIN_SIZE
    test_size: Annotated[int, Option("Test tokens.", low=1)] = TEST_SIZE
    steps: Annotated[int | None, Option("Updates, in place of the usual number.", low=1)] = None


@dataclass(frozen=True)
class ProbeSettings(Condition, Seeded, OnDevice, Tracked):
    embeddings: Annotated[
        EmbeddingSource,
        Option(
            "A Hugging Face name, a model's folder, word2vec, GloVe or fastText text, an orthonet "
            'model file, or "reference".',
            "SOURCE",
        ),
    ]
    _: KW_ONLY
    filter: Annotated[
        str | Sequence[str],
        Option(
            "Keep the test tokens' neighbours, or also their lemmas, out of training.",
            choices=FILTERS,
            many=True,
        ),
    ] = "none"
    splits: Annotated[int, Option("Test sets to average over.", low=1)] = 10
    schedule: Annotated[
        str,
        Option(
            "Train the transformer as the paper states, or as the authors' code does (on a GPU).",
            choices=SCHEDULES,
        ),
    ] = "paper"
    script: Annotated[
        str | None, Option("Use only tokens in a script, such as arabic.", "NAME")
    ] = None
    language: Annotated[str | None, Option("The language of the lemmas. Default: en.", "CODE")] = (
        None
    )
    max_tokens: Annotated[int, Option("Use only the first N tokens.", low=1)] = MAX_TOKENS
    out: Annotated[
        PathLike | None,
        Option("A folder for report.html, its other files, and finished splits.", writes="folder"),
    ] = None
    report_splits: Annotated[
        int, Option("With {out}, the splits that also get the control and smaller sizes.", low=0)
    ] = 1
    checkpoint: PathLike | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.filters:
            check_choice("filter", self.filter, FILTERS)
        if self.probe != "transformer" and self.schedule != "paper":
            cause: str = say("{schedule} is the transformer's.")
            raise OrthonetError(cause, say("Add {probe:transformer}, or leave it out."))
        if self.control and len(self.filters) > 1:
            cause = "The control is one condition."
            raise OrthonetError(cause, say("Give {control} at most one {filter}."))
        latin = (self.script or "latin").lower() == "latin"
        if "lemma" in self.filters and self.language is None and not latin:
            cause = f"The lemma filter needs the language of the {self.script} tokens."
            raise OrthonetError(cause, say("Add {language}, such as ar for Arabic."))

    @property
    def filters(self) -> list[str]:
        return list(dict.fromkeys(listed(self.filter)))
