import random
from dataclasses import replace

import numpy as np
import pytest

import orthonet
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


def test_the_reference_is_of_the_standard_recipe_and_spells_the_shortest_words():
    model = orthonet.load_model("reference")
    assert model.info["recipe"] == "standard"
    assert orthonet.score(["a", "I", "in", "at", "you"], model, measures=["correct"])[
        "correct"
    ].all()


def test_a_hash_follows_the_weights_and_not_the_file(small_corpus, tmp_path):
    tiny = {"hidden": 8, "bridge": 8, "steps": 3}
    model = orthonet.train(small_corpus, out=tmp_path / "a.safetensors", **tiny).model
    model.norms.clear()
    model.save(tmp_path / "b.safetensors")
    assert {orthonet.load_model(it).hash for it in tmp_path.glob("*.safetensors")} == {model.hash}
    assert model.hash in model.note
    assert orthonet.train(small_corpus, recipe="fast", **tiny).model.hash != model.hash


@pytest.mark.parametrize("encoder", ["elman", "slots-left"])
def test_other_encoders_take_either_quick_recipe(small_corpus, encoder):
    tiny = {"encoder": encoder, "hidden": 8, "steps": 2}
    models = [orthonet.train(small_corpus, recipe=it, **tiny).model for it in ("standard", "fast")]
    assert models[0].hash == models[1].hash


def test_a_sweep_goes_on_with_the_recipe_that_it_began_with(small_corpus, tmp_path):
    grid = {"corpus": str(small_corpus), "hidden": 6, "bridge": 5, "steps": 3, "workers": 1}
    orthonet.sweep(out=tmp_path, recipe="fast", **grid)
    assert orthonet.sweep(out=tmp_path, seeds="1-2", **grid)["recipe"].tolist() == ["fast"] * 2
    assert orthonet.sweep(out=tmp_path, recipe="standard", **grid)["recipe"].tolist() == [
        "standard"
    ]
