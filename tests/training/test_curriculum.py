import random
from dataclasses import replace

import numpy as np
import pytest

from orthonet.training.curriculum import ByFourGram, ByLength


def drawn(curriculum, count=2000):
    return curriculum.draw(count, 100, np.random.default_rng(0))


@pytest.mark.parametrize(("kind", "blind"), [(ByLength, True), (ByFourGram, False)])
def test_only_the_standard_recipe_is_blind_to_spelling(corpus, kind, blind):
    shuffled = tuple("".join(random.Random(1).sample(it, len(it))) for it in corpus.words)
    rows = [drawn(kind(it))[0] for it in (corpus, replace(corpus, words=shuffled))]
    assert np.array_equal(*rows) == blind


@pytest.mark.parametrize("kind", [ByLength, ByFourGram])
def test_the_shares_of_a_batch_stand_for_the_corpus(corpus, kind):
    lengths = np.array(list(map(len, corpus.words)))
    rows, shares = drawn(kind(corpus), 50_000)
    assert shares @ lengths[rows] == pytest.approx(lengths.mean(), abs=0.03)
