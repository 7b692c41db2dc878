"""What a pseudoword must share with its source word, and how much it may."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from orthonet.core import OrthonetError, listed, named, say
from orthonet.lexicon.alphabet import Alphabet
from orthonet.stimuli.limits import read_bounds
from orthonet.stimuli.match.settings import Form

# Guards the rounding of a share that is a whole number of letters.
_TINY = 1e-9
_MOST_STARS = 2


@dataclass(frozen=True)
class Template:
    """``masks[layout, position, letter]`` says which letters may stand where, for each way in which
    the pattern fits. ``edits`` bounds the distance from the word."""

    masks: np.ndarray
    edits: tuple[int, int]

    @property
    def length(self) -> int:
        return self.masks.shape[1]


class Templates:
    """Turns the options on a pseudoword's form into a template for each word.

    Attributes
    ----------
    prefixes, suffixes : list of str
        The affixes that the user asked to keep.
    may_keep_nothing : bool
        Whether the user leaves a pseudoword free not to resemble its word.
    options : list of str
        The options of form that were given, other than ``keep``.
    """

    def __init__(self, alphabet: Alphabet, form: Form) -> None:
        self._alphabet = alphabet
        self._letters = np.array(alphabet.letters)
        self._is_vowel = np.array([letter in alphabet.vowels for letter in alphabet.letters])
        self._any_letter = np.ones(len(self._letters), dtype=bool)
        self._keep = _read_keep(form.keep)
        self.may_keep_nothing = self._keep[0] == 0
        self.prefixes = self._read_affixes(form.prefixes, "prefixes")
        self.suffixes = self._read_affixes(form.suffixes, "suffixes")
        self._pattern = self._read_pattern(form.pattern or "*")
        self._same_shape = form.same_shape
        self.options = [name for name in form.changed(Form) if name != "keep"]

    def __call__(self, word: str) -> Template:
        letters = self._alphabet.split(word)
        own_letters = np.array(letters)[:, None] == self._letters
        allowed = np.ones_like(own_letters)
        if self._same_shape:
            allowed = (own_letters @ self._is_vowel)[:, None] == self._is_vowel
        kept = self._affix_positions(letters)
        allowed[kept] = own_letters[kept]
        masks = self._layouts(len(letters)) & allowed
        masks = masks[masks.any(axis=2).all(axis=1)]
        return Template(masks, self._edits(masks, own_letters))

    def _affix_positions(self, letters: list[str]) -> list[int]:
        """Where a word has the longest of the prefixes to keep, and the longest of the suffixes."""
        length, split = len(letters), self._alphabet.split
        prefixes, suffixes = list(map(split, self.prefixes)), list(map(split, self.suffixes))
        head = max((size for size in range(length) if letters[:size] in prefixes), default=0)
        tail = min((cut for cut in range(1, length) if letters[cut:] in suffixes), default=length)
        return [*range(head), *range(tail, length)]

    def _edits(self, masks: np.ndarray, own_letters: np.ndarray) -> tuple[int, int]:
        """The share to keep is of the letters that are free either to stay or to change."""
        n_forced = min(
            (int((~(mask & own_letters).any(axis=1)).sum()) for mask in masks), default=0
        )
        n_free = max((int((mask.sum(axis=1) > 1).sum()) for mask in masks), default=0)
        low, high = self._keep
        most_kept = round(high * n_free) if low == high else math.floor(high * n_free + _TINY)
        fewest_kept = min(math.ceil(low * n_free - _TINY), most_kept)
        fewest = max(n_free - most_kept, 1)
        n_changeable = len(own_letters) if n_forced or len(masks) > 1 else n_free
        return fewest, max(n_changeable - fewest_kept, fewest)

    def _layouts(self, length: int) -> np.ndarray:
        """Every way to stretch the pattern's stars over a length."""
        spare = length - sum(map(len, self._pattern))
        star = [self._any_letter]
        match self._pattern:
            case [whole] if spare == 0:
                layouts = [whole]
            case [start, end] if spare >= 0:
                layouts = [start + star * spare + end]
            case [start, middle, end]:
                layouts = [
                    start + star * before + middle + star * (spare - before) + end
                    for before in range(spare + 1)
                ]
            case _:
                layouts = []
        return np.array(layouts, dtype=bool).reshape(len(layouts), length, len(self._letters))

    def _read_pattern(self, pattern: str) -> list[list[np.ndarray]]:
        """The letters allowed at each place, for each part between the stars."""
        parts = re.split(r"\*+", pattern.strip())
        if len(parts) > _MOST_STARS + 1:
            raise OrthonetError(say("{pattern} may have two stars at most; got {!r}.", pattern))
        tokens_in = re.compile(r"\[[^\]]+\]|.[\u0300-\u036f]*").findall
        return [[self._read_token(token) for token in tokens_in(part)] for part in parts]

    def _read_token(self, token: str) -> np.ndarray:
        """The letters that one sign of a pattern allows, or several in brackets."""
        classes = {"?": self._any_letter, "V": self._is_vowel, "C": ~self._is_vowel}
        signs = [token] if len(token) < len("[a]") else self._alphabet.split(token.strip("[]"))
        allowed = np.zeros(len(self._letters), dtype=bool)
        for sign in signs:
            letter = self._alphabet.normalise(sign)
            if sign in classes:
                allowed |= classes[sign]
            elif letter in self._letters and not sign.isupper():
                allowed |= self._letters == letter
            else:
                raise OrthonetError(
                    say("{pattern} cannot hold {!r}.", sign),
                    "It takes lower-case letters, C (a consonant), V (a vowel), "
                    "? (any letter), * (any run) and [abc].",
                )
        return allowed

    def _read_affixes(self, given: str | Iterable[str], option: str) -> list[str]:
        texts = ",".join(listed(given)).split(",")
        affixes = [self._alphabet.normalise(text.strip(" -")) for text in texts]
        for affix in affixes:
            if self._alphabet.foreign(affix):
                template = "{} takes the corpus's letters, such as un,re,ing; got {!r}."
                raise OrthonetError(say(template, named(option), affix))
        return [affix for affix in affixes if affix]


def _read_keep(keep: str | float | tuple[float, float]) -> tuple[float, float]:
    low, high = read_bounds(keep, named("keep"), "0.5 or 0.25:0.65")
    low, high = (0 if math.isinf(low) else low), (1 if math.isinf(high) else high)
    if not 0 <= low <= high <= 1:
        template = "{keep} takes shares from 0 to 1, such as 0.5 or {}; got {}."
        raise OrthonetError(say(template, Form.keep, keep))
    return low, high
