import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

from orthonet.bee.pretrain import masked
from orthonet.bee.pretrain.run import pretrain_embeddings
from orthonet.bee.pretrain.settings import Size
from orthonet.bee.probe.sources import load_embeddings
from orthonet.core.errors import OrthonetError
from orthonet.embeddings.tokenizer import Vocabulary, read_tokenizer


@pytest.fixture
def vocabulary(model_folder):
    return Vocabulary(read_tokenizer(str(model_folder)))


def test_the_two_models_differ_only_in_their_embeddings(vocabulary):
    spelled, size = torch.ones(395, 32), Size(width=32, layers=1)
    one, other = (masked.new_model(vocabulary, size, 1, start) for start in (spelled, None))
    pairs = zip(one.named_parameters(), other.parameters(), strict=True)
    assert [name for (name, a), b in pairs if not torch.equal(a, b)] == [
        "roberta.embeddings.word_embeddings.weight"
    ]
    assert (one.get_input_embeddings().weight[5:] == 0.02).all()


def test_masking_has_berts_shares(vocabulary):
    sequences = np.full((2000, 20), 300)
    inputs, chosen = masked.mask(sequences, vocabulary, np.random.default_rng(0))
    assert (chosen.sum(1) == 3).all() and (inputs[~chosen] == 300).all()
    shares = [(inputs[chosen] == token).mean() for token in (vocabulary.mask, 300)]
    assert shares == pytest.approx([0.8, 0.1], abs=0.02)


def test_validation_text_is_held_out(vocabulary):
    sequences = masked.cut_sequences(np.arange(1003), 10, 1)
    assert sorted([*sequences.train.flat, *sequences.validation.flat]) == list(range(1000))
    assert len(sequences.validation) == 5
    assert vocabulary.mask not in vocabulary.encode(["a <mask> in the text"])


def test_pretraining_end_to_end(run, small_corpus):
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    Path("text.txt").write_text(small_corpus.read_text("utf-8") * 3, encoding="utf-8")
    size = ("--vocabulary", 400, "--width", 32, "--layers", 1, "--length", 8, "--steps", 40)
    result = run("bee", "pretrain", "--text", "text.txt", *size, "--spelling-steps", 5, "--json")
    found, out = json.loads(result.stdout), Path("orthonet-pretraining")
    losses = pd.read_csv(out / "validation_loss.csv").set_index("step")
    assert losses.loc[0].tolist() == pytest.approx([np.log(400)] * 2, abs=0.3)
    assert (losses.loc[40] < losses.loc[0] - 0.5).all()
    assert found["validation_loss"] == pytest.approx(losses.loc[40].to_dict())
    model = AutoModelForMaskedLM.from_pretrained(out / "embeddings")
    tokenizer = AutoTokenizer.from_pretrained(out / "embeddings")
    embeddings = load_embeddings(out / "embeddings")
    rows = tokenizer.convert_tokens_to_ids(list(embeddings.tokens))
    np.testing.assert_array_equal(
        model.get_input_embeddings().weight.data[rows], embeddings.vectors
    )
    assert model(**tokenizer("just <mask>", return_tensors="pt")).logits.shape[-1] == 400
    page = (out / "report.html").read_text("utf-8")
    assert f"(1 layer, {model.num_parameters():,} parameters) were trained for 40 updates" in page


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("a few words", {}, "text is too short"),
        (" \n", {}, "empty"),
        ("words", {"width": 50}, "multiple of 32"),
        ("words", {"layers": 1000}, "from 1 to 96"),
        ("words", {"vocabulary": 100}, "from 261 to"),
        ("words", {"vocabulary": 400, "tokenizer": "x"}, "own vocabulary"),
    ],
)
def test_bad_input(tmp_path, text, settings, message):
    (tmp_path / "text.txt").write_text(text)
    with pytest.raises(OrthonetError, match=message):
        pretrain_embeddings(tmp_path / "text.txt", **settings)


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ({"width": 4096, "layers": 96}, "weights; the limit is"),
        ({"width": 512, "layers": 96, "length": 64, "batch": 9999}, "× `layers` is"),
        ({"steps": 10**12}, "from 1 to 10,000,000"),
        ({"spelling_steps": 10**12}, "from 1 to 10,000,000"),
    ],
)
def test_sizes_past_a_limit_are_refused_before_training(small_corpus, sizes, message):
    with pytest.raises(OrthonetError, match=message):
        pretrain_embeddings(
            [small_corpus] * 40, vocabulary=270, progress=lambda *_: pytest.fail(), **sizes
        )


def test_a_second_run_replaces_the_models_but_never_its_own_tokenizer(small_corpus, tmp_path):
    small = {"width": 32, "length": 4, "steps": 2, "spelling_steps": 2, "out": tmp_path}
    pretrain_embeddings(small_corpus, vocabulary=270, **small)
    assert (
        "Replaced the models" in pretrain_embeddings(small_corpus, vocabulary=270, **small).notes[0]
    )
    with pytest.raises(OrthonetError, match="would replace an input"):
        pretrain_embeddings(small_corpus, tokenizer=str(tmp_path / "control"), **small)
