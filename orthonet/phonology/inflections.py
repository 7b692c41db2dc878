"""English plurals and verb forms by their sound, for the many that CMUdict lacks."""

import re
from collections.abc import Iterator, Mapping, Sequence

from orthonet.lexicon import dictionaries

# The sounds after which an ending is said so, as mergers writes them, and its spelling.
_ENDINGS = re.compile(
    "(?P<s>(?<=[ptkfθ])s|(?<![ptkfθszʃʒ])z|(?<=[szʃʒ])əz)$"
    "|(?P<ed>(?<=[pkfθsʃ])t|(?<![ptdkfθsʃ])d|(?<=[td])əd)$|(?P<ing>əŋ)$"
)


def inflected(sound: str, words: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """The dictionary's forms that have the sound. ``words`` has their stems, by sound."""
    found = _ENDINGS.search(sound)
    if found is None:
        return
    suffix, lemmas = str(found.lastgroup), dictionaries.word_forms("en")
    for word in words.get(sound[: found.start()], ()):
        for stem in (word, word + "e", word[:-1], word + word[-1], word[:-1] + "i"):
            if lemmas.get(stem + suffix) == word:
                yield stem + suffix
