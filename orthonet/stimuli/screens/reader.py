"""What a reader would make of a string that is not a word."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from orthonet.lexicon import dictionaries
from orthonet.lexicon.alphabet import without_accents
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import COMMON, EVERYDAY, KNOWN, familiar_names, familiar_words
from orthonet.lexicon.neighbours import default_words
from orthonet.lexicon.one_edit import NeighbourIndex
from orthonet.lexicon.real_words import screen_language
from orthonet.phonology.homophones import PLAUSIBLE, Homophones
from orthonet.phonology.mergers import regional
from orthonet.phonology.phonemes import Reading
from orthonet.phonology.pronouncer import pronouncer, why_silent
from orthonet.stimuli.screens.legality import Clusters
from orthonet.stimuli.screens.misspellings import Misspellings
from orthonet.stimuli.screens.names import NameSpelling
from orthonet.stimuli.screens.obscenities import STRONGEST, obscene_terms
from orthonet.stimuli.screens.parts import Affixed, Compounds

Check = Callable[[str], str]
"""Gives what it has against a normalised string, such as the word that it sounds like."""

# The languages most often learnt at school, and the Zipf frequency of what a learner knows.
_SCHOOL = {"en": 3.01, "fr": 3.7, "es": 3.7, "de": EVERYDAY}
# From this Zipf frequency a word shows through any one edit, however many others are as near.
_SALIENT = 5.0
BY_SOUND = ("homophone", "rude")


class Reader:
    """Has a method for each screen, which builds its ``Check``.

    ``words`` are the experiment's own, which its participants are sure to have in mind. A ``wary``
    reader needs less evidence, for when another candidate costs nothing.
    """

    def __init__(
        self,
        corpus: Corpus,
        words: Iterable[str] = (),
        prefixes: Collection[str] = (),
        suffixes: Collection[str] = (),
        *,
        wary: bool = True,
    ) -> None:
        self._corpus, self._kept, self._wary = corpus, (prefixes, suffixes), wary
        self._language = screen_language(corpus) or ""
        self._words, self._own = dict(familiar_words(corpus)), dict.fromkeys(words)
        self._words |= {word: max(self._words.get(word, 0), EVERYDAY) for word in self._own}
        self._speaker = None if why_silent(corpus) else pronouncer(corpus)
        self._readings = lru_cache(maxsize=1)(self._plausible)

    def misspelling(self) -> Check:
        forms = dictionaries.word_forms(self._language)
        slips = Misspellings(self._words, forms, self._corpus.alphabet.vowels, self._speaker)
        salient = (it for it, zipf in self._words.items() if zipf >= _SALIENT and it[4:])
        near = NeighbourIndex(it for it in salient if self._wary and it not in self._own)
        return lambda string: (
            slips(string)
            or min(near.neighbours(string, transpositions=True) if string[4:] else "", default="")
        )

    def affixed(self) -> Check:
        return Affixed(self._words, self._language, *self._kept)

    def compound(self) -> Check:
        return Compounds(self._words)

    def foreign(self) -> Check:
        found: dict[str, str] = {}
        for code, least in reversed(_SCHOOL.items()):
            if code != self._language:
                words = list(dictionaries.zipfs(code, least))
                bare = without_accents("\n".join(words)).split("\n")
                found |= {key: f"{word} ({code})" for key, word in zip(bare, words, strict=True)}
        return lambda string: found.get(without_accents(string), "")

    def unpronounceable(self) -> Check:
        words, speaker = default_words(self._corpus)[1], self._speaker
        # In a large corpus, a cluster that only a few words have is a loan or an abbreviation.
        clusters = Clusters(words, self._corpus.alphabet, 1 + len(words) // 8000)
        return lambda string: (
            clusters(string)
            or (f"{string[:2]}…" if speaker and not speaker.voice.can_say(string) else "")
        )

    def name(self) -> Check:
        names = familiar_names(self._corpus)
        spelling = NameSpelling(names, self._words)
        common = sorted((it for it in names if names[it] >= COMMON), key=lambda it: -names[it])
        sounds = self._sounds_like(common)
        return lambda string: "its spelling" if spelling(string) else sounds(string).capitalize()

    def homophone(self) -> Check:
        least = 0 if self._wary else KNOWN
        return self._sounds_like(word for word, zipf in self._words.items() if zipf >= least)

    def rude(self) -> Check:
        if (speaker := self._speaker) is None:
            return lambda string: ""
        alone, inside = obscene_terms((self._language,), self._corpus)
        whole = self._sounds_like(alone + inside)
        spoken = {_spaced(speaker.of_word(term)[0]): term for term in inside}
        # Two sounds are inside too many strings to be heard as a word.
        parts = [re.escape(it) for it in spoken if len(it.split()) > 2]
        search = re.compile("|".join(parts) or "(?!)").search
        # Short terms have too many innocent neighbours.
        near = NeighbourIndex(it for it in (*alone, *inside) if it[4:] or it in STRONGEST)

        def check(string: str) -> str:
            heard = filter(None, (search(_spaced(it)) for it in self._readings(string)))
            found = whole(string) or min(near.neighbours(string, transpositions=True), default="")
            return found or next((spoken[it[0]] for it in heard), "")

        return check

    def _sounds_like(self, words: Iterable[str]) -> Check:
        if self._speaker is None:
            return lambda string: ""
        index = Homophones(words, self._speaker)
        return lambda string: index.among(string, self._readings(string))

    def _plausible(self, string: str) -> list[Reading]:
        readings = self._speaker.readings(string) if self._speaker else []
        if not self._wary:
            return [reading for reading, chance in readings if chance >= PLAUSIBLE]
        possible = [reading for reading, chance in readings if chance >= PLAUSIBLE / 2]
        return possible + [other for it in possible for other in regional(it, self._language)]


def _spaced(reading: Reading) -> str:
    return f" {' '.join(reading)} "
