"""Slurs and obscenities, from glin-profanity's lists, to be found inside longer strings too.

One term more or less changes the stimuli that a seed gives. So ``setup.cfg`` pins that package to
one version, and a test holds the lists to a checksum.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from orthonet.lexicon.alphabet import normalise
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.morphology import derived_from
from orthonet.lexicon.real_words import screen_language
from orthonet.lexicon.scripts import is_letter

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
    "de": "fick fotz kack nutt piss scheiß schwul titt titte transe votz votze wichs",
    "es": "cojon foll jod mierd pendej polla puto sudaca zorra",
    "fr": "baisable bâtarde boche bougnoul branl couill encul merd négr niqu "
    "piss quéquette salop youpin",
    "ru": "бля говн дроч еба ебл ебу ёб жид жоп залуп мудак пидор пизд сука хер хуе хуё хуи хуя",
}
STRONGEST = ("cunt", "fuck", "shit", "twat")
ORDINARY = 0.015
"""A term inside a larger share of the corpus's words, as French con is, counts only by itself."""
# In a small corpus, that share would be a few coincidences.
_FEWEST_ORDINARY = 20
# A shorter term never counts inside a string, and one of the longer length always does.
_SHORTEST_INSIDE, _ALWAYS_INSIDE = 3, 6
# English terms of this length count in every language, since all readers know them.
_SHORTEST_INTERNATIONAL = 4


def obscenity_pattern(
    languages: Sequence[str], corpus: Corpus
) -> tuple[re.Pattern[str], list[str]]:
    """What no stimulus may hold, and those of the languages that have no list."""
    alone, inside = obscene_terms(tuple(languages), corpus)
    whole, part = "|".join(alone) or "(?!)", "|".join(inside) or "(?!)"
    unlisted = [language for language in languages if not _has_list(language, corpus)]
    return re.compile(f"^(?:{whole})$|{part}"), unlisted


@lru_cache(maxsize=2)
def obscene_terms(languages: tuple[str, ...], corpus: Corpus) -> tuple[list[str], list[str]]:
    """The terms that count only by themselves, and those that count inside any string."""
    terms = {term for term in _terms("en") if len(term) >= _SHORTEST_INTERNATIONAL}
    for language in languages:
        terms.update(_terms(language))
    text = "\n".join(corpus.words)
    most = max(_FEWEST_ORDINARY, ORDINARY * len(corpus.words))
    alone = {
        term
        for term in terms
        if len(term) < _SHORTEST_INSIDE or (len(term) < _ALWAYS_INSIDE and text.count(term) > most)
    }
    return sorted(alone), sorted(terms - alone)


def _terms(language: str) -> list[str]:
    from glin_profanity.data.dictionary import dictionary

    listed = dictionary.get_words(_LISTS[language]) if language in _LISTS else []
    roots = _ROOTS.get(language, "").split()
    terms = [normalise(term, language) for term in (*listed, *roots)]
    # Thai's vowel signs are no letters to str.isalpha.
    return [term for term in terms if term and all(map(is_letter, term))]


def _has_list(language: str, corpus: Corpus) -> bool:
    """Hindi's list is in Latin letters, and so is none for a corpus in Devanagari."""
    terms = _terms(language)
    if language != screen_language(corpus):
        return bool(terms)
    return any(not corpus.alphabet.foreign(term) for term in terms)


def decent(words: Iterable[str], corpus: Corpus) -> list[str]:
    """Real words without the obscene ones. One that merely holds such letters, as night, stays."""
    language = screen_language(corpus)
    alone, inside = obscene_terms((language,) if language else (), corpus)
    terms = {*alone, *inside}

    def is_obscene(word: str) -> bool:
        if word in terms or terms.intersection(derived_from(word)):
            return True
        return any(term in word for term in STRONGEST)

    return [word for word in words if not is_obscene(word)]
