"""Affixes: which a language has, and the stems that are left without them.

Five languages have lists. Any word list's suffixes can also be found from its words alone.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property

SHORTEST_STEM, LONGEST_AFFIX = 3, 5
# An ending is a suffix if taking it off leaves a word in this share of the words that have its
# letters, and in this share of the whole list.
_RELIABLE, _COMMON = 0.25, 0.001
# Words added to a share's denominator, so that a few coincidences make no affix.
_PRIOR = 20
# The same two shares, and the most letters, for the few suffixes that are mostly inflections.
_MAJOR_RELIABLE, _MAJOR_COMMON, _LONGEST_MAJOR = 0.3, 0.01, 4

_SUFFIXES = {
    "en": "s ed ing er ers or est ly y ie ness less ish able ible ful al ic ist ism ive ous ity "
    "ify ize ise ment en age ant ent ance ence ary ery ory ure ion ian ate dom hood ship ee let "
    "et ette ling ess ancy ency",
    "fr": "e s es é ée és ées er ez ent ons ait ais ant ai as at a era ir re eur euse eux age "
    "ure ade ette et ot on ier ière iste isme able ment erie al el if ive in ine ard ité aire "
    "iez ions aient èrent erez ation ible ien eurs",
    "de": "e en er es em s t te ten st et ung ig lich isch heit keit bar los chen in ern "
    "ei erei nis tum ität schaft sam haft ist ismus ieren lein ling ler ner eln "
    "ell iell iv ur är ös ion ation al",
    "es": "a o e as os es an en ar er ir ado ada ido ida ando aba ía ó é ero era ito ita oso osa "
    "al ista ismo dor ón mente ble",
    "nl": "e en er s t de te den ten ing ig lijk heid baar loos je tje isch",
}
_PREFIXES = {
    "en": "un re de dis mis pre non sub over out under up in im en be co ex anti com con pro",
    "fr": "re ré dé dés in im en em pré sur mé",
    "de": "be ge ver er ent zer un ab an auf aus ein vor zu um",
    "es": "re des in im en pre sub",
    "nl": "be ge ver on ont her af aan op uit",
}
# What a stem may end in where it stands as a word, as French chant- does in chanter.
CITATION_ENDINGS = {
    "fr": ("e", "er", "ir"),
    "de": ("e", "en"),
    "es": ("a", "o", "e", "ar", "er", "ir"),
    "nl": ("en",),
}
_ENGLISH_INFLECTION = re.compile("(?:(?<!s)s|(?<=[sxzho])es|ies|ied|ed|ing)$")
# The English affixes that make a word of nearly any stem.
_PRODUCTIVE_SUFFIXES = ("er", "ers", "est", "ly", "ness", "less", "ish", "able", "ful", "y")
_PRODUCTIVE_PREFIXES = ("un", "re")


class Suffixes:
    """The suffixes of a word list, found by what its words add to its other words.

    Parameters
    ----------
    words : collection of str
        Distinct words, with one character a letter. Reversed words give the prefixes.

    Attributes
    ----------
    reliability : dict
        For each suffix, from the commonest down, the share of the words with that ending which
        are another word without it.

    Examples
    --------
    >>> stems = ["walk", "jump", "kick"]
    >>> suffixes = Suffixes([stem + suffix for stem in stems for suffix in ("", "s", "ing")])
    >>> suffixes.major_suffix("blorking"), suffixes.major_suffix("blork")
    ('ing', '')
    """

    def __init__(self, words: Collection[str]) -> None:
        self._words = frozenset(words)
        n_ending_so = Counter[str]()
        for size in range(1, LONGEST_AFFIX + 1):
            n_ending_so.update(word[-size:] for word in words if len(word) >= size + SHORTEST_STEM)
        n_on_a_word = Counter(
            word[cut:] for word in words for cut in _cuts(word) if word[:cut] in self._words
        )
        self.reliability: dict[str, float] = {}
        major = []
        for ending, count in n_on_a_word.most_common():
            share = count / (n_ending_so[ending] + _PRIOR)
            if count >= _COMMON * len(words) and share >= _RELIABLE:
                self.reliability[ending] = share
            enough = max(_MAJOR_COMMON * len(words), _MAJOR_RELIABLE * n_ending_so[ending])
            if count >= enough and len(ending) <= _LONGEST_MAJOR:
                major.append(re.escape(ending))
        self._major = re.compile(f"(?<=..)(?:{'|'.join(major)})$")

    def major_suffix(self, string: str) -> str:
        """The longest of the list's commonest suffixes that a string ends in, or nothing."""
        found = self._major.search(string)
        return found[0] if found else ""

    def on_word(self, string: str) -> float:
        """The reliability of the best suffix that leaves a word, or 0 if none does."""
        suffixes = (suffix for stem, suffix in self._parses(string) if stem in self._words)
        return max((self.reliability[suffix] for suffix in suffixes), default=0)

    def family(self, string: str) -> int:
        """How many other words are the string's stem, bare or with a suffix."""
        itself = int(string in self._words)
        sizes = (self._family_sizes[stem] - itself for stem, _ in self._parses(string))
        return max(sizes, default=0)

    @cached_property
    def _family_sizes(self) -> Counter[str]:
        sizes = Counter(stem for word in self._words for stem, _ in self._parses(word))
        sizes.update(self._words)
        return sizes

    def _parses(self, string: str) -> Iterator[tuple[str, str]]:
        for cut in _cuts(string):
            if string[cut:] in self.reliability:
                yield string[:cut], string[cut:]


def _cuts(word: str) -> range:
    """The positions at which a suffix could start."""
    return range(max(SHORTEST_STEM, len(word) - LONGEST_AFFIX), len(word))


def affixes(language: str, words: Collection[str]) -> tuple[set[str], set[str]]:
    """A language's prefixes and suffixes. If it has no list, they are found from its ``words``."""
    if language in _SUFFIXES:
        return set(_PREFIXES[language].split()), set(_SUFFIXES[language].split())
    backwards = Suffixes([word[::-1] for word in words])
    prefixes = {ending[::-1] for ending in backwards.reliability}
    return prefixes, set(Suffixes(words).reliability)


def stems_before(string: str, suffix: str, language: str = "en") -> list[str]:
    """The words that would be spelt as the string is, once they had that suffix."""
    stem = string.removesuffix(suffix)
    if len(stem) < SHORTEST_STEM:
        return []
    if language != "en":
        words = [stem + ending for ending in ("", *CITATION_ENDINGS.get(language, ()))]
        return [word for word in words if len(word) > SHORTEST_STEM]
    stems = [stem]
    if stem[-1] == "i":  # happiness
        stems.append(stem[:-1] + "y")
    if suffix[0] in "aeiy":
        stems.append(stem + "e")  # making
        if stem[-1] == stem[-2]:  # running
            stems.append(stem[:-1])
    return stems


def inflected_from(string: str) -> list[str]:
    """The English stems of which this could be a regular plural, past tense or participle."""
    ending = _ENGLISH_INFLECTION.search(string)
    if ending is None or len(string) <= SHORTEST_STEM:
        return []
    if ending[0] == "s":
        return [string[:-1]]
    if ending[0] in ("ies", "ied"):
        return [string[:-3] + "y", string[:-1]]
    return stems_before(string, ending[0])


def derived_from(string: str) -> list[str]:
    """The English stems that readers would find under a productive affix, as in *sweatly*."""
    stems = []
    for suffix in _PRODUCTIVE_SUFFIXES:
        if string.endswith(suffix):
            stems += stems_before(string, suffix)
    for prefix in _PRODUCTIVE_PREFIXES:
        if string.startswith(prefix) and len(string) > len(prefix) + SHORTEST_STEM:
            stems.append(string.removeprefix(prefix))
    return stems
