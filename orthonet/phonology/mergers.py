"""The differences of sound that many speakers of a language do not make, or do not hear."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise

from orthonet.phonology.phonemes import STRESS, Reading

_SAME = {
    "en": "ɪ:ə ʌ:ə ɝ:ɚ ˈɪ:ɪ ˈʌ:ʌ",
    "fr": "ɛ:e ɔ:o œ:ø ɑ:a œ̃:ɛ̃ oː:o aː:a yː:y øː:ø iː:i uː:u ɥ:w",
    "de": "ɾ:r ɑ:a ɑː:aː ɛː:eː",
    "es": "ʎ:j ʝ:j θ:s β:b ð:d ɣ:ɡ ɛ:e ŋ:n pː:p",
    "nl": "ɣ:x ʋ:w ɾ:r ɪː:eː ɔː:oː",
}
_RULES = {
    # In turn: cot and caught but not car and core; vowels before r; fire; bank; prints and
    # prince; doubled sounds.
    "en": (
        ("ɔ(?![ɪɹ])", "ɑ"), ("iɹ", "ɪɹ"), ("(eɪ|æ)ɹ", "ɛɹ"), ("oʊɹ", "ɔɹ"), ("uɹ", "ʊɹ"),
        ("[ɚʌ]ɹ|(?<=[ɪʊ])ɚ", lambda found: "ɚ" if len(found[0]) > 1 else "ɹ"),
        ("n(?=[kɡ])", "ŋ"), ("nts", "ns"), (r"(.)\1", r"\1"),
    ),
    "fr": (("ə$", ""), ("ə", "ø"), (r"(.)\1", r"\1")),
}  # fmt: skip
_CARD_CORD = {"ɑ": "ɔ", "ɔ": "ɑ"}


def merger(language: str) -> Callable[[Reading], str]:
    """A function that gives the same text for readings which sound alike. Stress does not count."""
    same = dict(pair.split(":") for pair in _SAME.get(language, "").split())
    rules = [(re.compile(old), new) for old, new in _RULES.get(language, ())]
    any_rule = re.compile("|".join(old.pattern for old, _ in rules) or "(?!)")

    @cache
    def merged(phoneme: str) -> str:
        bare = phoneme.lstrip(STRESS)
        return same.get(phoneme, same.get(bare, bare))

    def sound(reading: Reading) -> str:
        text = "".join(map(merged, reading))
        if any_rule.search(text):
            for old, new in rules:
                text = old.sub(new, text)
        return text

    return sound


def regional(reading: Reading, language: str) -> Iterator[Reading]:
    """What only a few accents would confuse it with: in English, card with cord."""
    if language != "en" or "ɹ" not in reading:
        return
    for position, (vowel, following) in enumerate(pairwise(reading)):
        if following == "ɹ" and (other := _CARD_CORD.get(vowel.lstrip(STRESS))):
            yield (*reading[:position], STRESS + other, *reading[position + 1 :])
