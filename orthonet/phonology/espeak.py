"""Reading any string aloud with eSpeak NG, through phonemizer."""

import re
from functools import cache, lru_cache
from typing import Any

from orthonet.phonology.phonemes import STRESS, Reading, is_vowel

# Other languages' voices are named by their codes.
_VOICES = {"en": "en-us", "fr": "fr-fr", "no": "nb", "sh": "hr"}
# The American voice's symbols that are not one phoneme of CMUdict.
_AMERICAN = {
    "ɾ": "t", "ʔ": "t", "r": "ɹ", "x": "k", "ç": "h", "ɬ": "l", "ᵻ": "ɪ", "ɐ": "ə", "ɜ": "ɝ",
    "o": "oʊ", "e": "eɪ", "a": "æ", "əl": "ə l", "n̩": "ə n", "iə": "i ə", "aɪə": "aɪ ə",
    "aɪɚ": "aɪ ɚ", "ɑɹ": "ɑ ɹ", "ɔɹ": "ɔ ɹ", "oɹ": "ɔ ɹ", "ɛɹ": "ɛ ɹ", "ɪɹ": "ɪ ɹ", "ʊɹ": "ʊ ɹ",
    "ɑ̃": "ɑ n", "ɔ̃": "ɔ n", "nʲ": "n j", "ɡʲ": "ɡ j", "ɲ": "n j", "ææ": "æ", "ɐɐ": "ə",
}  # fmt: skip
_NUMERAL = re.compile("[lvx]*i[ivx]*")
_STRESSED = {"ə": "ʌ", "ɚ": "ɝ"}


@cache
def has_voice(language: str) -> bool:
    name = _VOICES.get(language, language)
    return any(voice.language == name for voice in _library().available_voices())


def _library() -> Any:
    """A copy of eSpeak's library, which can hold one voice."""
    import espeakng_loader
    from phonemizer.backend.espeak.wrapper import EspeakWrapper

    EspeakWrapper.set_library(espeakng_loader.get_library_path())
    EspeakWrapper.set_data_path(espeakng_loader.get_data_path())
    return EspeakWrapper()


class Voice:
    """One language's rules. ``vowels`` are its vowel letters."""

    def __init__(self, language: str, vowels: frozenset[str]) -> None:
        self._library, self._vowels = _library(), vowels
        self._library.set_voice(_VOICES.get(language, language))
        self._phonemes = cache(_american if language == "en" else _phonemes)
        self._letter_name = cache(self._speak)
        self._say = lru_cache(maxsize=4)(self._speak)

    def read(self, string: str) -> Reading:
        """eSpeak names the letters that it cannot say. Here they get their sounds instead."""
        sounds: Reading = ()
        # It would read a Roman numeral as its number, but not with a y for the last i.
        if _NUMERAL.fullmatch(string):
            string = "y".join(string.rsplit("i", 1))
        while string:
            reading = self._say(string)
            if not self._spells_out(string, reading):
                return sounds + reading
            before_a_vowel = self._say(string[0] + min(self._vowels))
            sounds += before_a_vowel[:1]
            string = string[1:]
        return sounds

    def can_say(self, string: str) -> bool:
        return not self._spells_out(string, self._say(string))

    def _spells_out(self, string: str, reading: Reading) -> bool:
        if not self._vowels or not self._vowels.isdisjoint(string[:2]):
            return False
        name = self._letter_name(string[0])
        return any(map(is_vowel, name)) and reading[: len(name)] == name

    def _speak(self, string: str) -> Reading:
        symbols = self._library.text_to_phonemes(string).replace(" ", "_").split("_")
        return tuple(phoneme for symbol in symbols for phoneme in self._phonemes(symbol))


def _phonemes(symbol: str) -> Reading:
    # A loanword is wrapped in the codes of its language and the voice's, as in (en)...(fr).
    symbol = symbol.replace("ˌ", STRESS).strip("-0123456789")
    return (symbol,) if symbol.strip(STRESS) and not symbol.startswith("(") else ()


def _american(symbol: str) -> Reading:
    for phoneme in _phonemes(symbol):
        bare = phoneme.lstrip(STRESS).replace("ː", "")
        first, *rest = _AMERICAN.get(bare, bare).split()
        if phoneme.startswith(STRESS) and is_vowel(first):
            first = STRESS + _STRESSED.get(first, first)
        return (first, *rest)
    return ()
