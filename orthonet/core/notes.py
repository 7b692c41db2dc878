"""What the library has to say, as data that each front end words in its own way."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from string import Formatter
from typing import Literal

Wording = Callable[[Mapping[str, object]], str]
"""Writes options as a front end's user would type them. A value of None names the option alone."""


def as_keywords(settings: Mapping[str, object]) -> str:
    """The ``Wording`` of Python code."""
    return ", ".join(
        f"`{name}`"
        if value is None
        else f"{name}={json.dumps(value, ensure_ascii=False) if isinstance(value, str) else value}"
        for name, value in settings.items()
    )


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
    """A sentence that keeps its parts. With ``choices`` it is a question.

    ``options`` are those that it names, and ``option`` is the one that it is about.
    """

    cause: str
    remedy: str
    choices: tuple[Choice, ...]
    options: tuple[str, ...]
    level: Literal["info", "warning"] = "info"

    def __new__(cls, cause: str, remedy: str = "", choices: Iterable[Choice] = ()) -> "Note":
        choices = tuple(choices)
        if isinstance(cause, cls) and not (remedy or choices):
            return cause
        text = f"{cause} {remedy}" if remedy else str(cause)
        note = super().__new__(cls, "\n  ".join([text + ":" * bool(choices), *map(str, choices)]))
        note.cause, note.remedy, note.choices = str(cause), str(remedy), choices
        note.options = _options_in([*choices, cause, remedy])
        return note

    @property
    def option(self) -> str | None:
        return next(iter(self.options), None)

    @property
    def urgent(self) -> bool:
        """Whether a page must show it unasked: a question, or what calls itself a warning."""
        return bool(self.choices) or self.startswith("Warning:")


def warning(cause: str, remedy: str = "", choices: Iterable[Choice] = ()) -> Note:
    """A note that the result may be other than the user expects."""
    note = Note(say("Warning: {}", cause), remedy, choices)
    note.level = "warning"
    return note


class Alert(Note):
    """A note that stimuli are fewer or other than were asked for, or lack some of the user's."""

    urgent = True


class Exclusion(str):
    """A note that ``trials`` were left out. ``reason`` follows their number in a paper."""

    trials: int
    reason: str

    def __new__(cls, text: str, trials: int = 0, reason: str = "") -> "Exclusion":
        note = super().__new__(cls, text)
        note.trials, note.reason = trials, reason
        return note


def steps(notes: Iterable[str]) -> dict[str, int]:
    """How many trials were left out for each reason, in order."""
    counts: dict[str, int] = {}
    for note in notes:
        if isinstance(note, Exclusion):
            counts[note.reason] = counts.get(note.reason, 0) + note.trials
    return counts


def say(template: str, *values: object) -> Note:
    """Fill ``{}`` with values as ``str.format`` does, ``{seed}`` with that option, and
    ``{seed:2}`` with the option and a value. A user's text goes in ``values``, never the template.
    """
    text, shown, waiting = "", [], iter(values)
    for literal, option, spec, conversion in Formatter().parse(template):
        text += literal
        if option is not None:
            shown.append(value := named(option, spec or None) if option else next(waiting))
            text += repr(value) if conversion else format(value, "" if option else spec or "")
    note = Note(text)
    note.options = _options_in(shown)
    return note


def joined(separator: str, parts: Sequence[object]) -> Note:
    """As ``str.join``, but remembering the options that the parts name."""
    return say(separator.join(["{}"] * len(parts)), *parts)


def _options_in(parts: Iterable[object]) -> tuple[str, ...]:
    found: list[str] = []
    for part in parts:
        found += part.settings if isinstance(part, Choice) else getattr(part, "options", ())
    return tuple(dict.fromkeys(found))
