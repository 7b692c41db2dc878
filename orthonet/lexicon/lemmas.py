"""A language's common words in their dictionary form, without names and raw loans."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import product

from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import RAREST, familiar_words
from orthonet.lexicon.loans import names_and_loans
from orthonet.lexicon.morphology import inflected_from
from orthonet.lexicon.real_words import screen_language

# Rarer forms than this Zipf frequency are as likely to be slips.
_RAREST_FORM = 1.3
# The dictionaries have many participles and feminines as words of their own. These are their
# endings, each with that of the true lemma, and the lead over it in Zipf units from which such a
# form has a life of its own, as French porte has.
_INFLECTIONS = {
    "fr": (
        ("é", "er", 0.7), ("ée", "er", 0.7), ("ant", "er", 0.7), ("ante", "er", 0.7),
        ("i", "ir", 0.7), ("ie", "ir", 0.7), ("e", "er", 0), ("ale", "al", 0), ("ée", "é", 0),
    ),
    "de": (("t", "en", 1.5), ("et", "en", 1.5), ("t", "n", 1.5), ("nd", "n", 1.5)),
}  # fmt: skip
# Czech has words with none, but here such a string is an abbreviation.
_VOWEL_IN_EVERY_WORD = ("en", "fr", "de")
_STRONG_PARTICIPLE = re.compile("(?:ge|be|er|ver|ent|zer).*en$")
# A German verb or adjective has an inflected form at most this far below it. Otherwise the string
# is mostly a noun, as Motten and Raum are.
_FORM_GAP = 0.8
# Below this Zipf frequency, German's uninflected words are mostly exclamations and dialect.
_RAREST_PARTICLE = 3.5
# Many a short name is also a rare noun, so such a string's plural must be at most this far below.
_NOUN_FORM_GAP, _LONG_NOUN = 1.0, 8
_GERMAN_NOUN_SUFFIX = re.compile(".{3,}(?:ung|heit|keit|schaft|tion|tät|ismus)$")
# A German word that ends so many compounds, after a word of so many letters, is no name.
_COMPOUNDS_OF_A_NOUN, _SHORTEST_PART = 3, 4


@lru_cache(maxsize=2)
def common_lemmas(corpus: Corpus) -> Mapping[str, str]:
    """Each word with its spelling in print, from the most frequent down to Zipf 2.

    With no dictionary, all forms stay.
    """
    language = screen_language(corpus) or ""
    zipfs = {word: zipf for word, zipf in familiar_words(corpus).items() if zipf and len(word) > 1}
    forms = dictionaries.word_forms(language)
    if not forms:
        return {word: word for word in zipfs}
    inflections = _inflection_zipfs(language)
    if language == "de":
        spellings = _german_lemmas(zipfs, inflections)
    else:
        spellings = {word: word for word in _lemmas(zipfs, language)}
    unfit = names_and_loans({word: zipfs[word] for word in spellings}, inflections, language)
    uncapitalised = filter(str.islower, spellings.values())
    if language in _VOWEL_IN_EVERY_WORD:
        unfit |= {word for word in spellings if corpus.alphabet.vowels.isdisjoint(word)}
    unfit |= {word for word in uncapitalised if _is_inflected(word, zipfs, language)}
    return {word: spelling for word, spelling in spellings.items() if word not in unfit}


def _inflection_zipfs(language: str) -> dict[str, float]:
    """For each lemma, case-folded, the Zipf frequency of its commonest other form."""
    forms, found = dictionaries.word_forms(language), dict[str, float]()
    for form, zipf in dictionaries.zipfs(language, _RAREST_FORM).items():
        for spelling in (form, form.capitalize()) if language == "de" else (form,):
            lemma = forms.get(spelling, form).casefold()
            # German names and loans take -s too.
            if form != lemma and not (language == "de" and form == lemma + "s"):
                found.setdefault(lemma, zipf)
    return found


def _lemmas(zipfs: Mapping[str, float], language: str) -> list[str]:
    forms = dictionaries.word_forms(language)
    # A word that is also a name, such as mark, owes some of its frequency to the name.
    lemmas = [word for word in zipfs if forms.get(word) == word and word.capitalize() not in forms]
    if language != "en":
        return lemmas
    playable = set(dictionaries.shipped("word_game"))
    uninflected = [word for word in lemmas if zipfs.keys().isdisjoint(inflected_from(word))]
    return [word for word in uninflected if word in playable]


def _german_lemmas(zipfs: Mapping[str, float], inflections: Mapping[str, float]) -> dict[str, str]:
    """Nouns get their capital. A string that is also a verb or an adjective is taken for that."""
    n_compounds = Counter(
        word[cut:]
        for word in zipfs
        for cut in range(_SHORTEST_PART, len(word) - 2)
        if word[cut:] in zipfs and word[:cut] in zipfs
    )
    spellings = {}
    for word in zipfs:
        inflection_zipf = inflections.get(word.casefold(), 0)
        if _is_small_in_german(word, zipfs, inflection_zipf):
            spellings[word] = word
        elif _is_german_noun(word, zipfs, inflection_zipf, n_compounds[word]):
            spellings[word] = word.capitalize()
    return spellings


def _is_small_in_german(word: str, zipfs: Mapping[str, float], inflection_zipf: float) -> bool:
    forms, zipf = dictionaries.word_forms("de"), zipfs[word]
    if forms.get(word) != word or (_STRONG_PARTICIPLE.match(word) and word + "em" in forms):
        return False
    if word.capitalize() not in forms:
        return inflection_zipf > 0 or zipf >= _RAREST_PARTICLE
    if not word.endswith("n"):
        return zipfs.get(word.removesuffix("e") + "e", 0) >= zipf - _FORM_GAP
    return inflection_zipf >= zipf - _FORM_GAP


def _is_german_noun(
    word: str, zipfs: Mapping[str, float], inflection_zipf: float, n_compounds: int
) -> bool:
    """Names have capitals too, so a noun must show itself by its forms or its compounds."""
    forms, noun = dictionaries.word_forms("de"), word.capitalize()
    other_lemma = forms.get(word, word).lower()
    if forms.get(noun) != noun or zipfs[word] < zipfs.get(other_lemma, 0):
        return False
    if other_lemma == word and word in forms and word.endswith("n"):
        return False  # Any infinitive can be a noun.
    if n_compounds >= _COMPOUNDS_OF_A_NOUN:
        return True
    is_adjective = word + "m" in forms
    is_often_inflected = inflection_zipf >= zipfs[word] - _NOUN_FORM_GAP
    is_inflected = inflection_zipf > 0 and (is_often_inflected or len(word) >= _LONG_NOUN)
    return (is_inflected or bool(_GERMAN_NOUN_SUFFIX.match(word))) and not is_adjective


def _is_inflected(word: str, zipfs: Mapping[str, float], language: str) -> bool:
    forms = dictionaries.word_forms(language)
    stems = {word, word.removeprefix("ge")} if language == "de" else {word}
    for stem, (ending, lemma_ending, lead) in product(stems, _INFLECTIONS.get(language, ())):
        lemma = stem.removesuffix(ending) + lemma_ending
        if (
            stem.endswith(ending)
            and lemma in forms
            and zipfs[word] < zipfs.get(lemma, RAREST) + lead
        ):
            return True
    return False
