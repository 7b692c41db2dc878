"""Hand-made letter-position codes: how well a prime matches a target, from 0 to 1.

A match is a share of the target's code, so the order of the two strings matters. The
parameters are those that reproduce the output of Davis's Match Calculator.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import permutations

from orthonet.measures.vowel_slots import vowel_slots

#: The most letters that may stand between the two of an open bigram.
GAP = 2
#: The standard deviation of a letter's perceived position in the spatial code, in positions.
SIGMA = 1.25
#: An overlap bigram's strength, by the steps from its first letter to its second: a unit normal
#: curve around 1, to two decimals.
OVERLAP = {1: 1.0, 2: 0.61, 3: 0.14, -1: 0.14}
#: In SERIOL, the factor by which activation falls, and the activation of the two outer letters.
DECAY, OUTER = 0.6, 0.94


def slot(prime: Sequence[str], target: Sequence[str]) -> float:
    """The share of the target's letters that the prime has in the same place, from the left."""
    return sum(a == b for a, b in zip(prime, target, strict=False)) / len(target)


def ends_first(prime: Sequence[str], target: Sequence[str]) -> float:
    """As ``slot``, with the places in the order first, last, second, second to last, and so on."""
    return slot(_from_the_ends(prime), _from_the_ends(target))


def _from_the_ends(letters: Sequence[str]) -> list[str]:
    from_both_ends = zip(letters, reversed(letters), strict=True)
    return [letter for pair in from_both_ends for letter in pair][: len(letters)]


def vowel_centred(prime: Sequence[str], target: Sequence[str], *, from_right: bool) -> float:
    """The share of the target's slots around its first vowel that the prime fills alike."""
    offered = vowel_slots(prime, from_right=from_right)
    wanted = vowel_slots(target, from_right=from_right)
    return len(offered & wanted) / len(wanted)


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


def overlap_bigram(prime: Sequence[str], target: Sequence[str]) -> float:
    """Open bigrams that weaken with distance, where neighbours also count a little in reverse.

    After Grainger, Granier, Farioli, Van Assche and van Heuven (2006).
    """
    return _weighted_match(prime, target, lambda i, j: OVERLAP.get(j - i, 0.0))


def seriol(prime: Sequence[str], target: Sequence[str]) -> float:
    """Open bigrams that weaken over the first three places, and with any gap (Whitney, 2001)."""

    def activation(i: int, j: int) -> float:
        # The Match Calculator takes the last place from the target, for the prime too.
        if (i, j) == (0, len(target) - 1):
            return OUTER
        return DECAY ** (min(i, 2) + (j > i + 1)) if i < j else 0.0

    return _weighted_match(prime, target, activation)


def _weighted_match(
    prime: Sequence[str], target: Sequence[str], weight: Callable[[int, int], float]
) -> float:
    """The dot product of the two codes over the target's with itself, and at most 1."""
    offered, wanted = _weighted_bigrams(prime, weight), _weighted_bigrams(target, weight)
    if not wanted:
        return float(tuple(prime) == tuple(target))
    product = math.fsum(value * offered.get(pair, 0.0) for pair, value in wanted.items())
    return min(1.0, product / math.fsum(value * value for value in wanted.values()))


def _weighted_bigrams(
    letters: Sequence[str], weight: Callable[[int, int], float]
) -> dict[tuple[str, str], float]:
    """A pair that occurs twice has the greater of its weights."""
    found: dict[tuple[str, str], float] = {}
    for (i, a), (j, b) in permutations(enumerate(letters), 2):
        found[a, b] = max(weight(i, j), found.get((a, b), 0.0))
    return found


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
    "vowel-lr": partial(vowel_centred, from_right=False),
    "vowel-rl": partial(vowel_centred, from_right=True),
    "ends-first": ends_first,
    "overlap-bigram": overlap_bigram,
    "seriol": seriol,
}
