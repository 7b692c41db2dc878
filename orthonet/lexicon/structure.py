"""A word's structure as its spelling shows it, so that *corner* is *corn* and *-er* too."""

from functools import lru_cache
from typing import NamedTuple

from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import KNOWN, familiar_words
from orthonet.lexicon.morphology import CITATION_ENDINGS, SHORTEST_STEM, affixes
from orthonet.lexicon.real_words import screen_language
from orthonet.lexicon.word_parts import Affixed, Compounds, Parse

# What may join a compound's parts, as in Arbeit-s-zeit.
_LINKS = {"de": ("s", "n", "es", "en"), "nl": ("s", "en")}


class Structure(NamedTuple):
    """``affix`` is the outermost, such as -er or un-, or nothing. A simple word is its own
    ``stem``, and a compound's is its last part."""

    stem: str
    affix: str = ""
    is_compound: bool = False


class Structures:
    """Gives the ``Structure`` of a normalised string."""

    def __init__(self, corpus: Corpus) -> None:
        language, self._zipfs = screen_language(corpus) or "", familiar_words(corpus)
        self._affixed = Affixed(self._zipfs, language)
        self._compounds = Compounds(self._zipfs)
        self._links = _LINKS.get(language, ())
        self._prefixes, self._endings = affixes(language, self._zipfs)
        # An infinitive's ending does not make it a derived word.
        self._suffixes = self._endings - set(CITATION_ENDINGS.get(language, ()))

    def __call__(self, string: str) -> Structure:
        """A suffix counts before a prefix, and then the most frequent stem."""
        parses = self.suffixed(string) or self._prefixed(string)
        if not parses:
            head = self._head(string)
            return Structure(head or string, is_compound=bool(head))
        best = max(parses, key=lambda parse: self._zipfs[parse.stem])
        return Structure(best.stem, best.affix, bool(self._head(best.stem)))

    def suffixed(self, string: str) -> list[Parse]:
        """Each way to read it as another word with a suffix."""
        return [
            parse
            for parse in self._affixed.parses(string)
            if parse.affix.removeprefix("-") in self._suffixes and parse.stem != string
        ]

    def could_be_added(self, letters: str) -> bool:
        """Whether they are an ending or a word, with or without a compound's link before it."""
        parts = {letters, *(letters.removeprefix(link) for link in self._links)}
        words = (part for part in parts if len(part) >= SHORTEST_STEM)
        is_word = any(self._zipfs.get(word, 0) >= KNOWN for word in words)
        return is_word or not self._endings.isdisjoint(parts)

    def _prefixed(self, string: str) -> list[Parse]:
        return [parse for parse in self._affixed.parses(string) if parse.affix.endswith("-")]

    def _head(self, string: str) -> str:
        """A compound's last part, or nothing."""
        spellings = [string]
        for link in self._links:
            for cut in range(SHORTEST_STEM + 1, len(string)):
                if string.startswith(link, cut):
                    spellings.append(string[:cut] + string[cut + len(link) :])
        for spelling in spellings:
            for first, last in self._compounds.parses(spelling):
                are_words = first not in self._prefixes and last not in self._endings
                is_whole = len(first + last) == len(spelling) and string.endswith(last)
                if are_words and is_whole and min(len(first), len(last)) >= SHORTEST_STEM:
                    return last
        return ""


structures = lru_cache(maxsize=2)(Structures)
