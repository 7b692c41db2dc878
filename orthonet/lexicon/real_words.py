"""Whether a string is a word, by the corpus and by its language's dictionaries."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np

from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.morphology import inflected_from

# Nearly every short string occurs somewhere on the web, so a short entry of a frequency list
# counts as a word only from this Zipf frequency. Dictionaries count at any length.
_LEAST_ZIPF = {1: 3.0, 2: 3.0, 3: 3.0, 4: 2.0}


def real_words(items: Sequence[str], corpus: Corpus) -> np.ndarray:
    """Which items are in the corpus, or are words, inflected forms or names of its language."""
    is_word = word_test(corpus)
    return np.array([is_word(corpus.alphabet.normalise(item)) for item in items], dtype=bool)


@lru_cache(maxsize=2)
def word_test(corpus: Corpus) -> Callable[[str], bool]:
    """``real_words`` for one normalised string at a time."""
    own = frozenset(corpus.words)
    language = screen_language(corpus)
    if language is None:
        return own.__contains__
    in_dictionary = language_test(language)
    return lambda word: word in own or in_dictionary(word)


@lru_cache(maxsize=2)
def screen_language(corpus: Corpus) -> str | None:
    """The language to screen for: the corpus's own or, if that was not given, the likely one."""
    if corpus.alphabet.separator:
        return None
    return corpus.alphabet.language or dictionaries.likely_language(corpus.words)


@cache
def language_test(language: str) -> Callable[[str], bool]:
    """Whether any dictionary of a language has a normalised string."""
    listed = {
        word
        for index, band in enumerate(dictionaries.frequency_bands(language))
        for word in band
        if len(word) > 4 or 9 - index / 100 >= _LEAST_ZIPF[len(word)]
    }
    forms = dictionaries.word_forms(language)
    if language == "en":
        listed.update(dictionaries.pronunciations())

    def is_word(word: str) -> bool:
        if word.casefold() in listed or forms.get(word) or forms.get(word.capitalize()):
            return True
        return language == "en" and any(map(forms.get, inflected_from(word)))

    return is_word
