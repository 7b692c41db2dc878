"""A sweep's grid: its settings, from options or a TOML file, and the jobs that they multiply to."""

import itertools
import math
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from typing import Any

from orthonet.bee.probe import settings as choices
from orthonet.core import defaults
from orthonet.core.errors import OrthonetError, check_choice
from orthonet.core.files import PathLike
from orthonet.tables.text import read_text
from orthonet.training.plan import Plan

MOST_JOBS = 10_000

Job = dict[str, Any]
"""Every setting of one training, or of one split of the probe."""

_TRAINING: Job = {"corpus": defaults.CORPUS} | asdict(Plan())
_PROBE: Job = {
    "embeddings": defaults.EMBEDDINGS,
    "filter": "none",
    "control": False,
    "probe": "lstm",
    "train_size": choices.TRAIN_SIZE,
    "test_size": choices.TEST_SIZE,
    "steps": None,
    "seed": defaults.SEED,
    "split": 1,
}
_WHOLE = {"seed", "split", "steps", "members", "hidden", "bridge", "train_size", "test_size"}
_REAL = {"encoder_lr", "decoder_lr", "noise"}
_TRUTH = {"vowel_bank", "control"}
_FILES = {"corpus", "embeddings"}
_PLURALS = {"seeds": "seed", "splits": "split", "recipes": "recipe", "corpora": "corpus"}


def read_grid(path: PathLike) -> dict[str, Any]:
    """A TOML file's settings, under the names that ``sweep`` takes."""
    try:
        return {_name(key): value for key, value in tomllib.loads(read_text(path)).items()}
    except tomllib.TOMLDecodeError as error:
        raise OrthonetError(
            f'{path} is not TOML: {error}. Write lines like hidden = [250, 500] and seeds = "1-5".'
        ) from error


def expand(grid: Mapping[str, Any]) -> list[Job]:
    """Every combination of the grid's values. A grid that has ``splits`` is of the probe."""
    axes = {_name(key): value for key, value in grid.items()}
    base = _PROBE if "split" in axes else _TRAINING
    kind = "a probe sweep" if "split" in axes else "a training sweep (one with no splits)"
    for name, given in axes.items():
        check_choice(f"A setting of {kind}", name, base)
        # As in bee probe, a lone number is how many splits.
        lone = name == "split" and isinstance(given, int | str) and str(given).isdecimal()
        axes[name] = _values(name, f"1-{given}" if lone else given)
    if (count := math.prod(map(len, axes.values()))) > MOST_JOBS:
        raise OrthonetError(f"This grid has {count:,} jobs; the limit is {MOST_JOBS:,}. Split it.")
    # Seeds and splits vary fastest, so that a condition's rows stand together.
    names = sorted(axes, key=lambda name: (name in ("seed", "split"), list(base).index(name)))
    combinations = itertools.product(*(axes[name] for name in names))
    return [base | dict(zip(names, values, strict=True)) for values in combinations]


def _name(key: str) -> str:
    return _PLURALS.get(key.lower(), key.lower().replace("-", "_"))


def _values(name: str, given: Any) -> list[Any]:
    """One value, a list, or text such as ``250,500`` and ``1-5``."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    values: list[Any] = []
    for entry in map(str, given if several else [given]):
        for part in map(str.strip, [entry] if name in _FILES else entry.split(",")):
            span = re.fullmatch(r"(\d{1,10}) *[-:–] *(\d{1,10})", part) if name in _WHOLE else None
            if span:
                values += range(int(span[1]), int(span[2]) + 1)[: MOST_JOBS + 1]
            else:
                values.append(_value(name, part))
    if not values:
        raise OrthonetError(f"{name} has no values in {given!r}. Write a range as 1-5.")
    return list(dict.fromkeys(values))


def _value(name: str, text: str) -> Any:
    convert: Callable[[str], Any]
    if name in _WHOLE:
        convert, kind = int, "whole numbers, such as 250,500 or 1-5"
    elif name in _REAL:
        convert, kind = float, "numbers, such as 0.001,0.002"
    elif name in _TRUTH:
        convert, kind = lambda word: bool(["false", "true"].index(word.lower())), "true or false"
    else:
        return text
    try:
        return convert(text)
    except ValueError:
        raise OrthonetError(f"{name} takes {kind}; got {text!r}.") from None
