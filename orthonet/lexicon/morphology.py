"""The affixes of any word list, found by what its words add to its other words."""

from collections import Counter
from collections.abc import Collection, Iterator

SHORTEST_STEM, LONGEST_AFFIX = 3, 5
# An affix leaves a word in at least this share of the words that have its letters, and does so
# for at least this share of the whole list.
_RELIABLE, _COMMON = 0.25, 0.001
# Words added to a share's denominator, so that a few coincidences make no affix.
_PRIOR = 20


class Suffixes:
    """The suffixes of words that have one character a letter. Reversed words give the prefixes.

    ``reliability`` has, for each suffix from the commonest down, the share of the words with that
    ending which are another word without it.
    """

    def __init__(self, words: Collection[str]) -> None:
        self._words = frozenset(words)
        endings, freed = Counter[str](), Counter[str]()
        for word in words:
            for stem, ending in _cuts(word):
                endings[ending] += 1
                if stem in self._words:
                    freed[ending] += 1
        self.reliability = {
            ending: share
            for ending, count in freed.most_common()
            if count >= _COMMON * len(words)
            and (share := count / (endings[ending] + _PRIOR)) >= _RELIABLE
        }
        self._families = Counter(stem for word in words for stem, _ in self._parses(word))
        self._families.update(self._words)

    def on_word(self, string: str) -> float:
        """The reliability of the best suffix that leaves a word, or 0 if none does."""
        parses = self._parses(string)
        return max((self.reliability[it] for stem, it in parses if stem in self._words), default=0)

    def family(self, string: str) -> int:
        """How many other words are the string's stem, bare or with a suffix."""
        own = string in self._words
        return max((self._families[stem] - own for stem, _ in self._parses(string)), default=0)

    def _parses(self, string: str) -> Iterator[tuple[str, str]]:
        return (cut for cut in _cuts(string) if cut[1] in self.reliability)


def _cuts(word: str) -> Iterator[tuple[str, str]]:
    for at in range(max(SHORTEST_STEM, len(word) - LONGEST_AFFIX), len(word)):
        yield word[:at], word[at:]
