"""Headings compared without regard to how they were typed."""

import re
import unicodedata


def key(heading: str) -> str:
    """A heading without case, accents, spaces or punctuation, and without Gorilla's prefix."""
    folded = unicodedata.normalize("NFKD", heading).casefold().removeprefix("spreadsheet:")
    return "".join(filter(str.isalnum, folded))


def matching(keys: list[str], pattern: str) -> list[int]:
    """The positions of the keys that match."""
    match = re.compile(pattern).fullmatch
    return [column for column, each in enumerate(keys) if each and match(each)]
