"""Declaring an option once, as a field of a frozen class.

A field with an ``Option`` is offered by every front end, and one without is for Python alone.
Modules of settings import nothing heavy, so that a list of the commands appears at once.
"""

import math
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import MISSING, dataclass, field, fields, replace
from numbers import Real
from typing import Any, Literal, NamedTuple, Self, TypeVar, cast, dataclass_transform

from orthonet.core.errors import OrthonetError, check_choice
from orthonet.core.files import with_column
from orthonet.core.notes import named, say
from orthonet.core.progress import Progress, silent

SEED = 1
_Value = TypeVar("_Value")


@dataclass(frozen=True, eq=False)
class Option:
    """``help`` may name other options as ``notes.say`` does."""

    help: str
    #: What its value looks like, such as FILE.
    shape: str | None = None
    low: int | None = None
    high: int | None = None
    #: Whether Python code may pass the limits, which then hold only for what a user types.
    lenient: bool = False
    choices: Collection[object] | Callable[[], Collection[object]] = ()
    #: Whether it takes several values, and what a front end then calls one of them.
    many: bool = False
    called: str | None = None
    #: Its value when it is given with none.
    alone: str | None = None
    #: What it names a place for: a folder, or a file in one of these formats (``core.suffixes``).
    writes: Literal["folder"] | tuple[str, ...] | None = None

    @property
    def allowed(self) -> Collection[object]:
        return self.choices() if callable(self.choices) else self.choices


class Declared(NamedTuple):
    """``kind`` is bool, int, float or str. ``default`` is ``MISSING`` if a value is required."""

    name: str
    kind: type
    default: Any
    option: Option


def option(default: _Value, help: str | Option, shape: str | None = None, **details: Any) -> _Value:
    """A keyword that every front end offers. ``help`` may be an ``Option`` that others share."""
    shared = help if isinstance(help, Option) else Option(help, shape, **details)
    return field(default=default, metadata={"option": shared})


def argument(option: Option | None = None, *, default: Any = MISSING, kw_only: bool) -> Any:
    """A field that Python also takes by position. mypy sees that only from ``kw_only=False``."""
    return field(default=default, metadata={"option": option}, kw_only=kw_only)


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(argument,))
class Settings:
    """Each subclass is a frozen dataclass. It adds the rules between its fields in ``check``."""

    def __init_subclass__(cls) -> None:
        dataclass(cls, frozen=True, kw_only=True)

    def __new__(cls, *args: Any, **given: Any) -> Self:
        self = super().__new__(cls)
        vars(self)["_given"] = tuple(given)
        return self

    def __post_init__(self) -> None:
        for name, kind, default, option in options_of(type(self)):
            value = getattr(self, name)
            if value is default or (value is None and kind is float):
                continue
            if isinstance(value, Iterator):
                vars(self)[name] = value = list(value)
            if option.low is not None and not option.lenient:
                vars(self)[name] = _number(name, value, kind, option.low, option.high)
            for each in (listed(value) if option.many else [value]) if option.choices else ():
                check_choice(name, each, option.allowed)

        self.check()

    def check(self) -> None:
        """Refuse values that cannot go together."""

    def refuse(self, names: Iterable[str], reason: str) -> None:
        """Stop if one of these options was given a value, since it cannot apply."""
        defaults = {field.name: field.default for field in fields(cast(Any, self))}
        for name in names:
            if listed(getattr(self, name)) != listed(defaults[name]):
                cause = say("{} has no effect {}.", named(name), reason)
                raise OrthonetError(cause, "Leave it out.")

    def idle(self, names: Iterable[str], reason: str) -> list[str]:
        """A warning for each of these options that was given a value which cannot apply."""
        defaults = {it.name: it.default for it in fields(cast(Any, self))}
        found = [name for name in names if listed(vars(self)[name]) != listed(defaults[name])]
        return [say("{} has no effect {}.", named(name), reason) for name in found]

    @property
    def given(self) -> tuple[str, ...]:
        """The keywords that the caller gave, even if with their default values."""
        return vars(self)["_given"]

    def part(self, base: Any) -> dict[str, Any]:
        """The values of one of its base classes, as keyword arguments."""
        return {it.name: getattr(self, it.name) for it in fields(base)}

    def changed(self, base: Any) -> list[str]:
        """The fields of one of its base classes that do not have their defaults."""
        return [it.name for it in fields(base) if listed(vars(self)[it.name]) != listed(it.default)]


def options_of(settings: Any) -> list[Declared]:
    """The class's own options, then those that it inherits."""
    known = {it.name: it for it in fields(settings) if it.metadata.get("option")}
    order = (name for base in settings.__mro__ for name in getattr(base, "__annotations__", ()))
    found = []
    for it in (known[name] for name in dict.fromkeys(order) if name in known):
        kinds = (kind for kind in (bool, int, float) if it.type in (kind, kind | None))
        found.append(Declared(it.name, next(kinds, str), it.default, it.metadata["option"]))
    return found


def listed(value: Any) -> list[Any]:
    """The values of an option that takes several, which may have been given one alone."""
    lone = isinstance(value, str | os.PathLike) or not hasattr(value, "__iter__")
    return [] if value is None else [value] if lone else list(value)


def refined(values: Sequence[_Value]) -> list[_Value]:
    """The values less any FILE that another names more closely, as FILE::COLUMN."""
    parts = (with_column(it) for it in values if isinstance(it, str) and "::" in it)
    closer = {file for file, column in parts if column}
    return [it for it in values if not (isinstance(it, str | os.PathLike) and str(it) in closer)]


def _number(name: str, value: Any, kind: type, low: float, high: float | None) -> Any:
    inside = isinstance(value, Real) and low <= float(value) < math.inf
    if inside and (high is None or value <= high) and (kind is float or value == int(value)):
        return kind(value)
    what = "a whole number" if kind is int else "a number"
    span = f", {low:,} or more" if high is None else f" from {low:,} to {high:,}"
    raise OrthonetError(say("{} must be {}{}; got {!r}.", named(name), what, span, value))


SEED_OPTION = Option("The same seed gives the same result.", low=0, high=2**32 - 1)


class Seeded(Settings):
    seed: int = option(SEED, replace(SEED_OPTION, lenient=True))


class Tracked(Settings):
    progress: Progress = silent
