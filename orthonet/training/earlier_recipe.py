"""Folders that were begun when ``fast`` was the default recipe."""

from collections.abc import Collection

from orthonet.core import PathLike, say


def keeps_to_fast(folder: PathLike, recipes: Collection[object], notes: list[str]) -> bool:
    """Whether its work, done by these ``recipes``, goes on with ``fast`` when none is named."""
    keeps = "fast" in recipes and "standard" not in recipes
    if keeps:
        notes.append(say("{} was begun with {recipe:fast}, and goes on with it.", folder))
    return keeps
