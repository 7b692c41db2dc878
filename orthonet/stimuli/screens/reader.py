"""What a reader would make of a string that is not a word."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from orthonet.lexicon import dictionaries
from orthonet.lexicon.alphabet import without_accents
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import (
    COMMON,
    EVERYDAY,
    KNOWN,
    familiar_names,
    familiar_words,
    words_known_by_ear,
)
from orthonet.lexicon.neighbours import default_words
from orthonet.lexicon.one_edit import NeighbourIndex, shared_index
from orthonet.lexicon.real_words import screen_language
from orthonet.lexicon.word_parts import Affixed, Compounds
from orthonet.phonology.homophones import PLAUSIBLE, Homophones
from orthonet.phonology.mergers import regional
from orthonet.phonology.phonemes import Reading
from orthonet.phonology.pronouncer import pronouncer, why_silent
from orthonet.stimuli.screens.legality import Clusters
from orthonet.stimuli.screens.misspellings import Misspellings
from orthonet.stimuli.screens.names import NameSpelling
from orthonet.stimuli.screens.obscenities import STRONGEST, obscene_terms

Check = Callable[[str], str]
"""Gives what it has against a normalised string, such as the word that it sounds like."""

BY_SOUND = ("homophone", "rude")
# The languages most often learnt at school, and the Zipf frequency of what a learner knows.
_SCHOOL_LANGUAGES = {"en": 3.01, "fr": 3.7, "es": 3.7, "de": EVERYDAY}
# From this Zipf frequency a word shows through any one edit, however many others are as near.
_SALIENT = 5.0
# A shorter word has too many innocent neighbours to show through an edit.
_SHORTEST_SALIENT = 5
# Fewer sounds than these are inside too many strings to be heard as a word.
_FEWEST_SOUNDS = 3
# A cluster must occur once more for each so many words. Rarer ones are loans or abbreviations.
_WORDS_PER_CLUSTER = 8000


class Reader:
    """Has a method for each screen, which builds its ``Check``.

    Parameters
    ----------
    corpus : Corpus
        It gives the language, and the words that the reader knows.
    words : iterable of str
        The experiment's own words, which its participants are sure to have in mind.
    prefixes, suffixes : collection of str
        Affixes that the user asked to keep, and that are therefore no fault.
    strict : bool
        Whether to refuse on little evidence, as suits a job for which another candidate costs
        nothing.
    """

    def __init__(
        self,
        corpus: Corpus,
        words: Iterable[str] = (),
        prefixes: Collection[str] = (),
        suffixes: Collection[str] = (),
        *,
        strict: bool = True,
    ) -> None:
        self._corpus = corpus
        self._kept_prefixes, self._kept_suffixes = prefixes, suffixes
        self._strict = strict
        self._language = screen_language(corpus) or ""
        self._own_words = dict.fromkeys(words)
        self._zipfs = dict(familiar_words(corpus))
        for word in self._own_words:
            self._zipfs[word] = max(self._zipfs.get(word, 0), EVERYDAY)
        self._speaker = None if why_silent(corpus) else pronouncer(corpus)
        # The screens by sound ask for the same string in turn.
        self._readings = lru_cache(maxsize=1)(self._plausible_readings)

    def misspelling(self) -> Check:
        familiar = frozenset(familiar_words(self._corpus))
        indexes = [shared_index(familiar), NeighbourIndex(self._own_words.keys() - familiar)]
        forms = dictionaries.word_forms(self._language)
        vowels = self._corpus.alphabet.vowels
        slip_for = Misspellings(self._zipfs, indexes, forms, vowels, self._speaker)
        if not self._strict:
            return slip_for
        salient = NeighbourIndex(
            word
            for word, zipf in self._zipfs.items()
            if zipf >= _SALIENT and len(word) >= _SHORTEST_SALIENT and word not in self._own_words
        )

        def check(string: str) -> str:
            word = slip_for(string)
            if word or len(string) < _SHORTEST_SALIENT:
                return word
            return min(salient.neighbours(string, transpositions=True), default="")

        return check

    def affixed(self) -> Check:
        return Affixed(self._zipfs, self._language, self._kept_prefixes, self._kept_suffixes)

    def compound(self) -> Check:
        return Compounds(self._zipfs)

    def foreign(self) -> Check:
        by_spelling: dict[str, str] = {}
        for language, least_zipf in reversed(_SCHOOL_LANGUAGES.items()):
            if language == self._language:
                continue
            words = list(dictionaries.zipfs(language, least_zipf))
            spellings = without_accents("\n".join(words)).split("\n")
            for spelling, word in zip(spellings, words, strict=True):
                by_spelling[spelling] = f"{word} ({language})"
        return lambda string: by_spelling.get(without_accents(string), "")

    def unpronounceable(self) -> Check:
        _, words = default_words(self._corpus)
        least = 1 + len(words) // _WORDS_PER_CLUSTER
        illegal_cluster = Clusters(words, self._corpus.alphabet, least)

        def check(string: str) -> str:
            if cluster := illegal_cluster(string):
                return cluster
            if self._speaker and not self._speaker.voice.can_say(string):
                return f"{string[:2]}…"
            return ""

        return check

    def name(self) -> Check:
        names = familiar_names(self._corpus)
        is_spelt_as_name = NameSpelling(names, self._zipfs)
        common = [name for name, zipf in names.items() if zipf >= COMMON]
        sounds_like = self._sounds_like(sorted(common, key=lambda name: -names[name]))

        def check(string: str) -> str:
            return "its spelling" if is_spelt_as_name(string) else sounds_like(string).capitalize()

        return check

    def homophone(self) -> Check:
        least_zipf = 0 if self._strict else KNOWN
        return self._sounds_like([*words_known_by_ear(self._corpus, least_zipf), *self._own_words])

    def rude(self) -> Check:
        if self._speaker is None:
            return lambda string: ""
        alone, inside = obscene_terms((self._language,), self._corpus)
        sounds_like = self._sounds_like(alone + inside)
        by_sound = {_spaced(self._speaker.of_word(term)[0]): term for term in inside}
        audible = [re.escape(sound) for sound in by_sound if len(sound.split()) >= _FEWEST_SOUNDS]
        any_audible = re.compile("|".join(audible) or "(?!)")
        salient = NeighbourIndex(
            term for term in alone + inside if len(term) >= _SHORTEST_SALIENT or term in STRONGEST
        )

        def check(string: str) -> str:
            if term := sounds_like(string):
                return term
            if terms := salient.neighbours(string, transpositions=True):
                return min(terms)
            for reading in self._readings(string):
                if heard := any_audible.search(_spaced(reading)):
                    return by_sound[heard[0]]
            return ""

        return check

    def _sounds_like(self, words: Iterable[str]) -> Check:
        if self._speaker is None:
            return lambda string: ""
        homophones = Homophones(words, self._speaker)
        return lambda string: homophones.among(string, self._readings(string))

    def _plausible_readings(self, string: str) -> list[Reading]:
        if self._speaker is None:
            return []
        least = PLAUSIBLE / 2 if self._strict else PLAUSIBLE
        readings = [
            reading for reading, chance in self._speaker.readings(string) if chance >= least
        ]
        if self._strict:
            readings += [other for own in readings for other in regional(own, self._language)]
        return readings


def _spaced(reading: Reading) -> str:
    return f" {' '.join(reading)} "
