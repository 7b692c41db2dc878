"""A language's commonest suffixes, found from its words alone."""

import re
from collections import Counter
from collections.abc import Sequence

_LONGEST, _SHORTEST_STEM = 4, 3
_LEAST_OF_WORDS, _LEAST_OF_USES = 0.01, 0.3


class Endings:
    """An ending is a suffix if it often leaves a word behind when it is taken off.

    Most of a corpus is inflected, so pseudowords drawn from it blindly would end in -s and -ed
    far more often than an experiment's words do, and participants would notice.
    """

    def __init__(self, words: Sequence[str]) -> None:
        known = set(words)
        self.suffixes = []
        for size in range(1, _LONGEST + 1):
            long = [word for word in words if len(word) >= size + _SHORTEST_STEM]
            uses = Counter(word[-size:] for word in long)
            added = Counter(word[-size:] for word in long if word[:-size] in known)
            self.suffixes += [
                suffix
                for suffix, times in added.items()
                if times >= max(_LEAST_OF_WORDS * len(words), _LEAST_OF_USES * uses[suffix])
            ]
        longest = "|".join(map(re.escape, self.suffixes))
        self._search = re.compile(f"(?<=..)(?:{longest})$|$").search

    def __call__(self, string: str) -> str:
        """The longest suffix that a string ends in, which may be none."""
        found = self._search(string)
        return found[0] if found else ""
