from pathlib import Path

import pytest
import torch

import orthonet
from orthonet.training import standard_recipe
from orthonet.training.ensemble import member_plan
from orthonet.training.settings import Plan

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
    hashes = {orthonet.load_model(path).hash for path in tmp_path.glob("*.safetensors")}
    assert hashes == {model.hash}
    assert model.hash in model.note
    assert orthonet.train(small_corpus, seed=2, **tiny).model.hash != model.hash


def test_the_retired_recipe_trains_nothing(small_corpus):
    with pytest.raises(orthonet.OrthonetError, match="standard"):
        orthonet.train(small_corpus, recipe="fast")


def test_the_other_roles_in_an_ensemble_of_the_papers_recipe_use_the_standard_one():
    whole = Plan(recipe="paper", members=5)
    recipes = [member_plan(whole, number).recipe for number in range(5)]
    assert recipes == ["paper", "standard", "standard", "standard", "paper"]


def test_pairs_train_to_the_weights_of_a_stored_model(monkeypatch):
    monkeypatch.setattr(standard_recipe, "fastest_dtype", lambda device: torch.float32)
    stored = orthonet.load_model(STORED / "pairs.safetensors")
    model = orthonet.train(stored.corpus, hidden=6, bridge=5, steps=30).model
    weights = [each.members[0].network.state_dict() for each in (model, stored)]
    torch.testing.assert_close(*weights, atol=2e-3, rtol=0)
