"""Slurs and obscenities, from glin-profanity's lists, to be found inside longer strings too."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from orthonet.lexicon.alphabet import normalise
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.morphology import derived_from
from orthonet.lexicon.real_words import screen_language

_LISTS = {
    "ar": "arabic", "cs": "czech", "da": "danish", "de": "german", "en": "english",
    "eo": "esperanto", "es": "spanish", "fa": "persian", "fi": "finnish", "fr": "french",
    "hi": "hindi", "hu": "hungarian", "it": "italian", "nb": "norwegian", "nl": "dutch",
    "no": "norwegian", "pl": "polish", "pt": "portuguese", "ru": "russian", "sv": "swedish",
    "th": "thai", "tr": "turkish",
}  # fmt: skip
# The lists hold whole words. These are roots that stay offensive under any ending, and some
# slurs that the lists lack.
_ROOTS = {
    "en": "arse chink crap dago darky dyke fag fuc gook gypo homo jap jism kraut kyke nazi nig "
    "phuk piss prick shag skank spaz spik turd whor wog wop yid",
    "de": "fick fotz kack nutt piss scheiß schwul titt wichs",
    "es": "cojon foll jod mierd pendej polla puto sudaca zorra",
    "fr": "bougnoul branl couill encul merd négr niqu piss salop youpin",
    "ru": "бля говн дроч еба ебл ебу ёб жид жоп залуп мудак пидор пизд сука хер хуе хуё хуи хуя",
}
STRONGEST = ("cunt", "fuck", "shit", "twat")
ORDINARY = 0.015
"""A term inside a larger share of the corpus's words, as French con is, counts only by itself."""


def obscenity_pattern(
    languages: Sequence[str], corpus: Corpus
) -> tuple[re.Pattern[str], list[str]]:
    """What no stimulus may hold, and those of the languages that have no list."""
    whole, inside = ("|".join(it) or "(?!)" for it in obscene_terms(tuple(languages), corpus))
    unlisted = [language for language in languages if language not in _LISTS]
    return re.compile(f"^(?:{whole})$|{inside}"), unlisted


@lru_cache(maxsize=2)
def obscene_terms(languages: tuple[str, ...], corpus: Corpus) -> tuple[list[str], list[str]]:
    """The terms that count only by themselves, and those that count inside any string.

    The longer English terms always count, since readers of any language know them.
    """
    terms = {term for term in _terms("en") if len(term) > 3}
    terms.update(term for language in languages for term in _terms(language))
    text = "\n".join(corpus.words)
    most = max(20, ORDINARY * len(corpus.words))
    alone = {term for term in terms if len(term) < 3 or (len(term) < 6 and text.count(term) > most)}
    return sorted(alone), sorted(terms - alone)


def _terms(language: str) -> list[str]:
    from glin_profanity.data.dictionary import dictionary

    listed = dictionary.get_words(_LISTS[language]) if language in _LISTS else []
    terms = [normalise(term, language) for term in (*listed, *_ROOTS.get(language, "").split())]
    return [term for term in terms if term.isalpha()]


def decent(words: Iterable[str], corpus: Corpus) -> list[str]:
    """Real words without the obscene ones. One that merely holds such letters, as night, stays."""
    languages = tuple(filter(None, [screen_language(corpus)]))
    terms = {term for part in obscene_terms(languages, corpus) for term in part}
    return [
        word
        for word in words
        if terms.isdisjoint([word, *derived_from(word)]) and not any(it in word for it in STRONGEST)
    ]
