"""The measures by which stimuli are chosen, and the limits that users set on them."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from orthonet.core.errors import OrthonetError, check_choice
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.neighbours import Lexicon, neighbourhood
from orthonet.lexicon.ngrams import BigramCounts, NgramModel
from orthonet.lexicon.syllables import count_syllables

FROM_WORDS = ("syllables", "old20", "n", "ngram", "bigram")
FROM_MODEL = ("P", "wordlikeness")

Columns = dict[str, np.ndarray]
Bounds = tuple[float, float]
RangeOptions = Mapping[str, tuple[float | None, float | None]] | Iterable[str] | str
"""``{"P": (2, 3), "n": (None, 4)}``, or as on the command line, ``["P=2:3", "n=:4"]``."""

_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)"


class Measurer:
    """Measures normalised strings as ``score`` does. ``by_model`` gives the model's measures."""

    def __init__(
        self,
        corpus: Corpus,
        lexicon: Lexicon,
        by_model: Callable[[Sequence[str], list[str]], Columns] | None = None,
    ) -> None:
        self.corpus = corpus
        self.lexicon = lexicon
        self._by_model = by_model

    def __call__(self, items: Sequence[str], names: Collection[str]) -> Columns:
        if not items:
            return {name: np.empty(0) for name in names}
        columns: Columns = {}
        if "syllables" in names:
            columns["syllables"] = count_syllables(items, self.corpus)
        if "old20" in names or "n" in names:
            columns["old20"], columns["n"] = neighbourhood(items, self.lexicon)
        if "ngram" in names:
            columns["ngram"] = self._ngrams.per_letter(items)
        if "bigram" in names:
            columns["bigram"] = self._bigrams.mean_log(items)
        learnt = [name for name in FROM_MODEL if name in names]
        if learnt and self._by_model:
            columns |= self._by_model(items, learnt)
        return {name: columns[name] for name in names}

    @cached_property
    def _ngrams(self) -> NgramModel:
        return NgramModel(self.corpus)

    @cached_property
    def _bigrams(self) -> BigramCounts:
        return BigramCounts(self.corpus)


def between(values: np.ndarray, bounds: Bounds) -> np.ndarray:
    """Which values lie within the bounds, both included, whatever the rounding error."""
    return (values >= bounds[0] - 1e-9) & (values <= bounds[1] + 1e-9)


def _measure_name(name: str, option: str) -> str:
    """The measure that a user means by ``old20``, ``OLD20`` or ``p``."""
    known = {measure.lower(): measure for measure in (*FROM_WORDS, *FROM_MODEL)}
    found = known.get(name.strip().lower(), name)
    check_choice(f"The measure in {option}", found, known.values())
    return found


def read_spread(name: str | None) -> str | None:
    """The measure to spread over, which cannot be one of those that are held level."""
    if name is None:
        return None
    found = _measure_name(name, "--spread")
    check_choice("--spread", found, (*FROM_MODEL, "ngram", "bigram"))
    return found


def read_ranges(ranges: RangeOptions) -> dict[str, Bounds]:
    """The lowest and highest value that each named measure may have."""
    found: dict[str, Bounds] = {}
    for name, given in _entries(ranges):
        name = _measure_name(name, "--range")
        low, high = read_bounds(given, f"--range {name}", f"{name}=1:2.5, {name}=1: or {name}=:2.5")
        before = found.get(name, (low, high))
        found[name] = read_bounds((max(low, before[0]), min(high, before[1])), f"--range {name}")
    return found


def read_tolerances(within: Mapping[str, float] | Iterable[str] | str) -> dict[str, float]:
    """How far each named measure may lie from the source word's."""
    found = {}
    for name, given in _entries(within):
        if not re.fullmatch(_NUMBER, str(given).strip()) or float(str(given)) < 0:
            raise OrthonetError(
                f"--within takes a measure and a distance, such as old20=0.2; got {name}={given}."
            )
        found[_measure_name(name, "--within")] = float(str(given))
    return found


def read_bounds(given: object, option: str, example: str = "") -> Bounds:
    """``(1, 2)``, ``"1:2"`` or ``"1-2"``. An end may be left open, and one number is both ends."""
    if isinstance(given, tuple | list) and len(given) == 2:
        ends = list(given)
    elif re.fullmatch(_NUMBER, str(given).strip()):
        ends = [given, given]
    elif found := re.fullmatch(rf"({_NUMBER})?\s*[:–-]\s*({_NUMBER})?", str(given).strip()):
        ends = list(found.groups())
    else:
        raise OrthonetError(f"{option} takes a range such as {example}; got {given!r}.")
    low = -math.inf if ends[0] is None else float(ends[0])
    high = math.inf if ends[1] is None else float(ends[1])
    if not low <= high:
        raise OrthonetError(
            f"{option} runs from {low:g} down to {high:g}. Put the lower end first."
        )
    return low, high


def _entries(given: Mapping[str, object] | Iterable[str] | str) -> list[tuple[str, object]]:
    if isinstance(given, Mapping):
        return list(given.items())
    texts = [given] if isinstance(given, str) else given
    return [text.partition("=")[::2] for text in texts]
