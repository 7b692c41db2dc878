"""Experiment programs. Every file here is found, and its ``Program`` entries are tried."""

from functools import cache

from orthonet.core.discovery import declared
from orthonet.responses.program import PLAIN, Program
from orthonet.tables.keys import matching


def recognise(keys: list[str]) -> Program:
    """The program that writes these headings, or PLAIN."""
    for program in _programs():
        if all(matching(keys, pattern) for pattern in program.signature):
            return program
    return PLAIN


@cache
def _programs() -> list[Program]:
    return sorted(declared(__name__, Program), key=lambda program: program.rank)
