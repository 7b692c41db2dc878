"""The words that a string sounds like."""

from collections import defaultdict
from collections.abc import Iterable

from orthonet.phonology.inflections import inflected
from orthonet.phonology.phonemes import Reading
from orthonet.phonology.pronouncer import Pronouncer

LIKELY, PLAUSIBLE = 0.25, 0.1
"""The chances from which a reading makes a string a homophone, and makes it unsafe as a nonword."""


class Homophones:
    """``words`` come with the most frequent first. A word is never its own homophone."""

    def __init__(self, words: Iterable[str], pronouncer: Pronouncer) -> None:
        self._pronouncer = pronouncer
        self.groups: dict[str, list[str]] = defaultdict(list)
        for word in words:
            for sound in dict.fromkeys(map(pronouncer.sound, pronouncer.of_word(word))):
                self.groups[sound].append(word)

    def among(self, string: str, readings: Iterable[Reading]) -> str:
        """The first word that has one of the string's readings, or nothing."""
        sounds = list(map(self._pronouncer.sound, readings))
        groups: list[Iterable[str]] = [self.groups.get(sound, ()) for sound in sounds]
        if self._pronouncer.language == "en":
            groups += [inflected(sound, self.groups) for sound in sounds]
        return next((word for group in groups for word in group if word != string), "")
