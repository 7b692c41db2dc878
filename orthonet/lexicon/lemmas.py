"""A language's common words, one form of each and no names."""

from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import familiar_words
from orthonet.lexicon.morphology import inflected_from
from orthonet.lexicon.real_words import screen_language


def common_lemmas(corpus: Corpus) -> list[str]:
    """From the most frequent down to Zipf 2. With no dictionary, all forms stay."""
    language = screen_language(corpus) or ""
    words = [word for word, zipf in familiar_words(corpus).items() if zipf and len(word) > 1]
    forms = dictionaries.word_forms(language)
    if not forms:
        return words
    if language == "de":
        # German capitalises its nouns too, so its names cannot be told by that.
        return [
            word
            for word in words
            if forms.get(word, forms.get(word.capitalize(), "")).lower() == word
        ]
    # A word that is also a name, such as mark, owes some of its frequency to the name.
    lemmas = [word for word in words if forms.get(word) == word and word.capitalize() not in forms]
    if language != "en":
        return lemmas
    playable, known = set(dictionaries.shipped("word_game")), set(words)
    return [word for word in lemmas if word in playable and known.isdisjoint(inflected_from(word))]
