"""Declaring an option once, as a field of a frozen class.

A field with an ``Option`` is offered by every front end, and one without is for Python alone.
Modules of settings import nothing heavy, so that a list of the commands appears at once.
"""

import math
import os
from collections.abc import Callable, Collection
from dataclasses import MISSING, dataclass, fields
from numbers import Real
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

from orthonet.core.errors import OrthonetError, check_choice
from orthonet.core.notes import named, say
from orthonet.core.progress import Progress, silent

SEED = 1


@dataclass(frozen=True, eq=False)
class Option:
    """``help`` may name other options as ``notes.say`` does."""

    help: str
    #: What its value looks like, such as FILE.
    shape: str | None = None
    low: float | None = None
    high: float | None = None
    choices: Collection[object] | Callable[[], Collection[object]] = ()
    #: Whether it takes several values, and what a front end then calls one of them.
    many: bool = False
    called: str | None = None
    #: Its value when it is given with none.
    alone: str | None = None
    writes: Literal["file", "folder"] | None = None

    @property
    def allowed(self) -> Collection[object]:
        return self.choices() if callable(self.choices) else self.choices


class Declared(NamedTuple):
    """``kind`` is bool, int, float or str. ``default`` is ``MISSING`` if a value is required."""

    name: str
    kind: type
    default: Any
    option: Option


@dataclass(frozen=True)
class Settings:
    """Checks every field against its ``Option``. A subclass adds the rules between fields."""

    def __new__(cls, *args: Any, **given: Any) -> Self:
        self = super().__new__(cls)
        vars(self)["_given"] = tuple(given)
        return self

    def __post_init__(self) -> None:
        for name, kind, default, option in options_of(type(self)):
            value = getattr(self, name)
            if value is default:
                continue
            if option.low is not None:
                vars(self)[name] = _number(name, value, kind, option.low, option.high)
            for each in (listed(value) if option.many else [value]) if option.choices else ():
                check_choice(name, each, option.allowed)

    @property
    def given(self) -> tuple[str, ...]:
        """The keywords that the caller gave, even if with their default values."""
        return vars(self)["_given"]

    def part(self, kind: type["Settings"]) -> dict[str, Any]:
        """The values of one of its base classes, as keyword arguments."""
        return {field.name: getattr(self, field.name) for field in fields(kind)}

    def changed(self, kind: type["Settings"]) -> list[str]:
        """The fields of one of its base classes that do not have their defaults."""
        return [
            field.name
            for field in fields(kind)
            if listed(getattr(self, field.name)) != listed(field.default)
        ]


def options_of(settings: type[Settings]) -> list[Declared]:
    """The class's own options, then those that it inherits."""
    known = {field.name: field for field in fields(settings)}
    order = (name for base in settings.__mro__ for name in getattr(base, "__annotations__", ()))
    found = []
    for field in (known[name] for name in dict.fromkeys(order) if name in known):
        if hasattr(field.type, "__metadata__"):
            annotation, option = get_args(field.type)
            kinds = (kind for kind in (bool, int, float) if annotation in (kind, kind | None))
            found.append(Declared(field.name, next(kinds, str), field.default, option))
    return found


def required(declared: Declared) -> bool:
    return declared.default is MISSING


def listed(value: Any) -> list[Any]:
    """The values of an option that takes several, which may have been given one alone."""
    lone = isinstance(value, str | os.PathLike) or not hasattr(value, "__iter__")
    return [] if value is None else [value] if lone else list(value)


def _number(name: str, value: Any, kind: type, low: float, high: float | None) -> Any:
    inside = isinstance(value, Real) and low <= float(value) < math.inf
    if inside and (high is None or value <= high) and (kind is float or value == int(value)):
        return int(value) if kind is int else value
    what = "a whole number" if kind is int else "a number"
    span = f", {low:,} or more" if high is None else f" from {low:,} to {high:,}"
    raise OrthonetError(say("{} must be {}{}; got {!r}.", named(name), what, span, value))


SEED_HELP = "The same seed gives the same result."


@dataclass(frozen=True, kw_only=True)
class Seeded(Settings):
    seed: Annotated[int, Option(SEED_HELP, low=0)] = SEED


@dataclass(frozen=True, kw_only=True)
class Tracked(Settings):
    progress: Progress = silent
