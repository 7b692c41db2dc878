import numpy as np
import pytest
import torch
from torch import nn

from orthonet.bee.probe import transformer
from orthonet.bee.probe.emphasis import emphasis
from orthonet.bee.probe.metrics import score_spellings
from orthonet.models import lstm
from orthonet.models.speller import END
from orthonet.models.whitening import Whitening
from orthonet.training import lstm_recipe
from orthonet.training.loop import learn
from orthonet.training.shampoo import ShampooAdamW

STRINGS = ["ab", "Abba", "", "bAb"]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def small_transformer(symbols="abA", inputs=5):
    return transformer.TransformerSpeller(symbols, inputs, width=32, layers=2)


@pytest.mark.parametrize("build", [lambda: lstm.LstmSpeller("abA", 5), small_transformer])
def test_teacher_forcing_equals_decoding_each_string_alone(build):
    speller, vectors, expected = build().eval(), torch.randn(4, 5), []
    for string, vector in zip(STRINGS, vectors, strict=True):
        state = speller.start(vector[None])
        for previous in [END, *map(speller.index.get, string)]:
            logits, state = speller.advance(state, torch.tensor([previous]))
            expected.append(logits)
    torch.testing.assert_close(speller(vectors, speller.targets(STRINGS)), torch.cat(expected))


def test_layer_equals_torchs_own():
    ours = transformer.TransformerLayer(32).eval()
    theirs = nn.TransformerEncoderLayer(32, 8, 128, batch_first=True, norm_first=True).eval()
    theirs.norm1, joint = ours.queries_keys_values
    theirs.self_attn.in_proj_weight, theirs.self_attn.in_proj_bias = joint.weight, joint.bias
    theirs.self_attn.out_proj = ours.mix[0]
    theirs.norm2, theirs.linear1, _, theirs.linear2, _ = ours.feed_forward
    x, causal = torch.randn(3, 6, 32), nn.Transformer.generate_square_subsequent_mask(6)
    torch.testing.assert_close(ours(x)[0], theirs(x, causal))


def test_transformer_has_the_authors_size_and_schedule():
    speller = transformer.TransformerSpeller("ab", 768)
    matrices = sum(w.numel() for w in speller.layers.parameters() if w.dim() == 2)
    assert matrices == 6 * (4 * 512 * 512 + 2 * 512 * 2048)
    assert [transformer.inverse_root(step - 1) for step in (50, 100, 400)] == [0.5, 1, 0.5]


def test_accumulated_batches_give_the_gradient_of_one_large_batch(spelling):
    tokens, vectors = spelling.tokens, torch.from_numpy(spelling.vectors)
    groups = transformer.length_batches(tokens)
    assert sorted(np.concatenate(groups)) == list(range(600)) and len(groups) == 3
    assert all(len(rows) * (len(tokens[rows[-1]]) + 1) <= 1024 for rows in groups)
    speller = small_transformer("".join(tokens), 32).eval()
    whole = speller.loss(vectors, tokens)
    (expected,) = torch.autograd.grad(whole, speller.vector.weight)
    loss = transformer.learner(speller, vectors, tokens, steps=1, batches=3, seed=1).loss(0)
    loss.backward()
    torch.testing.assert_close(loss, whole)
    torch.testing.assert_close(speller.vector.weight.grad, expected)


def test_transformer_learns_to_spell_unseen_tokens(spelling):
    tokens, vectors = spelling.tokens, torch.from_numpy(spelling.vectors)
    speller = transformer.TransformerSpeller("".join(tokens), 32, width=64, layers=1)
    learner = transformer.learner(speller, vectors[50:], tokens[50:], steps=150, batches=1, seed=1)
    learner.rates = [1e-2]
    list(learn(learner))
    spelled = map("".join, speller.spell(vectors[:50], 8))
    assert sum(map(str.__eq__, spelled, tokens)) >= 40


def test_whitening_leaves_no_correlation():
    vectors = torch.randn(5000, 3) @ torch.tensor([[3.0, 2, 0], [0, 1, 0], [0, 1, 1]]) + 7
    white = Whitening(3).fit(vectors)(vectors)
    torch.testing.assert_close(white.T @ white / 5000, torch.eye(3), atol=0.04, rtol=0)
    assert Whitening(3).fit(torch.ones(9, 3))(torch.ones(1, 3)).tolist() == [[0, 0, 0]]


def test_emphasis_stretches_the_direction_that_spells(spelling):
    vectors = torch.randn(600, 4)
    vectors[:, 2] = torch.tensor([2.0 * ("a" in token.lower()) - 1 for token in spelling.tokens])
    scales = emphasis(vectors, spelling.tokens, "").diagonal()
    assert (scales[2] > 2 * scales[[0, 1, 3]]).all()


def test_shampoos_first_step_is_the_gradient_orthogonalised():
    weight = nn.Parameter(torch.zeros(12, 4))
    weight.grad = torch.randn(12, 4)
    left, _, right = torch.linalg.svd(weight.grad, full_matrices=False)
    ShampooAdamW([{"params": [weight], "lr": 0.1, "shampoo": True}]).step()
    torch.testing.assert_close(weight.data, -0.1 * 12**0.5 * left @ right, atol=1e-3, rtol=0)


def test_resuming_the_lstm_is_exact():
    vectors = torch.randn(4, 5)
    whole, resumed = (
        lstm_recipe.learner(
            lstm.LstmSpeller("abA", 5), vectors.__getitem__, STRINGS, steps=4, seed=1
        )
        for _ in range(2)
    )
    for done, _ in learn(whole):
        if done == 2:
            resumed.restore({name: value.clone() for name, value in whole.state().items()})
    list(learn(resumed, start=2))
    torch.testing.assert_close(resumed.state(), whole.state(), atol=0, rtol=0)


def test_metrics_by_their_definitions():
    scores = score_spellings(["cat", "cat", "cat", "abcd"], ["cat", "Cat", "", "ab"])
    assert scores["em"].tolist() == [100, 0, 0, 0]
    assert scores["levenshtein"].tolist() == pytest.approx([100, 400 / 6, 0, 400 / 6])
    # Cat shares 2 of 3 letters, 1 of 2 bigrams and no trigram. ab has full precision.
    recall = (2 / 4 + 1 / 3) / 2
    expected = [100, 100 * (2 / 3 + 1 / 2) / 3, 0, 100 * 5 * recall / (4 + recall)]
    assert scores["chrf"].tolist() == pytest.approx(expected)
