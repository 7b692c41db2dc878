"""Strings that are spelt as names are."""

import math
from collections import Counter
from collections.abc import Collection

from orthonet.lexicon.ngrams import trigrams

# The odds of a name, in natural logs, from which a string reads as one.
_LEAST_LOG_ODDS = 2.5
# Fewer names than this say too little of how names are spelt.
_FEWEST_NAMES = 500
# More strings than this would add time and no accuracy.
_SAMPLE = 12_000
# Added to each count, so that a rare run of letters proves little.
_SMOOTHING = 2
# Long words would make every common ending a sign of a word, in strings of any length.
_LENGTHS = range(4, 10)


class NameSpelling:
    """Naive Bayes on runs of three letters, and on the longer ending, which tells most."""

    def __init__(self, names: Collection[str], words: Collection[str]) -> None:
        self._log_odds: dict[str, float] = {}
        if len(names) < _FEWEST_NAMES:
            return
        in_names, in_words = _count_runs(names), _count_runs(words)
        size_ratio = in_names.total() / in_words.total()
        for run in {*in_names, *in_words}:
            odds = (in_names[run] / size_ratio + _SMOOTHING) / (in_words[run] + _SMOOTHING)
            self._log_odds[run] = math.log(odds)

    def __call__(self, string: str) -> bool:
        return sum(self._log_odds.get(run, 0) for run in _runs(string)) >= _LEAST_LOG_ODDS


def _count_runs(strings: Collection[str]) -> Counter[str]:
    usable = [string for string in strings if len(string) in _LENGTHS]
    sample = usable[:: 1 + len(usable) // _SAMPLE]
    return Counter(run for string in sample for run in _runs(string))


def _runs(string: str) -> list[str]:
    ending = f"<{string}>"[-4:]
    return [ending, *trigrams(string)]
