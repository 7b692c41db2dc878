"""How many nonwords are wanted, and from which source words."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from orthonet.core import OrthonetError, counted, named, say, warning
from orthonet.lexicon.alphabet import MAX_LETTERS
from orthonet.stimuli.limits import read_bounds
from orthonet.stimuli.nonwords.settings import PAPER_PER_LENGTH, NonwordSettings

PAPER_LENGTHS = range(5, 9)


class Group(NamedTuple):
    """A part of the request. ``length`` is None if its sources may have any."""

    sources: list[str]
    wanted: int
    length: int | None = None


def groups_of(
    lengths: Mapping[str, int], settings: NonwordSettings, notes: list[str]
) -> list[Group]:
    """The parts of a request. ``lengths`` has every source word's."""
    asked = _read_lengths(settings.lengths)
    own_words = settings.words is not None
    if settings.count is None and not settings.one_each:
        default = sorted(set(lengths.values())) if own_words else PAPER_LENGTHS
        wanted = settings.per_length or PAPER_PER_LENGTH
        return [
            Group([word for word in lengths if lengths[word] == length], wanted, length)
            for length in asked or default
        ]
    sources = [word for word in lengths if asked is None or lengths[word] in asked]
    if not sources:
        raise OrthonetError("No source word has any of those lengths.", say("Change {lengths}."))
    if own_words and len(sources) < len(lengths):
        number = counted(len(lengths) - len(sources), "word")
        notes.append(warning(f"Left out {number} of other lengths."))
    return [Group(sources, settings.count or len(sources))]


def _read_lengths(lengths: str | Iterable[int] | None) -> list[int] | None:
    if lengths is None:
        return None
    found: set[int] = set()
    for part in lengths.split(",") if isinstance(lengths, str) else lengths:
        low, high = read_bounds(part, named("lengths"), "5-8 or 4,6,8")
        if not 1 <= low <= high <= MAX_LETTERS or low % 1 or high % 1:
            template = "{lengths} takes whole numbers from 1 to {}, such as 5-8 or 4,6,8; got {!r}."
            raise OrthonetError(say(template, MAX_LETTERS, part))
        found.update(range(int(low), int(high) + 1))
    return sorted(found)
