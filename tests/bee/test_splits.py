from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from orthonet.bee.probe.splits import draw_split
from orthonet.core.errors import OrthonetError
from orthonet.embeddings.vectors import Embeddings


def test_similarity_removes_exactly_the_twenty_nearest(spelling):
    scaled = spelling.vectors * np.linspace(0.1, 9, 600, dtype=np.float32)[:, None]
    split = draw_split(
        replace(spelling, vectors=scaled), filter="similarity", seed=1, split=1, test_size=10
    )
    near = cdist(scaled[split.test], scaled, "cosine").argsort(1)[:, :21]
    assert sorted(split.train) == sorted(set(range(600)) - set(near.flat))


def test_lemma_removes_every_form_of_a_tested_word():
    families = [("dive", "diving", "dived"), ("mouse", "mice"), ("goose", "geese"), ("cat", "cats")]
    family = {
        marker + case(word): forms[0]
        for forms in families
        for word in forms
        for marker in ("", "Ġ")
        for case in (str.lower, str.title, str.upper)
    }
    tokens = (*family, *map(str, range(700)))
    vectors = np.random.default_rng(0).standard_normal((len(tokens), 8), np.float32)
    embeddings, removed = Embeddings("forms", tokens, vectors, "Ġ"), 0
    for number in range(1, 6):
        similar, lemma = (
            draw_split(embeddings, filter=name, seed=1, split=number, test_size=20)
            for name in ("similarity", "lemma")
        )
        tested = {family.get(tokens[row], row) for row in lemma.test}
        kept = [row for row in similar.train if family.get(tokens[row], row) not in tested]
        assert lemma.train.tolist() == kept
        removed += len(similar.train) - len(kept)
    assert removed > 10


def test_test_tokens_follow_the_split_and_not_the_filter(spelling):
    def drawn(name, number):
        return draw_split(spelling, filter=name, seed=1, split=number, test_size=9, train_size=99)

    assert drawn("none", 1).test.tolist() == drawn("similarity", 1).test.tolist()
    assert drawn("none", 1).test.tolist() != drawn("none", 2).test.tolist()
    assert len({*drawn("none", 1).train, *drawn("none", 1).test}) == 108


def test_too_few_tokens(spelling):
    with pytest.raises(OrthonetError, match="similarity filter leaves too few"):
        draw_split(spelling, filter="similarity", seed=1, split=1)
    with pytest.raises(OrthonetError, match="too few tokens to probe"):
        draw_split(spelling.first(60), filter="none", seed=1, split=1)
    with pytest.raises(OrthonetError, match="no dictionary for the language 'xx'"):
        draw_split(spelling, filter="lemma", seed=1, split=1, test_size=2, language="xx")
