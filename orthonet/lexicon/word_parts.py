"""Strings that fall into real parts: two words, or a stem and an affix."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from orthonet.lexicon.familiar import COMMON, KNOWN, RAREST
from orthonet.lexicon.morphology import SHORTEST_STEM, affixes, inflected_from, stems_before

# By a word's length, the Zipf frequency from which it is seen inside a string. The rarer short
# ones are mostly abbreviations.
_LEAST_ZIPF_OF_PART = {2: 5.0, 3: 3.5}
_LEAST_ZIPF_OF_STEM = {3: COMMON, 4: KNOWN}
# In a shorter string, a word of two letters is not seen as a part.
_LONG_STRING = 6


class Parse(NamedTuple):
    """A word inside a string. ``affix`` is written as in un- or -er, and ``rest`` is the string
    without it."""

    stem: str
    affix: str
    rest: str

    def __str__(self) -> str:
        if self.affix.endswith("-"):
            return f"{self.affix} + {self.rest}"
        return f"{self.stem} + {self.affix}"


class Compounds:
    """Finds strings that read as two words. ``words`` have their Zipf frequencies."""

    def __init__(self, words: Mapping[str, float]) -> None:
        self._words = {
            word
            for word, zipf in words.items()
            if zipf >= _LEAST_ZIPF_OF_PART.get(len(word), COMMON)
        }

    def __call__(self, string: str) -> str:
        """The two words, or nothing."""
        return " + ".join(next(self.parses(string), ()))

    def parses(self, string: str) -> Iterator[tuple[str, str]]:
        shortest = 2 if len(string) >= _LONG_STRING else 3
        for cut in range(shortest, len(string) - shortest + 1):
            head, tail = string[:cut], string[cut:]
            if head not in self._words:
                continue
            if tail in self._words:
                yield head, tail
            # Two long words show even where they share a letter.
            if len(head) > 2 and len(tail) > 3 and head[-1] + tail in self._words:
                yield head, head[-1] + tail


class Affixed:
    """Finds strings that read as a word with an affix, other than one that the user asked to keep.

    ``words`` have their Zipf frequencies.
    """

    def __init__(
        self,
        words: Mapping[str, float],
        language: str,
        kept_prefixes: Collection[str] = (),
        kept_suffixes: Collection[str] = (),
    ) -> None:
        self._words = words
        self._language = language
        self._kept_prefixes = tuple(kept_prefixes)
        self._kept_suffixes = tuple(kept_suffixes)
        self._prefixes, self._suffixes = affixes(language, words)

    def __call__(self, string: str) -> str:
        """The stem and its affix, or nothing."""
        return str(next(self.parses(string), ""))

    def parses(self, string: str) -> Iterator[Parse]:
        """Each way to read it as an affix on a word that a reader would see there."""
        for parse in self._cuts(string):
            if self._words.get(parse.stem, 0) >= _LEAST_ZIPF_OF_STEM.get(len(parse.stem), RAREST):
                yield parse

    def _cuts(self, string: str) -> Iterator[Parse]:
        prefix_counts = not string.startswith(self._kept_prefixes)
        suffix_counts = not string.endswith(self._kept_suffixes)
        for cut in range(1, len(string)):
            head, tail = string[:cut], string[cut:]
            if prefix_counts and head in self._prefixes and len(tail) > SHORTEST_STEM:
                stems = [tail, *inflected_from(tail)] if self._language == "en" else [tail]
                for stem in stems:
                    yield Parse(stem, f"{head}-", tail)
            if suffix_counts and tail in self._suffixes:
                for stem in stems_before(string, tail, self._language):
                    yield Parse(stem, f"-{tail}", head)
