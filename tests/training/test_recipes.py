from pathlib import Path

import pandas as pd
import pytest
import torch

import orthonet
from orthonet.training import fast_recipe

STORED = Path(__file__).parents[1] / "stored/version-1"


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


def test_the_fast_recipe_trains_as_it_did_when_it_was_the_default(monkeypatch):
    monkeypatch.setattr(fast_recipe, "fastest_dtype", lambda device: torch.float32)
    expected = pd.read_csv(STORED / "expected.csv").query("file == 'fast.safetensors.checkpoint'")
    words = (STORED / "words.txt").read_text().split()
    model = orthonet.train(words, recipe="fast", hidden=6, bridge=5, steps=30).model
    found = orthonet.score(expected["item"].tolist(), model, measures=["P"])["P"]
    assert found.tolist() == pytest.approx(expected["P"].tolist(), rel=0.03)
