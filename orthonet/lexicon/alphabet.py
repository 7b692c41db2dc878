"""An alphabet and its two banks: the letters, and consonant or vowel."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

MAX_LETTERS = 64

# Some accented letters, such as Yoruba's ẹ́, have no composed form and stay several characters.
_LETTER = re.compile(".[\u0300-\u036f]*", re.DOTALL)
_ACCENTS = re.compile("[\u0300-\u036f]")
_TURKIC = str.maketrans("Iİșț", "ıişţ")
_SPELLING = {"tr": _TURKIC, "az": _TURKIC, "ro": str.maketrans("şţŞŢİ", "șțșți")}
# Left alone, İ would lower to an i with a second dot.
_USUAL_SPELLING = str.maketrans("İ", "i")
_PRIVATE_USE = 0xF0000


def normalise(text: str, language: str | None = None) -> str:
    """Lower case by the rules of ``language``, composed, with ß kept and sigma by its place."""
    text = text.strip()
    if text.isascii() and language not in _SPELLING:
        return text.lower()
    spelling = _SPELLING.get(language or "", _USUAL_SPELLING)
    text = unicodedata.normalize("NFC", text).translate(spelling).lower()
    if "σ" in text or "ς" in text:
        text = re.sub(r"(?<=\w)σ\b", "ς", text.replace("ς", "σ"))
    return unicodedata.normalize("NFC", text)


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))


def split_letters(text: str) -> list[str]:
    """The letters of a normalised string, each with its accents."""
    return list(text) if text.isascii() else _LETTER.findall(text)


@dataclass(frozen=True)
class Alphabet:
    """The symbols that a corpus is written in.

    ``language`` is a code such as ``"fr"``, or None if unknown. ``separator`` is empty for
    letters, and a space where a symbol has several characters, as phonemes do.
    """

    letters: tuple[str, ...]
    vowels: frozenset[str]
    language: str | None = None
    separator: str = ""

    def normalise(self, text: str) -> str:
        """The spelling of ``text`` that corpora and models use."""
        if self.separator:
            return self.separator.join(unicodedata.normalize("NFC", text).split())
        return normalise(text, self.language)

    def cased_like(self, text: str, model: str) -> str:
        """A normalised string in capitals, or with a first capital, if ``model`` is so written."""
        if len(model) > 1 and model.isupper():
            return self._upper(text)
        return self._upper(text[:1]) + text[1:] if model[:1].isupper() else text

    def _upper(self, text: str) -> str:
        if _SPELLING.get(self.language or "") is _TURKIC:
            text = text.replace("i", "İ")
        # Python would write SS, which is another string.
        return text.replace("ß", "ẞ").upper()

    def split(self, text: str) -> list[str]:
        """The symbols of a normalised string."""
        return text.split() if self.separator else split_letters(text)

    def foreign(self, text: str) -> list[str]:
        """The symbols of a normalised string that are not in this alphabet."""
        return sorted(set(self.split(text)).difference(self.letters))

    def pack(self, text: str) -> str:
        """A normalised string with one character for each symbol, for slicing and distances."""
        if not self._stand_ins:
            return text
        return "".join(self._stand_ins.get(symbol, symbol) for symbol in self.split(text))

    def pack_all(self, texts: Iterable[str]) -> Iterable[str]:
        """``pack`` for each, at no cost where every symbol is one character already."""
        return map(self.pack, texts) if self._stand_ins else texts

    def unpack(self, packed: str) -> str:
        """The normalised string that ``packed`` stands for."""
        if self._stand_ins:
            packed = self.separator.join(self._symbols.get(code, code) for code in packed)
        return self.normalise(packed)

    @cached_property
    def _stand_ins(self) -> dict[str, str]:
        return {
            letter: chr(_PRIVATE_USE + index)
            for index, letter in enumerate(self.letters)
            if len(letter) > 1 or self.separator
        }

    @cached_property
    def _symbols(self) -> dict[str, str]:
        return {code: letter for letter, code in self._stand_ins.items()}


ENGLISH = Alphabet(tuple(ascii_lowercase), frozenset("aeiouy"), "en")
