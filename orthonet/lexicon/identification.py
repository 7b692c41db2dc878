"""Noticing that a list of strings is in another language than English.

Letter trigrams, from a small shipped table, say which languages are worth a look. Only real words
of such a language then count as evidence, since English pseudowords can look like anything.
"""

import gzip
import io
import math
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from orthonet.lexicon import dictionaries
from orthonet.lexicon.alphabet import normalise, without_accents
from orthonet.lexicon.scripts import is_letter

TRIGRAM_FILE, TRIGRAM_BINS = "letter_trigrams.npz.gz", 8191
# This many strings, spread over a long list, show its language as well as all of them.
_SAMPLE = 1000
# Related languages, such as Danish and Norwegian, can change places on a short list.
_CANDIDATES = 2
# French has so many of English's trigrams that it can trail it a little, in half bits a trigram.
_ENGLISH_LEAD = 0.5
# From this lead, one word by itself looks English.
_CLEAR_LEAD = 1.5
# Below this Zipf frequency, wordfreq's lists are mostly slips and names.
_RAREST_ZIPF = 2.0
# A name is about as frequent in English texts as in any others. A word is ten times as frequent.
_ZIPF_MARGIN = 1.0
# The chance that an English pseudoword of each length is a word of a given other language.
_CHANCE_BY_LENGTH = {1: 0.9, 2: 0.9, 3: 0.6, 4: 0.2, 5: 0.05, 6: 0.015}
_CHANCE_IF_LONGER, _CHANCE_IF_ACCENTED = 0.005, 0.01
# The shares of real words in a list with ten pseudowords a word, with one, and with none.
_SHARES_OF_WORDS = (0.1, 0.5, 0.95)
_LEAST_LOG_RATIO = math.log(5000)

_NAMES = {
    "ar": "Arabic", "bg": "Bulgarian", "bn": "Bengali", "ca": "Catalan", "cs": "Czech",
    "da": "Danish", "de": "German", "el": "Greek", "en": "English", "es": "Spanish",
    "fa": "Persian", "fi": "Finnish", "fil": "Filipino", "fr": "French", "he": "Hebrew",
    "hi": "Hindi", "hu": "Hungarian", "id": "Indonesian", "is": "Icelandic", "it": "Italian",
    "ja": "Japanese", "ko": "Korean", "lt": "Lithuanian", "lv": "Latvian", "mk": "Macedonian",
    "ms": "Malay", "nb": "Norwegian", "nl": "Dutch", "pl": "Polish", "pt": "Portuguese",
    "ro": "Romanian", "ru": "Russian", "sh": "Serbo-Croatian", "sk": "Slovak", "sl": "Slovenian",
    "sv": "Swedish", "ta": "Tamil", "tr": "Turkish", "uk": "Ukrainian", "ur": "Urdu",
    "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip


class OtherLanguage(NamedTuple):
    """A language's code, and the strings that point to it."""

    code: str
    words: list[str]


class _Evidence(NamedTuple):
    """The log likelihood ratio of a language to English, and its words that English lacks."""

    log_ratio: float
    words: list[str]


def other_language(strings: Iterable[str]) -> OtherLanguage | None:
    """The language that the strings are evidently in, or None if they may be English."""
    spellings = _sample(strings)
    english = set(dictionaries.shipped("common_english"))
    unknown = [word for word in spellings if without_accents(word) not in english]
    if len(unknown) < max(2, _SHARES_OF_WORDS[0] * len(spellings)):
        return None
    evidence = {code: _evidence(spellings, code) for code in _candidates(unknown)}
    best = max(evidence, key=lambda code: evidence[code].log_ratio, default=None)
    if best is None or evidence[best].log_ratio < _LEAST_LOG_RATIO:
        return None
    return OtherLanguage(best, evidence[best].words)


def english_instead_of(code: str, strings: Iterable[str]) -> bool:
    """Whether strings that are said to be in another language are evidently English."""
    spellings = _sample(strings)
    english = set(dictionaries.shipped("common_english")).intersection(spellings)
    if len(english) < max(3, _SHARES_OF_WORDS[1] / 2 * len(spellings)):
        return False
    # Every language's texts have English words, but far less often than English texts do.
    theirs = dictionaries.zipfs_of(set(spellings), code, _RAREST_ZIPF)
    mostly_english = [
        word
        for word in english
        if dictionaries.zipf(word, "en") >= theirs.get(word, 0) + _ZIPF_MARGIN / 2
    ]
    only_theirs = [word for word in spellings if word in theirs and word not in english]
    return len(mostly_english) > max(len(english) / 2, 2 * len(only_theirs))


def looks_english(word: str, code: str) -> bool:
    """Whether a word's letters are clearly likelier in English than in that language."""
    tables, bins = _surprisals(), trigram_bins([word])
    own = tables.get(dictionaries.frequency_code(code))
    return own is not None and tables["en"][bins].mean() + _CLEAR_LEAD < own[bins].mean()


def language_name(code: str) -> str:
    """A language's name in English, or its code if wordfreq lacks it."""
    return _NAMES.get(code, code)


def trigram_bins(words: Sequence[str]) -> np.ndarray:
    """The bin of every trigram of the words, their edges included."""
    text = f" {' '.join(words)} "
    letters = np.frombuffer(text.encode("utf-32-le"), dtype="<u4").astype(np.int64)
    first, second, third = letters[:-2], letters[1:-1], letters[2:]
    bins = ((first * 1009 + second) * 1013 + third) % TRIGRAM_BINS
    return bins[second != ord(" ")]


@cache
def _surprisals() -> dict[str, np.ndarray]:
    """For each language, how rare each bin's trigrams are. ``corpora/build.py`` makes the file."""
    packed = resources.files("orthonet.lexicon").joinpath("data", TRIGRAM_FILE).read_bytes()
    return dict(np.load(io.BytesIO(gzip.decompress(packed))))


def _sample(strings: Iterable[str]) -> list[str]:
    """Distinct normalised strings of letters, from all parts of a list."""
    distinct = list(dict.fromkeys(strings))
    step = max(1, math.ceil(len(distinct) / _SAMPLE))
    spellings = dict.fromkeys(map(normalise, distinct[::step]))
    return [word for word in spellings if word and all(map(is_letter, word))]


def _candidates(words: Sequence[str]) -> list[str]:
    """The other languages whose spelling fits the words best, unless English fits far better."""
    bins = trigram_bins(words)
    surprisal = {code: table[bins].mean() for code, table in _surprisals().items()}
    limit = surprisal.pop("en") + _ENGLISH_LEAD
    ranked = sorted(surprisal, key=surprisal.__getitem__)
    return [code for code in ranked[:_CANDIDATES] if surprisal[code] < limit]


def _evidence(spellings: Sequence[str], code: str) -> _Evidence:
    zipfs = dictionaries.zipfs_of({word.casefold() for word in spellings}, code, _RAREST_ZIPF)
    found = [word for word in spellings if word.casefold() in zipfs or not word.isascii()]
    n_misses = len(spellings) - len(found)
    # Setting English words aside can only weaken the evidence, and their lists are slow to load.
    if _log_ratio(found, n_misses) < _LEAST_LOG_RATIO:
        return _Evidence(-math.inf, [])
    english_zipfs = dictionaries.zipfs_of(set(found), "en", _RAREST_ZIPF - _ZIPF_MARGIN)
    english = set(map(without_accents, found)).intersection(dictionaries.shipped("word_game"))
    words = []
    for word in found:
        zipf = zipfs.get(word.casefold(), 0)
        is_name_or_loan = word in english_zipfs and zipf < english_zipfs[word] + _ZIPF_MARGIN
        if not is_name_or_loan and without_accents(word) not in english:
            words.append(word)
        elif not zipf:  # A word of both languages is evidence for neither.
            n_misses += 1
    return _Evidence(_log_ratio(words, n_misses), words)


def _log_ratio(words: Sequence[str], n_misses: int) -> float:
    """For a list with these words of a language, and so many strings that are none of its words."""
    chances = np.array([_chance(word) for word in words])
    return max(
        np.log(1 + share * (1 - chances) / chances).sum() + n_misses * math.log(1 - share)
        for share in _SHARES_OF_WORDS
    )


def _chance(word: str) -> float:
    if not word.isascii():
        return _CHANCE_IF_ACCENTED
    return _CHANCE_BY_LENGTH.get(len(word), _CHANCE_IF_LONGER)
