"""A language's everyday words, as stimuli may use them."""

from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.lemmas import common_lemmas
from orthonet.lexicon.real_words import screen_language
from orthonet.stimuli.screens.obscenities import decent


def common_words(corpus: Corpus) -> list[str]:
    """In small letters. Where it ``has_lemmas``, they are no names, loans or inflected forms."""
    return decent(common_lemmas(corpus), corpus)


def has_lemmas(corpus: Corpus) -> bool:
    return bool(dictionaries.word_forms(screen_language(corpus) or ""))
