"""Public functions, whose arguments are the fields of a class of settings."""

import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

from orthonet.core.docstrings import with_parameters
from orthonet.core.errors import OrthonetError, OrthonetWarning
from orthonet.core.files import in_job, one_job, reading, with_column
from orthonet.core.notes import Note
from orthonet.core.record import python_call, started_by, uses_seed
from orthonet.core.settings import Settings, options_of

_Arguments = ParamSpec("_Arguments")
_Settings = TypeVar("_Settings", bound=Settings)
_Result = TypeVar("_Result", covariant=True)

# From ``_finished``, past the public function, to the line that called it.
_CALLER = 3
_EXTRA_NOTES: ContextVar[list[Note]] = ContextVar("extra_notes")


def public(
    settings: Callable[_Arguments, _Settings],
) -> Callable[[Callable[[_Settings], _Result]], Callable[_Arguments, _Result]]:
    """Make a function of ``settings`` into one that takes their fields, with their types and help.

    It issues its result's warnings as Python's, unless it is a step of a larger job.
    """

    def decorate(run: Callable[[_Settings], _Result]) -> Callable[_Arguments, _Result]:
        names = inspect.signature(settings).parameters

        @wraps(run)
        def function(*args: _Arguments.args, **given: _Arguments.kwargs) -> _Result:
            unknown = [name for name in given if name not in names]
            if unknown:
                cause = f"{run.__name__} has no argument {unknown[0]!r}."
                raise OrthonetError(cause, f"It takes {', '.join(names)}.")
            with _call(run, dict(zip(names, args, strict=False)) | given) as extra_notes:
                result = run(_declared(settings(*args, **given)))
            return _finished(result, extra_notes)

        _present(function, settings)
        return function

    return decorate


class OpenEnded(Protocol[_Arguments, _Result]):
    """A function that takes its settings, and any other keywords too."""

    @overload
    def __call__(self, *args: _Arguments.args, **given: _Arguments.kwargs) -> _Result: ...
    @overload
    def __call__(self, **given: Any) -> _Result: ...


def open_ended(
    settings: Callable[_Arguments, _Settings], *, rest: str
) -> Callable[[Callable[[_Settings, dict[str, Any]], _Result]], OpenEnded[_Arguments, _Result]]:
    """As ``public``, for a function that also gets the other keywords, as ``**rest``."""

    def decorate(run: Callable[[_Settings, dict[str, Any]], _Result]) -> Any:
        names = inspect.signature(settings).parameters

        @wraps(run)
        def function(**given: Any) -> _Result:
            own = {name: value for name, value in given.items() if name in names}
            others = {name: value for name, value in given.items() if name not in names}
            with _call(run, given) as extra_notes:
                result = run(_declared(cast(Any, settings)(**own)), others)
            return _finished(result, extra_notes)

        _present(function, settings, inspect.Parameter(rest, inspect.Parameter.VAR_KEYWORD))
        return function

    return decorate


def notes_of(result: object) -> tuple[Note, ...]:
    """A DataFrame has its notes in ``attrs``, and may have a user's column called notes."""
    attrs = getattr(result, "attrs", None)
    notes = getattr(result, "notes", ()) if attrs is None else attrs.get("notes", ())
    return tuple(map(Note, notes))


def also_warn(notes: Iterable[str]) -> None:
    """Have the public function that is running issue the warnings among these notes.

    It is for a result that has no place for notes, such as an array.
    """
    _EXTRA_NOTES.get([]).extend(map(Note, notes))


@contextmanager
def _call(run: Callable, arguments: Mapping[str, object]) -> Iterator[list[Note]]:
    extra_notes: list[Note] = []
    token = _EXTRA_NOTES.set(extra_notes)
    try:
        with one_job(), started_by(partial(python_call, run.__name__, arguments)):
            yield extra_notes
    finally:
        _EXTRA_NOTES.reset(token)


def _finished(result: Any, extra_notes: Iterable[Note]) -> Any:
    """Give every note of a result a level. Whoever began the job tells the user of its warnings."""
    notes = notes_of(result)
    if hasattr(result, "attrs"):
        holder = result.attrs
        of_the_fit = ()
    else:
        # A result's dataclass is frozen, so its fields are reached through its dictionary.
        holder = getattr(result, "__dict__", {})
        of_the_fit = getattr(result, "warnings", ())
    if "notes" in holder:
        holder["notes"] = notes
    if not in_job():
        others = [note for note in (*notes, *extra_notes) if note.level == "warning"]
        for note in dict.fromkeys([*of_the_fit, *others]):
            warnings.warn(OrthonetWarning(note), stacklevel=_CALLER)
    return result


def _declared(settings: _Settings) -> _Settings:
    """Tell the job of its seed and its inputs, though those may be read late or never."""
    uses_seed(getattr(settings, "seed", None))
    for declared in options_of(type(settings)):
        if declared.option.shape != "FILE":
            continue
        for path in declared.entries(getattr(settings, declared.name)):
            if isinstance(path, str | os.PathLike):
                reading(with_column(path)[0])
    return settings


def _present(function: Any, settings: Any, *others: inspect.Parameter) -> None:
    """Have ``help`` and ``inspect`` show the settings as the function's own arguments."""
    parameters = [*inspect.signature(settings).parameters.values(), *others]
    result = function.__annotations__["return"]
    function.__signature__ = inspect.Signature(parameters, return_annotation=result)
    function.__annotations__ = {"return": result}
    function.__doc__ = with_parameters(
        inspect.getdoc(function) or "", parameters, options_of(settings)
    )
