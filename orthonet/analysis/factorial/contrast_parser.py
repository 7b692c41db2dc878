"""Reading a planned contrast, such as ``(a:x - a:y) - (b:x - b:y)``."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from orthonet.analysis.factorial.expressions import Expression
from orthonet.analysis.factorial.formula import MAX_LENGTH
from orthonet.analysis.factorial.grid import Grid, Levels
from orthonet.core import OrthonetError, examples, say
from orthonet.tables.numbers import is_number

_EXAMPLE = 'An example is "(a:x - a:y) - (b:x - b:y)", where a, b, x and y are levels.'
_NAME = re.compile(r"[^\s+\-*/():]+")


class Planned(NamedTuple):
    """The sum of the ``means`` times their ``weights``."""

    text: str
    means: Sequence[Levels]
    weights: Sequence[float]

    def rows(self, grid: Grid) -> np.ndarray:
        """Each mean, as weights on the coefficients."""
        return np.array([grid.mean(levels) for levels in self.means])


def parse_contrasts(texts: Sequence[str], grid: Grid, never_pooled: str | None) -> list[Planned]:
    """One that names no level of the factor that is ``never_pooled`` is taken at each of them."""
    plans = []
    for text in texts:
        planned = _parse(text, grid)
        if never_pooled is None or any(never_pooled in levels for levels in planned.means):
            plans.append(planned)
        else:
            plans += _at_each_level(planned, never_pooled, grid)
    for planned in plans:
        if np.allclose(planned.weights @ planned.rows(grid), 0):
            cause = say("{contrasts}: {!r} is 0 in this model, whatever the data.", planned.text)
            raise OrthonetError(cause, "A difference of differences needs the interaction.")
    return plans


def _at_each_level(planned: Planned, factor: str, grid: Grid) -> list[Planned]:
    """At those that have all its cells. If none has, it compares the kinds, and stays as it is."""
    plans = []
    for level in grid.cells[factor].cat.categories:
        means = [{**levels, factor: level} for levels in planned.means]
        if grid.has_all(means):
            plans.append(Planned(f"{planned.text}, at {factor} = {level}", means, planned.weights))
    return plans or [planned]


def _parse(text: str, grid: Grid) -> Planned:
    """Arithmetic on levels, in which ``a:x`` is the cell that has both a and x."""
    if len(text) > MAX_LENGTH:
        raise OrthonetError(f"A contrast can have {MAX_LENGTH:,} characters; got {len(text):,}.")
    spellings = _spellings(grid)
    longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    level = rf"(?<![\w.])(?:{longest_first})(?![\w.])"
    means: list[Levels] = []

    def placeholder(cell: re.Match[str]) -> str:
        means.append(_levels(re.findall(level, cell[0]), spellings, grid))
        return f"v{len(means) - 1}"

    tight = re.sub(r"\s*=\s*", "=", text.casefold())
    any_cell = rf"{level}(?:\s*:\s*{level})*"
    other_words = _NAME.findall(re.sub(any_cell, " ", tight))
    if unknown := [word for word in other_words if not is_number(word)]:
        cause = say("{contrasts}: the model has no level {}.", examples(dict.fromkeys(unknown)))
        raise OrthonetError(cause, f"It has {examples(_full_names(grid), 30)}.")
    source = re.sub(any_cell, placeholder, tight).strip()
    weights = _weights(source, len(means))
    if weights is None:
        raise OrthonetError(say("{contrasts}: cannot read {!r} as a sum of means.", text), _EXAMPLE)
    if not np.isclose(weights.sum(), 0):
        cause = say("{contrasts}: the weights in {!r} add up to {:g}, not 0.", text, weights.sum())
        raise OrthonetError(cause, "For one level against two, write a - (b + c) / 2.")
    return Planned(text, means, weights.tolist())


def _full_names(grid: Grid) -> list[str]:
    return [f"{name}={level}" for name in grid.cells for level in grid.cells[name].cat.categories]


def _spellings(grid: Grid) -> dict[str, list[tuple[str, str]]]:
    """What each way of writing a level may mean. A number alone is a weight."""
    spellings: dict[str, list[tuple[str, str]]] = {}
    for name in map(str, grid.cells):
        for level in grid.cells[name].cat.categories:
            ways = [f"{name}={level}", f"`{level}`", *([] if is_number(level) else [level])]
            for way in ways:
                spellings.setdefault(way.casefold(), []).append((name, level))
    if not spellings:
        raise OrthonetError(say("{contrasts} compares levels, and the model has no factor."))
    return spellings


def _levels(written: list[str], spellings: dict[str, list[tuple[str, str]]], grid: Grid) -> Levels:
    for way in written:
        if len(spellings[way]) > 1:
            options = " or ".join(f"{name}={level}" for name, level in spellings[way])
            raise OrthonetError(
                say("{contrasts}: several factors have {}.", way), f"Write {options}."
            )
    levels = dict(spellings[way][0] for way in written)
    if len(levels) < len(written) or grid.mean(levels) is None:
        raise OrthonetError(say("{contrasts}: there is no cell {}.", ":".join(written)), _EXAMPLE)
    return levels


def _weights(source: str, count: int) -> np.ndarray | None:
    """Each mean's weight is the sum's value where it is 1 and the others 0. None if the arithmetic
    is no weighted sum."""
    names = tuple(map(str, range(count)))
    probe = np.arange(2, count + 2) ** 1.5
    points = np.column_stack([np.eye(count), probe])
    try:
        values, _ = Expression(source, names).evaluate(dict(zip(names, points, strict=True)))
    except OrthonetError:
        return None
    weights, at_probe = values[:-1], values[-1]
    return weights if np.isclose(weights @ probe, at_probe) else None
