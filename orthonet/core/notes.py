"""What the library has to say, as data that each front end words in its own way."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from string import Formatter
from typing import Literal

Level = Literal["info", "warning"]
WARNING_PREFIX = "Warning: "

Wording = Callable[[Mapping[str, object]], str]
"""Writes options as a front end's user would type them. A value of None names the option alone."""


def as_keywords(settings: Mapping[str, object]) -> str:
    """The ``Wording`` of Python code."""
    return ", ".join(_as_keyword(name, value) for name, value in settings.items())


def _as_keyword(name: str, value: object) -> str:
    if value is None:
        return f"`{name}`"
    if isinstance(value, str):
        value = json.dumps(value, ensure_ascii=False)
    return f"{name}={value}"


WORDING: ContextVar[Wording] = ContextVar("wording", default=as_keywords)


@contextmanager
def worded(wording: Wording) -> Iterator[None]:
    """Have every note and error that arises inside use this wording."""
    token = WORDING.set(wording)
    try:
        yield
    finally:
        WORDING.reset(token)


@dataclass(frozen=True)
class Choice:
    """An answer to a question: the keyword arguments to add, and a hint at what they mean."""

    settings: Mapping[str, object]
    hint: str = ""

    def __str__(self) -> str:
        return WORDING.get()(self.settings) + (f"  ({self.hint})" if self.hint else "")


def named(option: str, value: object = None) -> Choice:
    """An option, for a sentence that learns only at run time which one it is about."""
    return Choice({option: value})


class Note(str):
    """A message about a result. It is a string, which also keeps its parts.

    Attributes
    ----------
    level : {"info", "warning"}
        A warning says that the result may be other than you expect.
    cause, remedy : str
        What happened, and what can be done about it. The remedy may be empty.
    choices : tuple of Choice
        If the note is a question, its answers. Each has the ``settings`` to add, and a ``hint``.
    options : tuple of str
        The options that it names.
    """

    level: Level
    cause: str
    remedy: str
    choices: tuple[Choice, ...]
    options: tuple[str, ...]

    def __new__(cls, cause: str, remedy: str = "", choices: Iterable[Choice] = ()) -> "Note":
        choices = tuple(choices)
        if isinstance(cause, cls) and not (remedy or choices):
            return cause
        text = f"{cause} {remedy}" if remedy else str(cause)
        if choices:
            text = "\n  ".join([f"{text}:", *map(str, choices)])
        note = super().__new__(cls, text)
        note.cause, note.remedy, note.choices = str(cause), str(remedy), choices
        note.options = _options_in([*choices, cause, remedy])
        note.level = _highest_level([cause, remedy])
        return note

    def __add__(self, other: str) -> "Note":
        return joined("", [self, other]) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> "Note":
        return joined("", [other, self]) if isinstance(other, str) else NotImplemented

    @property
    def option(self) -> str | None:
        """The option that it is about, if any."""
        return next(iter(self.options), None)

    @property
    def urgent(self) -> bool:
        """Whether a page must show it unasked: a warning, or a question."""
        return self.level == "warning" or bool(self.choices)


def warning(cause: str, remedy: str = "", choices: Iterable[Choice] = ()) -> Note:
    """A note that the result may be other than the user expects."""
    if _highest_level([cause]) != "warning":
        cause = joined("", [WARNING_PREFIX, cause])
    note = Note(cause, remedy, choices)
    note.level = "warning"
    return note


def restored(text: str, level: Level | None = None) -> Note:
    """A note from a stored file. In one that has no levels, a warning is known by its prefix."""
    note = Note(str(text))
    note.level = level or ("warning" if text.startswith(WARNING_PREFIX) else "info")
    return note


def say(template: str, *values: object) -> Note:
    """Fill ``{}`` with values as ``str.format`` does, ``{seed}`` with that option, and
    ``{seed:2}`` with the option and a value. A user's text goes in ``values``, never the template.

    If one of the values is a warning, so is the whole.
    """
    pieces: list[str] = []
    shown: list[object] = []
    waiting = iter(values)
    for literal, option, spec, conversion in Formatter().parse(template):
        pieces.append(literal)
        if option:
            shown.append(named(option, spec or None))
            pieces.append(str(shown[-1]))
        elif option is not None:
            shown.append(next(waiting))
            pieces.append(repr(shown[-1]) if conversion else format(shown[-1], spec or ""))
    note = Note("".join(pieces))
    note.options = _options_in(shown)
    note.level = _highest_level(shown)
    return note


def joined(separator: str, parts: Sequence[object]) -> Note:
    """As ``str.join``, but keeping the parts' highest level and the options that they name."""
    return say(separator.join(["{}"] * len(parts)), *parts)


def _highest_level(parts: Iterable[object]) -> Level:
    levels = {part.level for part in parts if isinstance(part, Note)}
    return "warning" if "warning" in levels else "info"


def _options_in(parts: Iterable[object]) -> tuple[str, ...]:
    found: list[str] = []
    for part in parts:
        found += part.settings if isinstance(part, Choice) else getattr(part, "options", ())
    return tuple(dict.fromkeys(found))
