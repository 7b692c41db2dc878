"""Running a generator on source words until there are enough nonwords."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from random import Random

from orthonet.measures.registry import Measurer
from orthonet.stimuli.limits import Bounds, between
from orthonet.stimuli.taken import Taken

Generator = Callable[[Sequence[str]], list[str | None]]
"""Gives a nonword for each source word, or None where it finds none."""

# Each source word is tried this often, or more if there are few.
_PASSES = 30
# Ranges refuse many tries, and measuring is quicker in a large batch.
_SMALLEST_BATCH, _SMALLEST_MEASURED_BATCH, _LARGEST_BATCH = 20, 200, 10_000
# A request is given up when this many tries in a row yield less than this share.
_PATIENCE, _LEAST_YIELD = 3000, 0.003


@dataclass
class Draw:
    """Makes distinct nonwords within ``ranges``, and adds them to ``taken``.

    Attributes
    ----------
    passes : callable
        The screens that a finished nonword must pass, beyond the generator's own.
    dead_ends : dict
        Its keys are the source words from which the generator can make nothing.
    failures : Counter
        The tries that failed, under ``repeat``, ``screen`` or the name of a measure.
    """

    generate: Generator
    measurer: Measurer
    ranges: Mapping[str, Bounds]
    random: Random
    taken: Taken
    passes: Callable[[str], bool]
    dead_ends: dict[str, None] = field(default_factory=dict)
    failures: Counter[str] = field(default_factory=Counter)

    def sample(
        self, sources: Sequence[str], count: int, advance: Callable[[int], None] = lambda _: None
    ) -> list[tuple[str, str]]:
        """Up to ``count`` nonwords with their sources. No source repeats until all were tried."""
        smallest_batch = _SMALLEST_MEASURED_BATCH if self.ranges else _SMALLEST_BATCH
        made: list[tuple[str, str]] = []
        tries = successes = 0
        for _ in range(max(_PASSES, _PATIENCE // max(len(sources), 1))):
            waiting = self.random.sample(sources, len(sources))
            while waiting and len(made) < count:
                missing = count - len(made)
                size = min(max(missing, smallest_batch), _LARGEST_BATCH)
                batch, waiting = waiting[:size], waiting[size:]
                new = self._attempt(batch, missing)
                made += new
                advance(len(new))
                tries += len(batch)
                successes += len(new)
                if tries >= _PATIENCE:
                    if successes < _LEAST_YIELD * tries:
                        return made
                    tries = successes = 0
            sources = [source for source in sources if source not in self.dead_ends]
            if len(made) == count or not sources:
                break
        return made

    def each(self, sources: Sequence[str]) -> list[tuple[str, str]]:
        """A nonword for every source that has one, in their order."""
        by_source: dict[str, str] = {}
        for _ in range(_PASSES):
            waiting = [
                source
                for source in sources
                if source not in by_source and source not in self.dead_ends
            ]
            if not waiting:
                break
            new = self._attempt(waiting, len(waiting))
            by_source.update((source, nonword) for nonword, source in new)
            if not new and len(waiting) > _PATIENCE:
                break
        return [(by_source[source], source) for source in sources if source in by_source]

    def _attempt(self, sources: Sequence[str], most: int) -> list[tuple[str, str]]:
        """One try on each source, of which up to ``most`` are taken."""
        made: list[tuple[str, str]] = []
        for nonword, source in self._within_ranges(self._generated(sources)):
            if len(made) == most:
                break
            if self.taken.refuses(nonword, source):
                self.failures["screen"] += 1
            else:
                self.taken.add(nonword, source)
                made.append((nonword, source))
        return made

    def _generated(self, sources: Sequence[str]) -> dict[str, str]:
        """The new nonwords that pass the screens, with their sources."""
        new: dict[str, str] = {}
        for source, nonword in zip(sources, self.generate(sources), strict=True):
            if nonword is None:
                self.dead_ends[source] = None
            elif nonword in self.taken or nonword in new:
                self.failures["repeat"] += 1
            elif not self.passes(nonword):
                self.failures["screen"] += 1
            else:
                new[nonword] = source
        return new

    def _within_ranges(self, sources: Mapping[str, str]) -> list[tuple[str, str]]:
        measured = self.taken.screen.measured(self.measurer, list(sources), self.ranges)
        fits = ~measured.pop("lookalike")
        self.failures["screen"] += int((~fits).sum())
        for name, values in measured.items():
            inside = between(values, self.ranges[name])
            self.failures[name] += int((fits & ~inside).sum())
            fits &= inside
        return list(compress(sources.items(), fits))
