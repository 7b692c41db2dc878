"""Strings that a reader takes for a slip in writing a common word."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

from orthonet.lexicon.familiar import COMMON, EVERYDAY, KNOWN
from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.phonology.phonemes import STRESS, is_vowel
from orthonet.phonology.pronouncer import Pronouncer

# From this length a word shows through a missing or added letter, or any other vowel.
_LONG = 6
# Nearly any short string is a slip for some word of two letters.
_SHORTEST_WORD = 3


class Misspellings:
    """Finds the word that a string may be a slip for.

    Parameters
    ----------
    words : mapping
        The words that a reader knows, with their Zipf frequencies, the likeliest source first.
    indexes : sequence of NeighbourIndex
        Together they hold those words.
    forms : container of str
        All the inflected forms of a dictionary.
    vowels : frozenset of str
        The vowel letters.
    pronouncer : Pronouncer or None
        Without one, only a word's sole vowel counts as stressed.
    """

    def __init__(
        self,
        words: Mapping[str, float],
        indexes: Sequence[NeighbourIndex],
        forms: Container[str],
        vowels: frozenset[str],
        pronouncer: Pronouncer | None,
    ) -> None:
        self._words = {
            word: zipf
            for word, zipf in words.items()
            if zipf >= KNOWN and len(word) >= _SHORTEST_WORD
        }
        self._ranks = {word: rank for rank, word in enumerate(self._words)}
        self._indexes = indexes
        self._forms = forms
        self._vowels = sorted(vowels)
        self._pronouncer = pronouncer
        self._by_beginning = {
            beginning: word
            for word, zipf in reversed(self._words.items())
            if zipf >= COMMON
            for beginning in _telling_beginnings(word, zipf)
        }
        any_vowel = "|".join(map(re.escape, vowels)) or "(?!)"
        self._vowel_runs = re.compile(f"(?:{any_vowel})+")

    def __call__(self, string: str) -> str:
        """A word that the string may be a slip for, or nothing."""
        for word, least_zipf in self._sources(string):
            if self._words.get(word, 0) >= least_zipf and word != string:
                return word
        if len(string) < _LONG - 1:
            return ""
        return next((form for form in _redoubled(string) if form in self._forms), "")

    def _sources(self, string: str) -> Iterator[tuple[str, float]]:
        """What may have been meant, and how frequent it must be to come to mind."""
        is_long = len(string) >= _LONG
        least_zipf = KNOWN if is_long else COMMON
        yield self._longer_word(string), KNOWN
        if len(string) > _SHORTEST_WORD:
            yield string + "e", COMMON
        if len(string) > _SHORTEST_WORD + 1:
            yield string.removesuffix("e"), COMMON
        for word in _redoubled(string):
            yield word, KNOWN
        for position, letter in enumerate(string):
            head, tail = string[:position], string[position + 1 :]
            if is_long:
                yield head + tail, KNOWN if head else COMMON
            transposed = head + tail[:1] + letter + tail[1:]
            yield transposed, least_zipf
            if letter not in self._vowels:
                continue
            for vowel in self._vowels:
                word = head + vowel + tail
                if word in self._words and (is_long or not self._is_stressed(word, position)):
                    yield word, least_zipf

    def _longer_word(self, string: str) -> str:
        """The likeliest word that still shows with a letter missing, or with its end cut off."""
        words = {self._by_beginning.get(string, "")}
        if len(string) + 1 >= _LONG:
            for index in self._indexes:
                words |= index.additions(string)
        return min(self._ranks.keys() & words, key=self._ranks.__getitem__, default="")

    def _is_stressed(self, word: str, position: int) -> bool:
        """Whether the vowel letter at a position is in a stressed syllable."""
        if self._pronouncer is None:
            return len(self._vowel_runs.findall(word)) == 1
        syllable = len(self._vowel_runs.findall(word[: position + 1])) - 1
        vowels = [phoneme for phoneme in self._pronouncer.of_word(word)[0] if is_vowel(phoneme)]
        return syllable < len(vowels) and (len(vowels) == 1 or STRESS in vowels[syllable])


def _redoubled(string: str) -> Iterator[str]:
    """The string with one letter doubled, or one doubled letter made single."""
    for position, letter in enumerate(string):
        yield string[:position] + letter + string[position:]
        if string[position + 1 : position + 2] == letter:
            yield string[:position] + string[position + 1 :]


def _telling_beginnings(word: str, zipf: float) -> list[str]:
    """The beginnings from which a reader knows a common word."""
    if len(word) == _LONG - 1 and zipf >= EVERYDAY:
        return [word[:-1]]
    return [word[:length] for length in range(_LONG + 1, len(word) - 1)]
