"""The options of ``probe_embeddings``."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from orthonet.core import OrthonetError, PathLike, listed, say
from orthonet.core.settings import Option, Seeded, Settings, Tracked, argument, option
from orthonet.training.settings import OnDevice

if TYPE_CHECKING:
    from orthonet.embeddings.vectors import Embeddings
    from orthonet.models.model import Model

EmbeddingSource: TypeAlias = "PathLike | Model | Embeddings"

FILTERS = ("none", "similarity", "lemma")
SCHEDULES = {"paper": (1000, 1), "authors": (10_000, 16)}
"""The transformer's updates, and the batches in each."""
TRAIN_SIZE, TEST_SIZE, MAX_TOKENS = 32_000, 1000, 500_000
MOST_SPLITS = 1000
FEWEST_TOKENS = 50
"""A probe that had fewer to learn from would say nothing about the embeddings."""


class Condition(Settings):
    """What a sweep of the probe may vary, besides the embeddings and the filter."""

    control: bool = option(False, "Probe random vectors in place of the embeddings.")
    probe: str = option(
        "lstm", "The fast probe, or the authors' own.", choices=("lstm", "transformer")
    )
    train_size: int = option(TRAIN_SIZE, "Training tokens.", low=FEWEST_TOKENS)
    test_size: int = option(TEST_SIZE, "Test tokens.", low=1)
    steps: int | None = option(None, "Updates, in place of the usual number.", low=1, high=10**8)


class ProbeSettings(Condition, Seeded, OnDevice, Tracked):
    embeddings: EmbeddingSource = argument(
        Option(
            "A Hugging Face name, a model's folder, word2vec, GloVe or fastText text, an orthonet "
            'model file, or "reference".',
            "SOURCE",
        ),
        kw_only=False,
    )
    filter: str | Sequence[str] = option(
        "none",
        "Keep the test tokens' neighbours, or also their lemmas, out of training.",
        choices=FILTERS,
        many=True,
    )
    splits: int = option(10, "Test sets to average over.", low=1, high=MOST_SPLITS)
    schedule: str = option(
        "paper",
        "Train the transformer as the paper states, or as the authors' code does (on a GPU).",
        choices=SCHEDULES,
    )
    script: str | None = option(None, "Use only tokens in a script, such as arabic.", "NAME")
    language: str | None = option(None, "The language of the lemmas. Default: en.", "CODE")
    max_tokens: int = option(MAX_TOKENS, "Use only the first N tokens.", low=1)
    out: PathLike | None = option(
        None, "A folder for report.html, its other files, and finished splits.", writes="folder"
    )
    report_splits: int = option(
        1, "With {out}, the splits that also get the control and smaller sizes.", low=0
    )
    checkpoint: PathLike | None = None

    def check(self) -> None:
        if not self.filters:
            raise OrthonetError(say("{filter} is empty."), say("For no filter, use {filter:none}."))
        if "lemma" not in self.filters:
            self.refuse(["language"], say("without {filter:lemma}"))
        if self.out is None:
            self.refuse(["report_splits"], say("without {out}"))
        if self.probe != "transformer":
            self.refuse(["schedule"], say("without {probe:transformer}"))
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

    @property
    def lemmas(self) -> str:
        return self.language or "en"
