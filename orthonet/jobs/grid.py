"""A sweep's grid: its settings, from options or a TOML file, and the jobs that they multiply to."""

import itertools
import math
import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from typing import Any

from orthonet.core import OrthonetError, PathLike, listed, named, say
from orthonet.core.settings import options_of
from orthonet.jobs.settings import PLURALS, PROBE_AXES, TRAINING_AXES, SweepSettings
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
        grid = _renamed(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise OrthonetError(
            f'{path} is not TOML: {error}. Write lines like hidden = [250, 500] and seeds = "1-5".'
        ) from error
    for name, value in grid.items():
        if expected := _misfit(name, value):
            raise OrthonetError(f"In {path}, {name} is {value!r}.", f"Write {expected}.")
    return grid


def _misfit(name: str, value: Any) -> str | None:
    """What a setting of the file should be, if it is of another type."""
    own, each = {it.name: it for it in options_of(SweepSettings)}, listed(value)
    if name == "slurm":
        return None if isinstance(value, dict) else "a [slurm] table, with its settings below it"
    if name == "progress":
        return "no such setting"
    if name not in own:
        plain = not isinstance(value, dict) and not any(isinstance(it, dict | list) for it in each)
        if name in _FILES and not (plain and all(isinstance(it, str) for it in each)):
            return "text in quotes, or a list of such"
        return None if plain else "a value, or a list of values"
    kind, many = own[name].kind, own[name].option.many
    if kind is bool:
        return None if value in (True, False) else "true or false, without quotes"
    if kind is not str:
        return None if type(value) in (int, float) else "a number, without quotes"
    each = value if many and isinstance(value, list) else [value]
    return None if all(isinstance(it, str) for it in each) else "text in quotes"


def expand(grid: Mapping[str, Any]) -> list[Job]:
    """Every combination of the grid's values. A grid that has ``splits`` is of the probe."""
    axes = _renamed(grid)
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


def _renamed(grid: Mapping[str, Any]) -> dict[str, Any]:
    keys: dict[str, str] = {}
    for key in grid:
        name = _SINGULARS.get(key.lower(), key.lower().replace("-", "_"))
        if keys.setdefault(name, key) != key:
            raise OrthonetError(f"{keys[name]} and {key} are one setting.", "Give it once.")
    return {name: grid[key] for name, key in keys.items()}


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
