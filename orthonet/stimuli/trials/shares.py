"""How evenly the finished lists share out each condition."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from orthonet.core import examples
from orthonet.stimuli.trials.counterbalancing import Stimulus

InBlock = tuple[int, Stimulus]


def share_notes(trials: Sequence[InBlock], balanced: Sequence[str]) -> list[str]:
    """That every list, block and rotated level got as many of each level, or else the counts."""
    names = [name for name in balanced if name != "lexicality"]
    if not names:
        return []
    main = [(block, stimulus) for block, stimulus in trials if not stimulus.filler]
    uneven = [text for name in names for text in _uneven(main, name, balanced.index(name))]
    if not uneven:
        return [f"Shared out the levels of {examples(names)} equally."]
    part = "block" if any(block > 1 for block, _ in main) else "list"
    is_rotated = any(stimulus.level for _, stimulus in main)
    where = f"At each rotated level, a {part}" if is_rotated else f"A {part}"
    return [f"Shared out the levels of {examples(names)}. {where} has {examples(uneven, 12, 80)}."]


def _uneven(trials: Sequence[InBlock], name: str, column: int) -> Iterator[str]:
    """The range of each level whose counts differ, among words and among pseudowords."""
    parts = defaultdict(set)
    counts: dict[tuple[str, str], Counter] = defaultdict(Counter)
    for block, stimulus in trials:
        part = stimulus.list_index, block, stimulus.level
        parts[stimulus.lexicality].add(part)
        counts[stimulus.lexicality, stimulus.cell[column]][part] += 1
    for (kind, level), by_part in sorted(counts.items()):
        sizes = [by_part[part] for part in parts[kind]]
        if min(sizes) < max(sizes):
            yield f"{min(sizes)} to {max(sizes)} {kind}s with {name} {level or 'empty'}"
