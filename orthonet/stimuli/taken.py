"""The items of a set while it is being chosen."""

from collections.abc import Callable, Collection, Iterable

from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.stimuli.screens.screen import Screen
from orthonet.stimuli.striking import Replacement, replace_struck


class Taken:
    """The strings that are spoken for. One is ``in`` it if it is an item, or was struck out.

    A string's twins are the items, and the user's own ``words``, that are one edit from it.

    Attributes
    ----------
    items : dict
        Each item, with the word that it was made from.
    struck : set of str
        The strings that may not be used again.
    """

    def __init__(self, words: Iterable[str], screen: Screen) -> None:
        self.screen = screen
        self.avoids_twins = "twin" in screen.names
        self.items: dict[str, str] = {}
        self.struck: set[str] = set()
        self._word_index = NeighbourIndex(words)
        self._item_index = NeighbourIndex()

    def __contains__(self, string: str) -> bool:
        return string in self.items or string in self.struck

    def add(self, string: str, word: str) -> None:
        self.items[string] = word
        if self.avoids_twins:
            self._item_index.add(string)

    def remove(self, string: str) -> None:
        del self.items[string]
        if self.avoids_twins:
            self._item_index.remove(string)

    def twin_words(self, string: str, word: str) -> set[str]:
        """A string's twins among the user's words, but for the one that it was made from."""
        if not self.avoids_twins:
            return set()
        return self._word_index.neighbours(string, transpositions=True) - {word}

    def twins(self, string: str, word: str) -> set[str]:
        """Those words, and its twins among the items. There are none if twins are allowed."""
        if not self.avoids_twins:
            return set()
        twin_items = self._item_index.neighbours(string, transpositions=True)
        return twin_items | self.twin_words(string, word)

    def refuses(self, string: str, word: str) -> bool:
        """Whether it is in use or has a twin, which the screen then counts."""
        if string in self:
            return True
        if self.twins(string, word):
            self.screen.refuse("twin", string)
            return True
        return False

    def replace(self, struck: Collection[str], another: Callable[[str, str], str]) -> list[str]:
        """``replace_struck`` for these items.

        ``another(item, word)`` adds a string in the item's place and returns it, or gives none.
        """

        def places_of(string: str) -> list[str]:
            return [string] if string in self.items else []

        def refill(item: str) -> Replacement:
            word = self.items[item]
            self.remove(item)
            return Replacement(item, another(item, word), word)

        return replace_struck(struck, ban=self.struck.add, places_of=places_of, refill=refill)
