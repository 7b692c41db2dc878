"""Replacing the items that a user struck out with ``exclude``, while all others stay."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple, TypeVar

from orthonet.core import counted, examples, say, warning

_Place = TypeVar("_Place")
_MOST_NAMED = 20


class Replacement(NamedTuple):
    """``new`` is empty if nothing could take the place. ``source`` is the word or the cell that
    the place belongs to."""

    old: str
    new: str
    source: str


def replace_struck(
    struck: Collection[str],
    *,
    ban: Callable[[str], None],
    places_of: Callable[[str], Iterable[_Place]],
    refill: Callable[[_Place], Replacement],
) -> list[str]:
    """Replace the struck strings in a finished set, in the order of the user's list.

    A string is banned only when its turn comes. So only the strings before it bear on its
    replacement, and adding to the end of the list keeps the earlier replacements.

    Parameters
    ----------
    struck : collection of str
        Normalised strings, which need not be items.
    ban : callable
        Makes sure that a string is never chosen again.
    places_of : callable
        The places in the set that must be filled anew if a string goes.
    refill : callable
        Puts the best other item in a place. The place may keep its item.

    Returns
    -------
    list of str
        Warnings that name what was replaced, what was lost and what was never an item.
    """
    replacements = {}
    for string in struck:
        ban(string)
        for place in list(places_of(string)):
            replacement = refill(place)
            if replacement.old and replacement.new != replacement.old:
                replacements[replacement.old] = replacement
    return _warnings(struck, replacements)


def _warnings(struck: Collection[str], replacements: Mapping[str, Replacement]) -> list[str]:
    unused = [string for string in struck if string not in replacements]
    replaced = [f"{old} by {new}" for old, new, _ in replacements.values() if new]
    lost = [f"{old} (from {source})" for old, new, source in replacements.values() if not new]
    causes = []
    if unused:
        template = "{} of {exclude} never came up. Check their spelling: {}."
        causes.append(say(template, counted(len(unused), "string"), examples(unused, _MOST_NAMED)))
    if replaced:
        template = "Replaced {} of {exclude}, and kept the rest: {}."
        number = counted(len(replaced), "item")
        causes.append(say(template, number, examples(replaced, _MOST_NAMED)))
    if lost:
        template = "nothing could replace {} of {exclude}, so the set is short: {}."
        causes.append(say(template, counted(len(lost), "item"), examples(lost, len(lost))))
    return [warning(cause) for cause in causes]
