"""The exception for mistakes that a user can put right, and the warning for doubtful results."""

import importlib
from collections.abc import Collection, Iterable
from types import ModuleType

from orthonet.core.notes import WARNING_PREFIX, Choice, Note, named, say


class OrthonetError(ValueError):
    """Bad input, or a question about it. The message names the cause and the remedy.

    Attributes
    ----------
    cause, remedy : str
        The two parts of the message.
    option : str or None
        The argument that it is about, if any.
    choices : tuple
        The answers to a question. Each has the ``settings`` to add to the call, and a ``hint``.

    Examples
    --------
    >>> import orthonet
    >>> try:
    ...     orthonet.make_nonwords(method="shuffle")
    ... except orthonet.OrthonetError as error:
    ...     print(error.option, error.choices[1].settings)
    method {'method': 'scramble'}
    """

    def __init__(self, cause: str = "", remedy: str = "", choices: Iterable[Choice] = ()) -> None:
        note = Note(cause, remedy, choices)
        super().__init__(note)
        self.cause, self.remedy = note.cause, note.remedy
        self.option, self.choices = note.option, note.choices


class CannotApply(OrthonetError):
    """``option`` was given, but can have no effect on this run."""


class OrthonetWarning(UserWarning):
    """A result may be other than you expect.

    A function issues one for each of its result's notes whose ``level`` is ``"warning"``.

    Attributes
    ----------
    note : str
        That note, with its ``cause``, ``remedy`` and ``choices``.

    Examples
    --------
    To stop a script at the first one:

    >>> import warnings, orthonet
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", orthonet.OrthonetWarning)
    ...     orthonet.score("cat", measures=["length"])["length"].tolist()
    [3]
    """

    def __init__(self, note: str = "") -> None:
        super().__init__(note.removeprefix(WARNING_PREFIX))
        self.note = Note(note)


def no_effect(option: str, reason: str, remedy: str = "Leave it out.") -> CannotApply:
    """The refusal of an option. ``reason`` follows the words "has no effect"."""
    return CannotApply(say("{} has no effect {}.", named(option), reason), remedy)


def check_choice(option: str, value: object, allowed: Collection[object]) -> None:
    """Refuse a value that is not among the allowed ones, and offer those."""
    if value not in tuple(allowed):
        cause = say("{} cannot be {!r}.", named(option), value)
        raise OrthonetError(cause, "Choose one", (named(option, each) for each in allowed))


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that only an optional extra installs."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise OrthonetError(
            f"This needs the package {module}, which is not installed.",
            f'In the orthonet folder, run: pip install ".[{extra}]"',
        ) from error
