"""Finding the alphabet of a word list: its script, its own letters and its vowels."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from string import ascii_lowercase

from orthonet.core import OrthonetError, say
from orthonet.lexicon.alphabet import Alphabet, normalise, split_letters

MAX_ALPHABET = 200
RARE_LETTER = 1 / 5000
"""A letter in a smaller share of the words than this is taken for foreign, or for a slip."""

_BASIC = {
    "LATIN": ascii_lowercase,
    "GREEK": "αβγδεζηθικλμνξοπρςστυφχψω",
    "CYRILLIC": "абвгдежзийклмнопрстуфхцчшщъыьэюя",
}
_VOWELS = frozenset("aeiouyæøœıəɛɔɨʉɪʊɑɒɐʌɜɯʏ" + "αεηιουω" + "аеиоуыэюяієәөүұӕ")
_NOT_VOWELS = frozenset("йў")  # Vowels with a breve to Unicode, but consonants to readers.
_MORE_VOWELS = {"cy": "w", "bg": "ъ"}
_CONSONANT_Y = frozenset({"az", "es", "fil", "id", "ms", "sw", "tl", "tr"})
_NO_ALPHABET = {
    "CJK": "Chinese characters",
    "HANGUL": "Hangul syllable blocks",
    "HIRAGANA": "kana",
    "KATAKANA": "kana",
}


def find_alphabet(
    name: str,
    words: Sequence[str],
    *,
    language: str | None,
    vowels: str | None,
    by_frequency: bool = False,
) -> Alphabet:
    """The letters of the list's main script, without the rare ones that only loanwords have.

    If the list is ordered ``by_frequency``, a letter of a very common word always counts:
    French has ù only in où. Otherwise the script's basic letters do, however short the list.
    """
    counts = Counter(chain.from_iterable(set(split_letters(word)) for word in words))
    scripts: Counter[str] = Counter()
    for letter in sorted(filter(is_letter, counts)):
        scripts[_script(letter)] += counts[letter]
    if not scripts:
        raise OrthonetError(f"{name} holds no words made of letters. Give one word a line.")
    script = scripts.most_common(1)[0][0]
    own = sorted(letter for letter in counts if is_letter(letter) and _script(letter) == script)
    sure = set(split_letters("".join(words[:2500]) if by_frequency else _BASIC.get(script, "")))
    needed = max(2, RARE_LETTER * len(words)) if len(words) >= 500 else 1
    letters = tuple(letter for letter in own if letter in sure or counts[letter] >= needed)
    if script in _NO_ALPHABET or len(letters) > MAX_ALPHABET:
        signs = _NO_ALPHABET.get(script, f"{len(letters):,} different signs")
        raise OrthonetError(
            f"{name} is written in {signs}, not in an alphabet, and orthonet works letter by "
            "letter. Give a list in an alphabetic transcription instead."
        )
    return Alphabet(letters, _vowels(name, letters, script, language, vowels), language)


def is_letter(symbol: str) -> bool:
    """Whether a symbol is a letter or, as Indic vowel signs are, a mark that acts as one."""
    return unicodedata.category(symbol[0])[0] in "LM"


def is_vowel_letter(letter: str) -> bool:
    """Whether a lower-case Latin, Greek, Cyrillic or IPA letter is usually a vowel."""
    return _base(letter) in _VOWELS and letter not in _NOT_VOWELS


def _script(letter: str) -> str:
    return unicodedata.name(letter[0], "UNKNOWN").split()[0]


def _vowels(
    name: str, letters: Sequence[str], script: str, language: str | None, given: str | None
) -> frozenset[str]:
    if given is not None:
        chosen = frozenset(filter(is_letter, split_letters(normalise(given, language))))
        known = {_base(letter) for letter in chosen if letter == _base(letter)}
    elif script in _BASIC:
        chosen = frozenset()
        known = set(_VOWELS).union(_MORE_VOWELS.get(language or "", ""))
        known -= {"y"} if language in _CONSONANT_Y else set()
    else:
        raise OrthonetError(
            f"{name} is in the {script.title()} script, whose vowels orthonet does not know.",
            say("List them with {vowels}."),
        )
    vowels = frozenset(
        letter
        for letter in letters
        if letter in chosen or (_base(letter) in known and letter not in _NOT_VOWELS)
    )
    if not vowels or len(vowels) == len(letters):
        raise OrthonetError(
            f"{name} needs both vowels and consonants, but {'all' if vowels else 'none'} of its "
            f"letters ({' '.join(letters)}) are vowels.",
            say("List the vowels with {vowels}."),
        )
    return vowels


def _base(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]
