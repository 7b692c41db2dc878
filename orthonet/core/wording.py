"""Counts and lists of words, as notes and messages give them."""

from collections.abc import Iterable, Sequence


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """``1 word``, ``1,200 words``."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def examples(words: Iterable[str], most: int = 5, longest: int = 40) -> str:
    """The first few words, and how many more there are."""
    every = list(words)
    shortened = [word if len(word) <= longest else f"{word[:longest]}…" for word in every[:most]]
    shown = ", ".join(shortened)
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"


def left_out(entries: Sequence[str], reason: str) -> list[str]:
    """A note on the entries that a list lost, if it lost any."""
    if not entries:
        return []
    return [f"Left out {counted(len(entries), 'entry', 'entries')} {reason}: {examples(entries)}."]


def in_words(parts: Sequence[str], last: str = "and") -> str:
    """``a, b and c``."""
    return f" {last} ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def span(counts: Iterable[int]) -> str:
    """``12``, or ``12 to 13``."""
    distinct = sorted(set(counts))
    return " to ".join(f"{count:,}" for count in dict.fromkeys([distinct[0], distinct[-1]]))


def capital(text: str) -> str:
    """With its first letter a capital, and the rest as it is."""
    return text[:1].upper() + text[1:]
