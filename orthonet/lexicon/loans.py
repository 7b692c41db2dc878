"""Names and raw loans, which show themselves by being as frequent in other languages' texts."""

from collections.abc import Mapping
from statistics import median

from orthonet.lexicon import dictionaries
from orthonet.lexicon.familiar import RAREST
from orthonet.lexicon.identification import looks_english

RAREST_FORM = 1.3
"""Inflected forms below this Zipf frequency are as likely to be slips."""
# Languages with long lists in wordfreq, no three of which are close kin.
_WITNESSES = ("fi", "it", "nl", "pl", "sv")
_RAREST_ZIPF = 1.0
# An ordinary word is well over ten times as frequent in its own language: a lead of 1 in Zipf
# units. One with a lead under that stays only if it is also inflected as a word is, and one with a
# lead under a half never does.
_SAFE_LEAD, _LEAST_LEAD = 1.0, 0.5
# A word's commonest inflected form is at most this far below it.
_INFLECTION_GAP = 1.0
# From this Zipf frequency, a German word that English has too is an old one, as Winter is.
_NATURALISED = 3.6


def names_and_loans(
    zipfs: Mapping[str, float], inflections: Mapping[str, float], language: str
) -> set[str]:
    """Those of a language's words that are international, or still spelt as English.

    ``inflections`` has the Zipf frequency of each word's commonest inflected form.
    """
    others = [code for code in _WITNESSES if code != language]
    abroad = [dictionaries.zipfs_of(zipfs.keys(), code, _RAREST_ZIPF) for code in others]
    found = set() if language == "en" else _from_english(zipfs, language)
    for word, zipf in zipfs.items():
        lead = zipf - median(theirs.get(word, 0) for theirs in abroad)
        is_inflected = inflections.get(word, 0) >= zipf - _INFLECTION_GAP
        if lead < (_LEAST_LEAD if is_inflected else _SAFE_LEAD):
            found.add(word)
    return found


def _from_english(zipfs: Mapping[str, float], language: str) -> set[str]:
    """French shares table and nation with English, but spells them as its own."""
    english = dictionaries.zipfs("en", RAREST)
    found = set()
    for word, zipf in zipfs.items():
        is_shared = english.get(word, 0) >= zipf - _LEAST_LEAD
        if is_shared and looks_english(word, language):
            found.add(word)
        elif language == "de" and zipf < _NATURALISED:
            # German spells few words as English does, and makes verbs of them: chillen.
            stems = [word[:-1], word[:-2]] if word.endswith("n") else []
            if is_shared or any(english.get(stem, 0) >= zipf + _LEAST_LEAD for stem in stems):
                found.add(word)
    return found
