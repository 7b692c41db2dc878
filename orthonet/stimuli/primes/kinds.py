"""How a prime stands to its target, as their letters show it. Both are normalised."""

from rapidfuzz.distance import LCSseq

# A prime is related in form if it has more than this share of the target's letters, in order.
_RELATED = 0.6


def overlap(prime: str, target: str) -> float:
    """The share of a target's letters that the prime has, in the same order."""
    return LCSseq.similarity(prime, target) / len(target)


def begins_alike(prime: str, target: str) -> bool:
    return prime[0] == target[0] and overlap(prime, target) > _RELATED


def changed_places(prime: str, target: str) -> list[int]:
    """Where they differ, or nowhere if their lengths do."""
    if len(prime) != len(target):
        return []
    return [place for place in range(len(prime)) if prime[place] != target[place]]


def kind_of(prime: str, target: str, *, is_word: bool) -> str:
    """The nearest of the types of ``primes``, or else neutral, extended or extended-word."""
    if prime == target:
        return "identity"
    if len(set(prime)) <= 1:
        return "neutral"
    n_changed = len(changed_places(prime, target))
    if is_word:
        if n_changed == 1:
            return "word-neighbour"
        return "extended-word" if begins_alike(prime, target) else "unrelated-word"
    if sorted(prime) == sorted(target):
        return "reversed" if prime == target[::-1] else "transposed"
    if prime.startswith(target):
        return "extended"
    if n_changed == 2 and len(target) > 3:
        return "substituted"
    if n_changed == 1 or overlap(prime, target) > _RELATED:
        return {-1: "deleted", 1: "inserted"}.get(len(prime) - len(target), "nonword-neighbour")
    return "unrelated"
