"""Letter n-gram probabilities and bigram frequency. Each corpus word counts once."""

from collections.abc import Sequence

import numpy as np

from orthonet.core import OrthonetError
from orthonet.lexicon.alphabet import Alphabet
from orthonet.lexicon.corpus import Corpus

EDGE = 0


def to_codes(words: Sequence[str], alphabet: Alphabet) -> np.ndarray:
    """Normalised words end to end, with ``EDGE`` before, between and after them.

    Letters are numbered from 1 in the alphabet's order, and anything else is one more.
    """
    text = "\0".join(["", *alphabet.pack_all(words), ""])
    if text.count("\0") > len(words) + 1:
        return to_codes([word.replace("\0", "\ufffd") for word in words], alphabet)
    known = [0, *(ord(alphabet.pack(letter)) for letter in alphabet.letters)]
    table = np.full(max(known) + 2, len(known), dtype=np.int16)
    table[known] = np.arange(len(known))
    return table.take(np.frombuffer(text.encode("utf-32-le", "replace"), dtype="<u4"), mode="clip")


def to_grams(words: Sequence[str], alphabet: Alphabet, order: int) -> np.ndarray:
    """Each symbol with its history, as the digits of one number, whose base is the letters + 2."""
    codes = to_codes(words, alphabet)
    grams = codes[1:].astype(np.int64)
    earlier = codes[:-1].astype(np.int64)
    for back in range(1, order):
        grams += earlier * (len(alphabet.letters) + 2) ** back
        earlier = np.where(earlier == EDGE, EDGE, np.roll(earlier, 1))
    return grams


def look_up(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The value of each wanted key among sorted ``keys``, or 0 where it is absent."""
    index = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[index] == wanted, values[index], 0)


class NgramModel:
    """An interpolated Witten-Bell model of a corpus's letters.

    P(x | h) = (c(hx) + T(h) P(x | h')) / (c(h) + T(h)), where c counts, T(h) is the number of
    different symbols seen after h, and h' is h without its first symbol. The recursion ends in
    equal shares for the letters and the end of the word. Words are padded at the start.
    """

    def __init__(self, corpus: Corpus, order: int = 4) -> None:
        self.alphabet = corpus.alphabet
        self.order = order
        self._base = len(corpus.alphabet.letters) + 2
        if order < 1 or self._base**order >= 2**63:
            raise OrthonetError(f"An n-gram order of {order} is out of range. Try 2 to 6.")
        grams, counts = np.unique(to_grams(corpus.words, self.alphabet, order), return_counts=True)
        self._tables = []
        for size in range(1, order + 1):
            keys, group = np.unique(grams % self._base**size, return_inverse=True)
            totals = np.bincount(group, weights=counts)
            histories, group, types = np.unique(
                keys // self._base, return_inverse=True, return_counts=True
            )
            self._tables.append((keys, totals, histories, np.bincount(group, totals), types))

    def per_letter(self, items: Sequence[str]) -> np.ndarray:
        """Each item's mean log10 probability, over its letters and then its end."""
        return _means(*self.steps(items))

    def steps(self, items: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The log10 probabilities of all the letters and ends, and where each item's start."""
        every = to_grams(
            [self.alphabet.normalise(item) for item in items], self.alphabet, self.order
        )
        grams, inverse = np.unique(every, return_inverse=True)
        probability = np.full(len(grams), 1 / (self._base - 1))
        for size, (keys, totals, histories, seen, types) in enumerate(self._tables, 1):
            gram = grams % self._base**size
            count = look_up(keys, totals, gram)
            weight = np.maximum(look_up(histories, types, gram // self._base), 1)
            total = look_up(histories, seen, gram // self._base)
            probability = (count + weight * probability) / (total + weight)
        return np.log10(probability)[inverse], _starts(every % self._base)


class BigramCounts:
    """How often each pair of letters occurs in a corpus. A word's edges count as a letter."""

    def __init__(self, corpus: Corpus) -> None:
        self.alphabet = corpus.alphabet
        self._base = len(corpus.alphabet.letters) + 2
        self._logs = np.log10(1 + np.bincount(self._pairs(corpus.words), minlength=self._base**2))

    def mean_log(self, items: Sequence[str]) -> np.ndarray:
        """The mean of log10(1 + count) over each item's bigrams."""
        pairs = self._pairs([self.alphabet.normalise(item) for item in items])
        return _means(self._logs[pairs], _starts(pairs % self._base))

    def _pairs(self, words: Sequence[str]) -> np.ndarray:
        codes = to_codes(words, self.alphabet).astype(np.int32)
        return codes[:-1] * self._base + codes[1:]


def _starts(codes: np.ndarray) -> np.ndarray:
    return np.append(0, np.flatnonzero(codes == EDGE) + 1)[:-1]


def _means(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    if not len(starts):
        return values
    return np.add.reduceat(values, starts) / np.diff(starts, append=len(values))


def trigrams(string: str) -> list[str]:
    """Each run of three characters, with < and > for the string's edges."""
    text = f"<{string}>"
    return [text[start : start + 3] for start in range(len(string))]
