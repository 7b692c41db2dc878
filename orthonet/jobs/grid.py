"""A sweep's grid: its settings, from options or a TOML file, and the jobs that they multiply to."""

import itertools
import math
import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from typing import Any

from orthonet.core import OrthonetError, PathLike, listed, named, say
from orthonet.jobs.settings import PLURALS, PROBE_AXES, TRAINING_AXES
from orthonet.tables.text import read_text

MOST_JOBS = 10_000

Job = dict[str, Any]
"""Every setting of one training, or of one split of the probe."""

_FILES = {"corpus", "embeddings"}
_SINGULARS = {plural: name for name, plural in PLURALS.items()} | {
    "recipes": "recipe",
    "corpora": "corpus",
}
_KINDS: dict[type, tuple[Callable[[str], Any], str]] = {
    int: (int, "whole numbers, such as 250,500 or 1-5"),
    float: (float, "numbers, such as 0.001,0.002"),
    bool: (lambda word: bool(["false", "true"].index(word.lower())), "true or false"),
    str: (str, "text"),
}


def base_job(axes: Collection[str]) -> Job:
    """The defaults of the kind of job that has these settings."""
    return {axis.name: axis.default for axis in (PROBE_AXES if "split" in axes else TRAINING_AXES)}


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
    base, kinds = base_job(axes), {axis.name: axis.kind for axis in TRAINING_AXES + PROBE_AXES}
    for name, given in axes.items():
        if name not in base:
            kind = "A probe sweep" if "split" in axes else "A training sweep (one with no splits)"
            raise OrthonetError(f"{kind} has no setting {name!r}.", f"It has {', '.join(base)}.")
        # As in bee probe, a lone number is how many splits.
        lone = name == "split" and isinstance(given, int | str) and str(given).isdecimal()
        axes[name] = _values(name, kinds[name], f"1-{given}" if lone else given)
    if (count := math.prod(map(len, axes.values()))) > MOST_JOBS:
        raise OrthonetError(f"This grid has {count:,} jobs; the limit is {MOST_JOBS:,}. Split it.")
    # Seeds and splits vary fastest, so that a condition's rows stand together.
    names = sorted(axes, key=lambda name: (name in ("seed", "split"), list(base).index(name)))
    combinations = itertools.product(*(axes[name] for name in names))
    return [base | dict(zip(names, values, strict=True)) for values in combinations]


def _name(key: str) -> str:
    return _SINGULARS.get(key.lower(), key.lower().replace("-", "_"))


def _values(name: str, kind: type, given: Any) -> list[Any]:
    """One value, a list, or text such as ``250,500`` and ``1-5``."""
    convert, expected = _KINDS[kind]
    values: list[Any] = []
    for entry in map(str, listed(given)):
        for part in map(str.strip, [entry] if name in _FILES else entry.split(",")):
            if kind is int and (span := re.fullmatch(r"(\d{1,10}) *[-:–] *(\d{1,10})", part)):
                values += range(int(span[1]), int(span[2]) + 1)[: MOST_JOBS + 1]
                continue
            try:
                values.append(convert(part))
            except ValueError:
                cause = say("{} takes {}; got {!r}.", named(name), expected, part)
                raise OrthonetError(cause) from None
    if not values:
        cause = say("{} has no values in {!r}.", named(name), given)
        raise OrthonetError(cause, "Write a range as 1-5.")
    return list(dict.fromkeys(values))
