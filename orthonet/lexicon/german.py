"""Which German strings are words in their dictionary form, and which of those are nouns.

wordfreq has no capitals, and the dictionary gives them to names as it does to nouns.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping

from orthonet.lexicon import dictionaries
from orthonet.lexicon.loans import RAREST_FORM

_STRONG_PARTICIPLE = re.compile("(?:ge|be|er|ver|ent|zer).*en$")
_CONTRACTION = re.compile("(?:an|auf|aus|bei|durch|für|hinter|in|über|um|unter|vor?|zu)[smnr]$")
_NOUN_SUFFIX = re.compile(".{3,}(?:ung|heit|keit|schaft|tion|tät|ismus)$")
_ADJECTIVE_SUFFIXES = ("ige", "ische", "liche", "ende")
# These also stand before the name of a place.
_REGIONS = {"nord", "west", "ober", "nieder", "zentral", "inner", "mittel"}
# How far below a word, in Zipf units, its telling form may be: one that only a verb has, an
# adjective's in -em, and a short noun's plural. Otherwise the string is mostly another word, as
# Motten, Freund and Fritz are.
_VERB_GAP, _ADJECTIVE_GAP, _NOUN_GAP = 1.2, 2.3, 1.0
_LONG_NOUN = 8
# Below this Zipf frequency, uninflected words are mostly exclamations and dialect.
_RAREST_PARTICLE = 3.5
# A word that ends so many compounds, after a word of so many letters, is no name.
_COMPOUNDS_OF_A_NOUN, _SHORTEST_PART = 3, 4


def german_lemmas(zipfs: Mapping[str, float], inflections: Mapping[str, float]) -> dict[str, str]:
    """Each with its spelling in print. ``inflections`` is as for ``names_and_loans``."""
    forms = dictionaries.word_forms("de")
    n_compounds, verb_forms = _compounds_ended(zipfs), _verb_form_zipfs()
    spellings = {}
    for word in zipfs:
        is_inflected_adjective = word.endswith("er") and word[:-1] + "m" in forms
        if is_inflected_adjective or _CONTRACTION.match(word):
            continue
        inflection_zipf = inflections.get(word.casefold(), 0)
        if _is_no_noun(word, zipfs[word], inflection_zipf, verb_forms.get(word, 0)):
            spellings[word] = word
        elif _is_noun(word, zipfs, inflection_zipf, n_compounds[word]):
            spellings[word] = word.capitalize()
    return spellings


def _compounds_ended(zipfs: Mapping[str, float]) -> Counter[str]:
    return Counter(
        word[cut:]
        for word in zipfs
        for cut in range(_SHORTEST_PART, len(word) - 2)
        if word[cut:] in zipfs and word[:cut] in zipfs and word[:cut] not in _REGIONS
    )


def _verb_form_zipfs() -> dict[str, float]:
    """For each lemma, the Zipf frequency of its commonest form that no noun has."""
    forms, found = dictionaries.word_forms("de"), dict[str, float]()
    for form, zipf in dictionaries.zipfs("de", RAREST_FORM).items():
        lemma = forms.get(form, form)
        if lemma != form and form.capitalize() not in forms:
            found.setdefault(lemma, zipf)
    return found


def _is_no_noun(word: str, zipf: float, inflection_zipf: float, verb_form_zipf: float) -> bool:
    """Whether it is a verb, an adjective or a particle."""
    forms = dictionaries.word_forms("de")
    if forms.get(word) != word or (_STRONG_PARTICIPLE.match(word) and word + "em" in forms):
        return False
    if word.capitalize() not in forms:
        return inflection_zipf > 0 or zipf >= _RAREST_PARTICLE
    if word.endswith("n") and verb_form_zipf >= zipf - _VERB_GAP:
        return True
    dative = word.casefold().removesuffix("e") + "em"
    return dictionaries.zipfs("de", RAREST_FORM).get(dative, -math.inf) >= zipf - _ADJECTIVE_GAP


def _is_noun(
    word: str, zipfs: Mapping[str, float], inflection_zipf: float, n_compounds: int
) -> bool:
    """A noun must show itself by its forms, its suffix or its compounds."""
    forms, noun = dictionaries.word_forms("de"), word.capitalize()
    other_lemma = forms.get(word, word).lower()
    if forms.get(noun) != noun or zipfs[word] < zipfs.get(other_lemma, 0):
        return False
    is_infinitive = forms.get(word) == word and word.endswith("n")
    is_adjective = word + "m" in forms
    if is_infinitive or (is_adjective and word.endswith(_ADJECTIVE_SUFFIXES)):
        return False
    if n_compounds >= _COMPOUNDS_OF_A_NOUN:
        return True
    is_often_inflected = inflection_zipf >= zipfs[word] - _NOUN_GAP
    is_inflected = inflection_zipf > 0 and (is_often_inflected or len(word) >= _LONG_NOUN)
    return (is_inflected or bool(_NOUN_SUFFIX.match(word))) and not is_adjective
