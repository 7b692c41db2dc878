"""Experiment programs. Every file here is found, and its ``Program`` entries are tried."""

import re
from functools import cache

from orthonet.core.discovery import declared
from orthonet.responses.program import PLAIN, Program
from orthonet.tables.keys import matching
from orthonet.tables.table import Table


def recognise(keys: list[str]) -> Program:
    """The program that writes these headings, or PLAIN."""
    for program in _programs():
        if all(matching(keys, pattern) for pattern in program.signature):
            return program
    return PLAIN


def read_log(text: str, name: str, notes: list[str]) -> Table | None:
    """The table in a text, if it is in a program's own format."""
    for mark, parse in (program.log for program in _programs() if program.log):
        # A spreadsheet may have put quotation marks or empty cells in front.
        if re.search(rf'(?im)(^|\r)[ \t",;|]{{0,40}}({mark})', text[:5000]):
            return parse(re.split(r"\r\n?|\n", text), name, notes)
    return None


def suffixes() -> list[str]:
    """The suffixes that are some program's own."""
    return [suffix for program in _programs() for suffix in program.suffixes]


@cache
def _programs() -> list[Program]:
    return sorted(declared(__name__, Program), key=lambda program: program.rank)
