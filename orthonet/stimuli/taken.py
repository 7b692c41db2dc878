"""The items of a set while it is being chosen, and replacing those that a user struck out."""

from collections.abc import Callable, Collection, Iterable, Mapping

from orthonet.core import counted, examples, say, warning
from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.stimuli.screens.screen import Screen


class Taken:
    """A string is ``in`` it if it is an item, or was struck out. ``words`` are the user's own."""

    def __init__(self, words: Iterable[str], screen: Screen) -> None:
        self.screen = screen
        self.avoids_twins = "twin" in screen.names
        #: Each item with the word that it was made from.
        self.items: dict[str, str] = {}
        self.struck: set[str] = set()
        self._words, self._near = (
            NeighbourIndex(words if self.avoids_twins else ()),
            NeighbourIndex(),
        )

    def __contains__(self, string: str) -> bool:
        return string in self.items or string in self.struck

    def add(self, string: str, word: str) -> None:
        self.items[string] = word
        if self.avoids_twins:
            self._near.add(string)

    def remove(self, string: str) -> None:
        del self.items[string]
        if self.avoids_twins:
            self._near.remove(string)

    def words_like(self, string: str, word: str) -> set[str]:
        """The user's words that are one edit from a string, but for the one it was made from."""
        return self._words.neighbours(string, transpositions=True) - {word}

    def twins(self, string: str, word: str) -> set[str]:
        """Those words, and the items that are as near. There are none if twins are allowed."""
        return (
            self._near.neighbours(string, transpositions=True) | self.words_like(string, word)
            if self.avoids_twins
            else set()
        )

    def refuses(self, string: str, word: str) -> bool:
        """Whether it is in use or has a twin, which the screen then counts."""
        if string in self:
            return True
        if twins := self.twins(string, word):
            self.screen.refuse("twin", string)
        return bool(twins)

    def strike(self, strings: Collection[str], another: Callable[[str, str], str]) -> list[str]:
        """Replace each item among the strings by ``another(item, word)``, and say what happened.

        Only the strings before one bear on its replacement, so adding to the end of the list
        keeps the earlier replacements. ``another`` adds its string, or gives none.
        """
        changes = {}
        for string in strings:
            self.struck.add(string)
            if (word := self.items.get(string)) is not None:
                self.remove(string)
                changes[string] = another(string, word), word
        return replacements(strings, changes)


def replacements(strings: Collection[str], changes: Mapping[str, tuple[str, str]]) -> list[str]:
    """Notes on the struck strings. ``changes`` has each one's replacement and its source."""
    notes: list[str] = []
    if idle := [string for string in strings if string not in changes]:
        template = "{} of {exclude} never came up. Check their spelling: {}."
        notes.append(warning(say(template, counted(len(idle), "string"), examples(idle, 20))))
    if pairs := [f"{old} by {new}" for old, (new, _) in changes.items() if new]:
        template = "Replaced {} of {exclude}, and kept the rest: {}."
        notes.append(warning(say(template, counted(len(pairs), "item"), examples(pairs, 20))))
    if lost := [f"{old} (from {word})" for old, (new, word) in changes.items() if not new]:
        template = "nothing could replace {} of {exclude}, so the set is short: {}."
        notes.append(warning(say(template, counted(len(lost), "item"), examples(lost, len(lost)))))
    return notes
