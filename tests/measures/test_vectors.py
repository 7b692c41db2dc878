import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cosine, pdist

import orthonet


def test_similarity_is_the_cosine_about_words_of_the_same_length(tiny_model):
    model = orthonet.load_model(tiny_model)

    def centred(item):
        peers = [word for word in model.corpus.words if len(word) == len(item)]
        return orthonet.encode(item, model)[0] - orthonet.encode(peers, model).mean(0)

    found = orthonet.similarity(["jump", "Back"], ["jumps", "back"], model)
    assert found == pytest.approx([1 - cosine(centred("jump"), centred("jumps")), 1], abs=1e-4)


def test_nearest_words_are_the_most_similar(tiny_model):
    words = [word for word in orthonet.load_model(tiny_model).corpus.words if word != "just"]
    every = pd.Series(orthonet.similarity(["just"] * len(words), words, tiny_model), words)
    table = orthonet.nearest("just", tiny_model, count=5)
    assert table["word"].tolist() == every.nlargest(5).index.tolist()


def test_a_map_of_three_strings_keeps_their_distances(tiny_model):
    places = orthonet.word_map(["cat", "cot", "mouse"], tiny_model)
    cosines = orthonet.similarity(["cat", "cat", "cot"], ["cot", "mouse", "mouse"], tiny_model)
    np.testing.assert_allclose(pdist(places[["x", "y"]]) ** 2, 2 - 2 * cosines, atol=1e-4)


def test_vectors_are_the_same_as_an_array_and_as_a_table(run, tiny_model):
    Path("words.txt").write_text("null\ncat\nelephant\n")
    run("encode", "words.txt", "--model", tiny_model, "--out", "v.npy")
    printed = run("encode", "words.txt", "--model", tiny_model).stdout
    table = pd.read_csv(io.StringIO(printed), keep_default_na=False, index_col="item")
    assert table.index.tolist() == ["null", "cat", "elephant"] and table.shape == (3, 64)
    np.testing.assert_allclose(np.load("v.npy"), table, rtol=1e-6)


def test_the_reference_model_gives_credit_at_both_ends():
    first, second = ["jump", "back", "jump", "back"], ["jumps", "aback", "aback", "jumps"]
    values = orthonet.similarity(first, second, "reference")
    assert values[:2].min() > values[2:].max() + 0.2
