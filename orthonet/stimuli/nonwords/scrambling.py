"""The paper's illegal nonwords: the same letters in a random order."""

from collections.abc import Callable
from random import Random

from orthonet.lexicon.alphabet import Alphabet

_TRIES = 100


def scramble(
    word: str, alphabet: Alphabet, *, allowed: Callable[[str], bool], random: Random
) -> str | None:
    """An ``allowed`` order of a normalised word's letters other than its own, or None."""
    letters = list(alphabet.pack(word))
    if len(set(letters)) < 2:
        return None
    tried = {word}
    for _ in range(_TRIES):
        random.shuffle(letters)
        new = alphabet.unpack("".join(letters))
        if new not in tried and allowed(new):
            return new
        tried.add(new)
    return None
