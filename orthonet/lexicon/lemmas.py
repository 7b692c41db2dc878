"""A language's common words in their dictionary form, without names and raw loans."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import product

from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import RAREST, familiar_words
from orthonet.lexicon.german import german_lemmas
from orthonet.lexicon.loans import RAREST_FORM, names_and_loans
from orthonet.lexicon.morphology import inflected_from
from orthonet.lexicon.real_words import screen_language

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
        spellings = german_lemmas(zipfs, inflections)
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
    for form, zipf in dictionaries.zipfs(language, RAREST_FORM).items():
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
