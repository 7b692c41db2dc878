"""Every plausible reading of a string, in the language of a corpus."""

import re
from collections import defaultdict
from functools import cache, cached_property, lru_cache

from orthonet.core import say
from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.real_words import screen_language
from orthonet.phonology.analogy import Analogies
from orthonet.phonology.espeak import Voice, has_voice
from orthonet.phonology.mergers import merger
from orthonet.phonology.phonemes import Reading, from_cmudict

# eSpeak's share in a vote with the analogies.
_ESPEAK_SHARE = 0.3
# Longer words tell little about how a nonword is read, and would double the wait.
_LONGEST_ANALOGY = 7
# Where a language's spelling leaves a choice, a respelling gives the reading that eSpeak did not
# take. French last consonants may be sounded or silent, and -ent ends nouns as well as verbs.
_RESPELLINGS = {
    "fr": (
        (r"(?<=[cdfgklprstxz])$", "e"),
        (r"(?<=..)[cdfglprstxz]$", ""),
        ("ent$", "ant"),
        ("ill", "il"),
    ),
    "de": (
        (r"(?<=[^aeiouäöü][aeiouäöü])(?=[^aeiouäöüh](?:[aeiou]|$))", "h"),
        ("v", "w"),
        ("v", "f"),
    ),
}
# The chance of such a reading: enough for the screens, and too little to make a homophone.
_RESPELT_CHANCE = 0.15
# A German word starts with the sound of f or of w about equally often where it has a v.
_OPEN_CHOICES, _OPEN_CHANCE = {"de": "v"}, 0.5


class Pronouncer:
    """``sound`` turns a reading into a text that is the same for readings which sound alike."""

    def __init__(self, language: str, vowels: frozenset[str]) -> None:
        self.language = language
        self.voice = Voice(language, vowels)
        self.sound = merger(language)
        self._dictionary = dictionaries.pronunciations() if language == "en" else {}

    def likeliest(self, string: str) -> Reading:
        if string in self._dictionary:
            return from_cmudict(self._dictionary[string])
        if self.language != "en":
            return self.voice.read(string)
        reading, _ = self._guesses(string)[0]
        return reading

    def of_word(self, word: str) -> list[Reading]:
        """A real word's pronunciations, the usual one first."""
        if word not in self._dictionary:
            return [self.likeliest(word)]
        others = dictionaries.other_pronunciations().get(word, ())
        return [from_cmudict(symbols) for symbols in (self._dictionary[word], *others)]

    def readings(self, string: str) -> list[tuple[Reading, float]]:
        """How a reader who does not know the string may say it, with chances, likeliest first."""
        listed = self.of_word(string) if string in self._dictionary else []
        return [(reading, 1.0) for reading in listed] + self._guesses(string)

    def _guesses(self, string: str) -> list[tuple[Reading, float]]:
        spoken = self.voice.read(string)
        if self.language == "en":
            return self._vote(string, spoken)
        guesses = [(spoken, 1.0)]
        for old, new in _RESPELLINGS.get(self.language, ()):
            respelt = re.sub(old, new, string, count=1)
            if respelt != string and (reading := self.voice.read(respelt)) != spoken:
                is_open = _OPEN_CHOICES.get(self.language) == old == string[0]
                guesses.append((reading, _OPEN_CHANCE if is_open else _RESPELT_CHANCE))
        return guesses

    def _vote(self, string: str, spoken: Reading) -> list[tuple[Reading, float]]:
        """eSpeak's reading and those by analogy. Readings that sound alike pool their chances."""
        by_sound = {self.sound(spoken): spoken}
        chances = defaultdict(float, dict.fromkeys(by_sound, _ESPEAK_SHARE))
        for reading, chance in self._analogies.readings(string):
            sound = self.sound(reading)
            by_sound.setdefault(sound, reading)
            chances[sound] += (1 - _ESPEAK_SHARE) * chance
        ranked = sorted(chances, key=lambda sound: -chances[sound])
        return [(by_sound[sound], chances[sound]) for sound in ranked]

    @cached_property
    def _analogies(self) -> Analogies:
        words = dict.fromkeys(dictionaries.shipped("common_english"))
        return Analogies(
            (word, self.likeliest(word))
            for word in words
            # A plural would count its stem twice.
            if len(word) <= _LONGEST_ANALOGY and not (word[5:].endswith("s") and word[:-1] in words)
        )


@lru_cache(maxsize=2)
def why_silent(corpus: Corpus) -> str | None:
    """Why the corpus's strings have no pronunciation, if they have none."""
    language = screen_language(corpus)
    if corpus.alphabet.separator:
        return f"{corpus.name} is not a corpus of spellings, so its strings cannot be read aloud."
    if language is None:
        template = (
            "Strings cannot be read aloud in the unknown language of {}. {language} names it."
        )
        return say(template, corpus.name)
    if not has_voice(language):
        return f"eSpeak NG has no voice for {language}, so strings cannot be read aloud."
    return None


def pronouncer(corpus: Corpus) -> Pronouncer:
    """For a corpus that ``why_silent`` has nothing against."""
    return _pronouncer(screen_language(corpus), corpus.alphabet.vowels)


_pronouncer = cache(Pronouncer)
