"""What pretraining found, in words and as the paper's Figure 2."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from orthonet.bee.probe.settings import Size
from orthonet.core.files import PathLike
from orthonet.report import figures
from orthonet.report.page import Block, Bullets, Plot, Section, Table, write_report

MODELS = ["pretrained", "control"]
PLOTTED_POINTS = 100


@dataclass(frozen=True)
class Pretraining:
    """``spelling`` holds the fresh probe's metrics. The frames hold both models' loss by step."""

    spelling: dict[str, float]
    size: Size
    parameters: int
    text_tokens: int
    tokens_seen: int
    seed: int
    training: pd.DataFrame = field(repr=False)
    validation: pd.DataFrame = field(repr=False)
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        counts = ("parameters", "text_tokens", "tokens_seen", "seed")
        return (
            self.spelling
            | {"validation_loss": self.validation[MODELS].iloc[-1].to_dict()}
            | asdict(self.size)
            | {name: getattr(self, name) for name in counts}
        )


def summary(result: Pretraining) -> str:
    return "\n".join([_spelling(result), _finding(result), _method(result)])


def write_pretraining_report(result: Pretraining, out: PathLike) -> Path:
    training, validation = result.training, result.validation
    block = max(1, len(training) // PLOTTED_POINTS)
    smooth = training.groupby(training.index // block).mean()
    first = training.head(max(PLOTTED_POINTS, len(training) // 10))
    curves: list[Block] = [
        _curve("training_loss", smooth, f"Training loss, each point the mean of {block} steps."),
        _curve("first_steps", first, "Training loss in the first steps."),
        _curve("validation_loss", validation, "Loss on held-out text, always with the same masks."),
        Table("validation_loss", validation, "Validation loss.", rows=0),
        Table("training_loss", training, "Training loss.", rows=0),
    ]
    sections = [
        Section("Spelling", [_spelling(result)]),
        Section("Masked language modelling", [_method(result), *curves]),
    ]
    if result.notes:
        sections.append(Section("Notes", [Bullets(result.notes)]))
    return write_report(
        out, title="Pretraining embeddings to spell", lead=_finding(result), sections=sections
    )


def _curve(name: str, losses: pd.DataFrame, caption: str) -> Plot:
    series = {model: losses[model] for model in MODELS}
    figure = figures.lines(losses["step"], series, xlabel="Step", ylabel="Loss (nats a token)")
    return Plot(name, figure, caption)


def _spelling(result: Pretraining) -> str:
    em, chrf, ratio = (result.spelling[metric] for metric in ("em", "chrf", "levenshtein"))
    return (
        f"A fresh probe spelled {em:.1f}% of its test tokens exactly from the pretrained "
        f"embeddings (chrF {chrf:.1f}, Levenshtein ratio {ratio:.1f})."
    )


def _finding(result: Pretraining) -> str:
    pretrained, control = result.validation[MODELS].iloc[-1]
    return (
        f"After {result.size.steps:,} steps, the validation loss was {pretrained:.3f} from "
        f"pretrained embeddings and {control:.3f} from random ones."
    )


def _method(result: Pretraining) -> str:
    size = result.size
    return (
        f"Each model has {result.parameters:,} parameters (layers {size.layers}, width "
        f"{size.width:,}, vocabulary {size.vocabulary:,}) and saw {result.tokens_seen:,} tokens of "
        f"a text of {result.text_tokens:,}. They share their other starting weights, batches and "
        f"masks (seed {result.seed}). One pair of models cannot show that a small gap is reliable."
    )
