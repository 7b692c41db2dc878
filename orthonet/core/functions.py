"""Public functions, whose arguments are the fields of a class of settings."""

import inspect
import os
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

from orthonet.core.errors import OrthonetError
from orthonet.core.files import one_job, reading, with_column
from orthonet.core.notes import as_keywords, say, worded
from orthonet.core.settings import Settings, listed, options_of

_Arguments = ParamSpec("_Arguments")
_Settings = TypeVar("_Settings", bound=Settings)
_Result = TypeVar("_Result", covariant=True)


def public(
    settings: Callable[_Arguments, _Settings], *, rest: str | None = None
) -> Callable[[Callable[[_Settings], _Result]], Callable[_Arguments, _Result]]:
    """Make a function of ``settings`` into one that takes their fields, with their types and help.

    ``rest`` names a ``**`` parameter that a release had, and that the signature therefore keeps.
    """

    def decorate(run: Callable[[_Settings], _Result]) -> Callable[_Arguments, _Result]:
        names = inspect.signature(settings).parameters

        @wraps(run)
        def function(*args: _Arguments.args, **given: _Arguments.kwargs) -> _Result:
            for name in given.keys() - names:
                raise OrthonetError(
                    f"{run.__name__} has no argument {name!r}.", f"It takes {', '.join(names)}."
                )
            with one_job():
                return run(_declared(settings(*args, **given)))

        _present(function, settings, rest)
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
    """As ``public``, for a function that also gets the other keywords, as ``rest``."""

    def decorate(run: Callable[[_Settings, dict[str, Any]], _Result]) -> Any:
        @wraps(run)
        def function(**given: Any) -> _Result:
            own = {
                name: given.pop(name)
                for name in given.keys() & inspect.signature(settings).parameters
            }
            with one_job():
                return run(_declared(cast(Any, settings)(**own)), given)

        _present(function, settings, rest)
        return function

    return decorate


def _declared(settings: _Settings) -> _Settings:
    """The files that options name are inputs from the start, though they be read late or never."""
    for it in options_of(type(settings)):
        value = getattr(settings, it.name) if it.option.shape == "FILE" else None
        for path in listed(value) if it.option.many else [value]:
            if isinstance(path, str | os.PathLike):
                reading(with_column(path)[0])
    return settings


def _present(function: Any, settings: Any, rest: str | None) -> None:
    """Have ``help`` and ``inspect`` show the settings as the function's own arguments."""
    parameters = list(inspect.signature(settings).parameters.values())
    parameters += [inspect.Parameter(rest, inspect.Parameter.VAR_KEYWORD)] if rest else []
    result = function.__annotations__["return"]
    function.__signature__ = inspect.Signature(parameters, return_annotation=result)
    function.__annotations__ = {"return": result}
    with worded(as_keywords):
        lines = [f"{it.name}: {say(it.option.help)}" for it in options_of(settings)]
    function.__doc__ = "\n    ".join([f"{inspect.getdoc(function)}\n\nOptions:", *lines])
