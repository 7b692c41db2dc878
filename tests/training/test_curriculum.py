import random
from dataclasses import replace

import numpy as np
import pytest

from orthonet.training.curriculum import PairCurriculum, WordCurriculum


def drawn(curriculum, count=2000):
    return curriculum.draw(count, 100, np.random.default_rng(0))


@pytest.mark.parametrize("kind", [WordCurriculum, PairCurriculum])
def test_a_curriculum_is_blind_to_spelling(corpus, kind):
    shuffled = tuple("".join(random.Random(1).sample(word, len(word))) for word in corpus.words)
    rows = drawn(kind(corpus))[0]
    assert np.array_equal(rows, drawn(kind(replace(corpus, words=shuffled)))[0])


@pytest.mark.parametrize("kind", [WordCurriculum, PairCurriculum])
def test_the_shares_of_a_batch_stand_for_the_corpus(corpus, kind):
    lengths = np.array(list(map(len, corpus.words)))
    rows, shares = drawn(kind(corpus), 50_000)
    assert shares @ lengths[rows] == pytest.approx(lengths.mean(), abs=0.03)
    assert set(rows) == set(range(len(lengths)))
