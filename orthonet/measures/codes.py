"""Hand-made letter-position codes: how well a prime matches a target, from 0 to 1.

A match is a share of the target's code, so the order of the two strings matters.
"""

import math
from collections.abc import Callable, Sequence

#: The most letters that may stand between the two of an open bigram.
GAP = 2
#: The standard deviation of a letter's perceived position in the spatial code, in positions.
SIGMA = 1.25


def slot(prime: Sequence[str], target: Sequence[str]) -> float:
    """The share of the target's letters that the prime has in the same place, from the left."""
    return sum(a == b for a, b in zip(prime, target, strict=False)) / len(target)


def open_bigram(prime: Sequence[str], target: Sequence[str]) -> float:
    """The share of the target's ordered letter pairs that the prime has too.

    After Grainger and van Heuven (2003). A target of one letter has no pairs and matches itself.
    """
    wanted = _open_bigrams(target)
    if not wanted:
        return float(tuple(prime) == tuple(target))
    return len(wanted & _open_bigrams(prime)) / len(wanted)


def _open_bigrams(letters: Sequence[str]) -> set[tuple[str, str]]:
    return {(a, b) for at, a in enumerate(letters) for b in letters[at + 1 : at + 2 + GAP]}


def spatial(prime: Sequence[str], target: Sequence[str]) -> float:
    """Superposition matching with end-letter marking, after Davis (2010).

    Each shared letter is shifted by some number of positions. It counts for less the further its
    shift is from the one that suits the letters best. The first and last letters count once more.
    """
    shared = [(i, j) for i, a in enumerate(prime) for j, b in enumerate(target) if a == b]
    if not shared:
        return 0.0
    peak = max(_superposition(shared, shift) for shift in {i - j for i, j in shared})
    ends = (prime[0] == target[0]) + (prime[-1] == target[-1])
    return (peak + ends) / (len(target) + 2)


def _superposition(shared: list[tuple[int, int]], shift: int) -> float:
    """Where a letter repeats, the best-placed copies pair off first, and each is used once."""
    total, in_prime, in_target = 0.0, set(), set()
    for distance, i, j in sorted((abs(i - j - shift), i, j) for i, j in shared):
        if i not in in_prime and j not in in_target:
            in_prime.add(i)
            in_target.add(j)
            total += math.exp(-(distance**2) / (2 * SIGMA**2))
    return total


CODES: dict[str, Callable[[Sequence[str], Sequence[str]], float]] = {
    "slot": slot,
    "open-bigram": open_bigram,
    "spatial": spatial,
}
