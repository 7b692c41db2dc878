"""The limits that users set on the measures of their stimuli."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from orthonet.core import Choice, OrthonetError, joined, listed, named, say
from orthonet.measures.registry import MEASURES, NUMERIC
from orthonet.stimuli.settings import Ranges

Bounds = tuple[float, float]

_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)"


def between(values: np.ndarray, bounds: Bounds) -> np.ndarray:
    """Which values lie within the bounds, both included, whatever the rounding error."""
    return (values >= bounds[0] - 1e-9) & (values <= bounds[1] + 1e-9)


def _measure_name(name: str, option: str, among: Sequence[str] = NUMERIC) -> str:
    """The measure that a user means by ``old20``, ``OLD20`` or ``p``."""
    for measure in among:
        if measure.lower() == name.strip().lower():
            return measure
    raise OrthonetError(
        say("{} cannot take the measure {!r}.", named(option), name),
        f"It takes {', '.join(among)}.",
    )


def read_spread(name: str | None) -> str | None:
    """The measure to spread over, which must be graded and not be held level."""
    graded = [measure for measure in NUMERIC if MEASURES[measure].kind == "real"]
    graded.remove("old20")
    return None if name is None else _measure_name(name, "spread", graded)


def read_ranges(ranges: Ranges) -> dict[str, Bounds]:
    """The lowest and highest value that each named measure may have."""
    found: dict[str, Bounds] = {}
    for name, given in _entries(ranges):
        name = _measure_name(name, "ranges")
        option = named("ranges", name)
        shown = joined(" or ", [named("ranges", f"{name}={span}") for span in ("1:2.5", ":2.5")])
        low, high = read_bounds(given, option, shown)
        before = found.get(name, (low, high))
        found[name] = read_bounds((max(low, before[0]), min(high, before[1])), option)
    return found


def read_tolerances(within: Mapping[str, float] | Iterable[str] | str) -> dict[str, float]:
    """How far each named measure may lie from the source word's."""
    found: dict[str, float] = {}
    for name, given in _entries(within):
        if not re.fullmatch(_NUMBER, str(given).strip()) or float(str(given)) < 0:
            template = "{within} takes a measure and a distance, such as old20=0.2; got {}={}."
            raise OrthonetError(say(template, name, given))
        name = _measure_name(name, "within")
        found[name] = min(float(str(given)), found.get(name, math.inf))
    return found


def read_bounds(given: object, option: Choice, example: str | Choice = "") -> Bounds:
    """``(1, 2)``, ``"1:2"`` or ``"1-2"``. An end may be left open, and one number is both ends."""
    if isinstance(given, tuple | list) and len(given) == 2:
        ends = list(given)
    elif re.fullmatch(_NUMBER, str(given).strip()):
        ends = [given, given]
    elif found := re.fullmatch(rf"({_NUMBER})?\s*[:–-]\s*({_NUMBER})?", str(given).strip()):
        ends = list(found.groups())
    else:
        raise OrthonetError(say("{} takes a range such as {}; got {!r}.", option, example, given))
    low = -math.inf if ends[0] is None else float(ends[0])
    high = math.inf if ends[1] is None else float(ends[1])
    if not low <= high:
        raise OrthonetError(
            say("{} runs from {:g} down to {:g}.", option, low, high), "Put the lower end first."
        )
    return low, high


def _entries(given: Mapping[str, object] | Iterable[str] | str) -> list[tuple[str, object]]:
    if isinstance(given, Mapping):
        return list(given.items())
    return [text.partition("=")[::2] for text in listed(given)]
