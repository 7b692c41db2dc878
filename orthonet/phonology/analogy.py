"""The ways to read an English string, by how real words read its parts.

A spelling is cut into runs of consonants and of vowels. Each run's sounds are counted in ever
wider contexts, up to the word's body. So *pive* rhymes with *five*, or less likely with *give*.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from orthonet.phonology.phonemes import STRESS, Reading, is_vowel

Context = tuple[object, ...]

# The u of qu and gu, and a first y, are consonants. A w after a vowel is part of it.
_CONSONANTS = re.compile("(?<=q)u|(?<=g)u(?=[aeiy])|^y(?=[aeiou])")
_VOWELS = re.compile("((?:[aeo]w|[aeiouy])+)")
_SILENT_E = re.compile("(?<=[^aeiouy])e(?=[sd]?$)")
_DIGRAPHS = re.compile("[cpst]h")
# The r of "her" has a letter of its own, so it is a consonant here.
_SPLIT_R = {f"{STRESS}ɝ": (f"{STRESS}ɜ", "ɹ"), "ɚ": ("ə", "ɹ"), "ɝ": ("ə", "ɹ")}
# Americans have no glide in "rude", "tune" and "lute", whatever "cute" and "value" suggest.
_NO_GLIDE = re.compile(f"([ɹʃʒ]|^[tdnszθ]|^(?:. )?l|[tdnszθl](?= j {STRESS})) j")
# A context counts for as much as the narrower one when it has this many words.
SMOOTHING = 6.0
# Less likely readings are dropped, or a long string would have thousands.
_LEAST_CHANCE = 0.02
# Vowels that are at least this many runs from the end are all read alike.
_FAR_FROM_END = 5


class Analogies:
    """``words`` are spellings with their pronunciations."""

    def __init__(self, words: Iterable[tuple[str, Reading]]) -> None:
        self._counts: dict[Context, Counter[Reading]] = defaultdict(Counter)
        seen = Counter[tuple[tuple[Context, ...], Reading]]()
        for word, reading in words:
            runs = spelling_runs(word)
            if sounds := _sound_runs(reading, runs):
                seen.update(zip(_contexts(runs), sounds, strict=True))
        for (contexts, sound), times in seen.items():
            for context in contexts:
                self._counts[context][sound] += times
        self._chances = cache(self._smoothed)

    def readings(self, string: str) -> list[tuple[Reading, float]]:
        """Each reading with its chance. There are none if no word has one of the string's runs."""
        paths: list[tuple[Reading, float]] = [((), 1.0)]
        runs = spelling_runs(string)
        for contexts in _contexts(runs):
            options = self._chances(contexts).items()
            paths = [
                (start + sound, chance * share)
                for start, chance in paths
                for sound, share in options
                if chance * share >= _LEAST_CHANCE
            ]
        has_one_vowel = len(runs) == 3
        return [(_as_spoken(reading, has_one_vowel), chance) for reading, chance in paths]

    def _smoothed(self, contexts: tuple[Context, ...]) -> dict[Reading, float]:
        narrower = self._chances(contexts[:-1]) if len(contexts) > 1 else {}
        counts = self._counts.get(contexts[-1])
        if not counts:
            return narrower
        weight = SMOOTHING if narrower else 0
        total = counts.total() + weight
        shares = {
            sound: (counts[sound] + weight * narrower.get(sound, 0)) / total
            for sound in (*narrower, *counts)
        }
        return {sound: share for sound, share in shares.items() if share >= _LEAST_CHANCE}


def spelling_runs(word: str) -> list[str]:
    """Consonants and vowels in turn, from and to consonants, which may be none.

    Letters that look like vowels and are not are capitals: *guile* is gU, i, lE.
    """
    word = _CONSONANTS.sub(lambda found: found[0].upper(), word)
    runs = _VOWELS.split(_SILENT_E.sub("E", word))
    return runs if len(runs) > 1 else _VOWELS.split(word)


def _sound_runs(reading: Reading, runs: list[str]) -> list[Reading]:
    """The sounds of each run, or nothing if they do not line up."""
    phonemes = [part for phoneme in reading for part in _SPLIT_R.get(phoneme, (phoneme,))]
    sounds: list[Reading] = [()]
    for phoneme, following in zip(phonemes, [*phonemes[1:], ""], strict=True):
        # The glide of "cute" belongs to its u.
        glide = phoneme == "j" and following[-1:] in ("u", "ʊ", "ə") and runs[0] != "Y"
        # A last run with an e, as in "table" and "faded", may hold a syllable.
        absorbed = len(sounds) == len(runs) and "E" in runs[-1]
        in_consonants = len(sounds) % 2 == 1
        if (glide or is_vowel(phoneme)) == in_consonants and not absorbed:
            sounds.append(())
        if phoneme != "ɹ" or sounds[-1][-1:] != ("ɹ",):
            sounds[-1] += (phoneme,)
    if len(sounds) % 2 == 0:
        sounds.append(())
    return sounds if len(sounds) == len(runs) else []


def _contexts(runs: list[str]) -> Iterator[tuple[Context, ...]]:
    """For each run, its contexts from the narrowest to the widest."""
    last = len(runs) - 1
    place: Context
    near: Context
    for number, run in enumerate(runs):
        before = runs[number - 1] if number > 0 else ""
        after = runs[number + 1] if number < last else ""
        is_consonants = number % 2 == 0
        if is_consonants:
            place = (run, number == 0, number == last)
            near = (*place, after[:1], number == last and last > 2)
            yield place, near, (*near, before), (*near, before, after)
        else:
            place = (run, number == 1, min(last - number, _FAR_FROM_END), _shape(after))
            near = (*place, after[:1])
            body = (*near, after if after.endswith("ss") else after.removesuffix("s"))
            ending = "".join(runs[number + 2 :])
            follows_w = before.endswith(("w", "U"))
            yield (run,), place, near, body, (*body, ending, follows_w)


@cache
def _shape(consonants: str) -> tuple[int, bool, bool]:
    """How many consonants close a vowel, whether an e follows them, and whether the first is r."""
    letters = _DIGRAPHS.sub("c", consonants.partition("E")[0])
    return min(len(letters), 2), "E" in consonants, letters.startswith("r")


def _as_spoken(reading: Reading, one_vowel: bool) -> Reading:
    text = " ".join(reading)
    if "j" in text:
        text = _NO_GLIDE.sub(r"\1", text)
    if "ɹ" in text:
        text = text.replace("ɜ ɹ", "ɝ").replace("ə ɹ", "ɚ")
        if one_vowel:
            text = text.replace("ɪ ɚ", "ɪ ɹ").replace("ʊ ɚ", "ʊ ɹ")
    return tuple(text.replace("ɜ", "ɝ").split())
