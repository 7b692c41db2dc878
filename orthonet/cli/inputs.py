"""Reading the file that a command is given."""

from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from orthonet.cli import output
from orthonet.tables.settings import ItemFile

if TYPE_CHECKING:
    from orthonet.tables.word_lists import Strings


def strings(file: str, given: dict[str, Any]) -> "Strings":
    """Its strings, by the options that this takes out of ``given``. The notes are shown at once."""
    from orthonet.tables.word_lists import read_strings

    how = {option.name: given.pop(option.name, None) for option in fields(ItemFile)}
    found = read_strings(file, **how)
    output.note(*found.notes)
    return replace(found, notes=())
