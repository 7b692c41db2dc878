"""The one exception for mistakes that a user can put right."""

import importlib
from collections.abc import Collection, Iterable
from types import ModuleType

from orthonet.core.notes import Choice, Note, named, say


class OrthonetError(ValueError):
    """Bad input, or a question about it. The message names the cause and the remedy.

    ``cause`` and ``remedy`` are its parts, and ``option`` is the argument that it is about, if
    any. Each of ``choices`` has the ``settings`` that answer the question, and a ``hint``.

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
