"""The words and names that a corpus's readers know, and how well."""

from collections.abc import Mapping
from functools import lru_cache

from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpora import PAPER_SIZE
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.frequent import frequent_words
from orthonet.lexicon.neighbours import default_words
from orthonet.lexicon.real_words import screen_language

# Zipf frequencies: 3 is once in a million words.
RAREST, KNOWN, COMMON, EVERYDAY = 2.0, 2.5, 3.0, 4.0


@lru_cache(maxsize=2)
def familiar_words(corpus: Corpus) -> Mapping[str, float]:
    """The corpus's words and its language's, without names, from the highest Zipf frequency down.

    Below 2 that frequency is given as 0. Where wordfreq lacks the language, every word of the
    corpus counts as an everyday one.
    """
    language, words = screen_language(corpus) or "", default_words(corpus)[1]
    zipfs = dictionaries.zipfs(language, RAREST)
    if not zipfs:
        return dict.fromkeys(words, EVERYDAY)
    if language == "en":
        words += dictionaries.shipped("common_english")
    elif not corpus.name.startswith("wordfreq:") and dictionaries.word_forms(language):
        words += frequent_words(dictionaries.frequency_code(language), size=PAPER_SIZE).words
    found = {word: zipfs.get(word.casefold(), 0) for word in words}
    return dict(sorted(found.items(), key=lambda entry: -entry[1]))


def words_known_by_ear(corpus: Corpus, least_zipf: float = KNOWN) -> list[str]:
    """The familiar words from that Zipf frequency up, and then the rarer forms of known ones.

    English has none of the latter, as its regular inflections are found by rule.
    """
    zipfs, language = familiar_words(corpus), screen_language(corpus) or ""
    words = dict.fromkeys(word for word, zipf in zipfs.items() if zipf >= least_zipf)
    if language != "en" and (lemmas := dictionaries.word_forms(language)):
        for form in dictionaries.zipfs(language, RAREST):
            if zipfs.get(lemmas.get(form, ""), 0) >= KNOWN:
                words[form] = None
    return list(words)


def familiar_names(corpus: Corpus) -> dict[str, float]:
    """Names with their Zipf frequencies. In English they are CMUdict's, most of them surnames."""
    language = screen_language(corpus) or ""
    forms, words = dictionaries.word_forms(language), familiar_words(corpus)
    zipfs = dictionaries.zipfs(language, KNOWN)
    if language == "en":
        return {
            entry: zipfs.get(entry, 0)
            for entry in dictionaries.pronunciations()
            if entry not in words and entry not in forms
        }
    if not forms:
        return {}
    # The frequent entries that a dictionary lacks are mostly names, and otherwise loans.
    return {
        entry: zipf
        for entry, zipf in zipfs.items()
        if entry not in words and entry.isalpha() and entry not in forms
    }
