"""Headings compared without regard to how they were typed."""

import re
import unicodedata
from collections.abc import Iterable


def key(heading: str) -> str:
    """A heading without case, accents, spaces or punctuation, and without Gorilla's prefix."""
    folded = unicodedata.normalize("NFKD", heading).casefold().removeprefix("spreadsheet:")
    return "".join(filter(str.isalnum, folded))


def words_of(heading: str) -> list[str]:
    """The words of a heading such as "TL prime", target_word or TargetWord, in lower case."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", heading)
    return re.findall(r"[^\W\d_]+", parted.lower())


def matching(keys: list[str], pattern: str) -> list[int]:
    """The positions of the keys that match."""
    match = re.compile(pattern).fullmatch
    return [column for column, each in enumerate(keys) if each and match(each)]


def heading_for(name: str, headings: Iterable[object]) -> str | None:
    """The heading that a user means by a name: that very one, or one that was typed otherwise."""
    names = list(map(str, headings))
    if name.strip() in names:
        return name.strip()
    return next((heading for heading in names if key(heading) == key(name)), None)
