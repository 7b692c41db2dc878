"""Syllable counts: from CMUdict for English words, and estimated from spelling for the rest."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from orthonet.lexicon import dictionaries
from orthonet.lexicon.alphabet import Alphabet
from orthonet.lexicon.corpus import Corpus

_C = "[^aeiouy]"
# Spellings that are a syllable more, or one fewer, than their runs of vowels.
_ENGLISH_MORE = re.compile(
    "|".join(
        [
            "(?<![cgstx])(?<!ll)(?<!sh)i(?=[aou])",
            "(?<=[cgstx])i(?=at|u[sm]|[ao]s?$|olo)",
            "(?<=[aeiouy]{2})(?=ngs?$)",
            "(?<![gq])u(?=[ao]|e[nlt])",
            "(?<![cg])e(?=o(?![pr]l))",
            f"(?<=[aeiouy]{_C})e(?=as?$)",
            f"(?<=[aeiouy]{_C})i(?=e(?:rs?|st|n[tc].*)$)(?<![ct]i)",
            f"(?<={_C}{_C})i(?=e(?:rs?|st)$)",
            "i(?=et)",
            "(?<=[aeiou])y(?=[aou]|e(?![sd]?$))",
            "(?<=[aeiou])(?:s|th)m(?=s?$)",
            "^mc",
        ]
    )
)
_ENGLISH_FEWER = re.compile(
    "|".join(
        [
            f"(?<={_C})(?<![^aeiouylrw]l)(?<![^aeiouyr]r)e$",
            "(?<=[^aeiouycgsxz])(?<![^aeiouylrw]l)(?<![^aeiouyr]r)(?<![cs]h)es$",
            "(?<=[^aeiouydt])(?<![^aeiouylrw]l)(?<![^aeiouyr]r)ed$",
            "(?<=[gq])ue[sd]?$",
            f"(?<=[aeiouy]{_C})e(?=(?:ly|ments?|ful+y?|less|ness|man|men|[bhw][aeiou].+)$)",
            "(?<=ic)al(?=ly$)",
        ]
    )
)
# One match for each syllable.
_NUCLEI = {
    "de": "ei|ai|au|eu|äu|ie|aa|ee|oo|ey|ay|(?<=q)u[aeiouäöü]|io(?=n)|[aeiouyäöüé]",
    "es": "[iuü]*[aeoáéóíú][iu]?|[iuü]+",
    "fr": "(?!(?<=[^aeiouyéèêàâîôû])es?$|(?<=[gq])ues?$)"
    "(?:[iuy]*[éè](?:es?$)?|[aeiouyàâêîôûùœæ]+|[ëïü])",
    "el": "[αεου][ιί]|[αεο][υύ]|[αεηιουωάέήίόύώϊϋΐΰ]",
    "nl": "[aeiouyéèëïöü][aeiouy]*",
}
_EVERY_VOWEL = frozenset({"az", "be", "bg", "hu", "mk", "ru", "sh", "sl", "tr", "uk"})


def count_syllables(items: Sequence[str], corpus: Corpus) -> np.ndarray:
    """The number of syllables in each item, which is at least 1."""
    alphabet = corpus.alphabet
    spoken = dictionaries.pronunciations() if _is_english(alphabet) else {}
    estimate = estimator(alphabet)
    counts = [
        sum(map(spoken[word].count, "012")) if word in spoken else estimate(word)
        for word in map(alphabet.normalise, items)
    ]
    return np.maximum(np.array(counts, dtype=int), 1)


@cache
def estimator(alphabet: Alphabet) -> Callable[[str], int]:
    """A function that counts the syllables of a normalised string from its spelling alone."""
    if _is_english(alphabet):
        return _english
    vowels = "".join(re.escape(alphabet.pack(vowel)) for vowel in sorted(alphabet.vowels))
    if alphabet.separator or alphabet.language in _EVERY_VOWEL or "а" in alphabet.vowels:
        pattern = f"[{vowels}]"
    else:
        pattern = _NUCLEI.get(alphabet.language or "", f"[{vowels}]+")
    nuclei = re.compile(pattern if vowels else "$")
    return lambda word: len(nuclei.findall(alphabet.pack(word)))


def stress_is_possible(word: str, alphabet: Alphabet) -> bool:
    """Spanish marks one stress at most, and Greek exactly one unless there is one syllable."""
    if alphabet.language not in ("el", "es"):
        return True
    marks = unicodedata.normalize("NFD", word).count("\u0301")
    if alphabet.language == "es":
        return marks <= 1
    return marks == (1 if estimator(alphabet)(word) > 1 else 0)


def _is_english(alphabet: Alphabet) -> bool:
    return alphabet.language == "en" and not alphabet.separator


def _english(word: str) -> int:
    runs = len(re.findall("[aeiouy]+", word))
    return max(1, runs + len(_ENGLISH_MORE.findall(word)) - len(_ENGLISH_FEWER.findall(word)))
