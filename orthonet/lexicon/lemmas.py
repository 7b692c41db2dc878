"""A language's common words, one form of each and no names."""

from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import familiar_words
from orthonet.lexicon.morphology import inflected_from
from orthonet.lexicon.real_words import screen_language


def common_lemmas(corpus: Corpus) -> list[str]:
    """From the most frequent down to Zipf 2. With no dictionary, all forms stay."""
    language = screen_language(corpus) or ""
    words = [word for word, zipf in familiar_words(corpus).items() if zipf and word[1:]]
    if not (forms := dictionaries.word_forms(language)):
        return words
    if language == "de":
        # German capitalises its nouns too, so its names cannot be told by that.
        return [it for it in words if forms.get(it, forms.get(it.capitalize(), "")).lower() == it]
    # A word that is also a name, such as mark, owes some of its frequency to the name.
    lemmas = [it for it in words if forms.get(it) == it and it.capitalize() not in forms]
    if language != "en":
        return lemmas
    plain = set(dictionaries.shipped("word_game")).intersection(lemmas)
    known = set(words)
    return [it for it in lemmas if it in plain and known.isdisjoint(inflected_from(it))]
