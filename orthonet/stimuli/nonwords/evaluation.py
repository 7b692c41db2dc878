"""The three sets of nonwords on which the paper tests its model."""

from collections.abc import Callable, Sequence
from random import Random

from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.real_words import word_test
from orthonet.stimuli.nonwords.scrambling import scramble
from orthonet.stimuli.nonwords.substitution import Substitution


def evaluation_sets(corpus: Corpus, *, count: int, seed: int) -> dict[str, list[str]]:
    """``count`` distinct nonwords each of ``legal``, ``legal_5`` and ``illegal``.

    Source words of all lengths are drawn at random and used once in a set, which is smaller if
    the corpus runs out. ``illegal`` scrambles the legal nonwords. None is a real word.
    """
    random = Random(seed)
    sources = random.sample(corpus.words, len(corpus.words))
    is_word = word_test(corpus)
    substitution = Substitution(corpus)

    def allowed(string: str) -> bool:
        return not is_word(string)

    def substituted(rounds: int) -> Callable[[Sequence[str]], list[str | None]]:
        return lambda words: substitution.apply(
            words, rounds=rounds, allowed=allowed, random=random
        )

    def scrambled(words: Sequence[str]) -> list[str | None]:
        return [scramble(word, corpus.alphabet, allowed=allowed, random=random) for word in words]

    # A few legal nonwords are too short to scramble, so some spare ones are made.
    legal = _collect(substituted(1), sources, count + count // 20 + 20)
    return {
        "legal": legal[:count],
        "legal_5": _collect(substituted(5), sources, count),
        "illegal": _collect(scrambled, legal, count),
    }


def _collect(
    make: Callable[[Sequence[str]], list[str | None]], sources: Sequence[str], count: int
) -> list[str]:
    made: dict[str, None] = {}
    used = 0
    while len(made) < count and used < len(sources):
        batch = sources[used : used + min(max(count - len(made), 100), 20_000)]
        made.update(dict.fromkeys(filter(None, make(batch))))
        used += len(batch)
    return list(made)[:count]
