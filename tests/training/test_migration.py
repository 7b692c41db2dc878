"""An unfinished checkpoint of the retired recipe, which release 0.1.0 wrote at step 28 of 30."""

import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

import orthonet
from orthonet.models import storage
from orthonet.training.run import Interrupted

STORED = Path(__file__).parents[1] / "stored/version-1/fast.safetensors.checkpoint"


@pytest.fixture
def out(tmp_path):
    shutil.copy(STORED, tmp_path)
    return tmp_path / "fast.safetensors"


@pytest.mark.parametrize("named", [{}, {"recipe": "standard"}])
def test_it_ends_under_the_standard_recipe_with_its_weights_and_curve(out, named):
    header, _, arrays = storage.read(STORED, "checkpoint")
    steps = []
    with pytest.warns(orthonet.OrthonetWarning, match="begun with the recipe fast"):
        orthonet.train(out=out, resume=True, watch=lambda step, _: steps.append(step), **named)
    model = orthonet.load_model(out)
    assert steps == [29, 30]
    assert (model.info["recipe"], model.info["begun_with"]) == ("standard", "fast")
    assert model.info["curve"]["loss"][:28] == header["losses"]
    name = "encoder_context.weight"
    weights = model.members[0].weights[name]
    np.testing.assert_allclose(weights, arrays[f"learner/weights/{name}"], atol=1e-3)


def test_its_beginning_is_remembered_through_another_interruption(out):
    with pytest.raises(Interrupted):
        orthonet.train(out=out, resume=True, watch=lambda *_: signal.raise_signal(signal.SIGINT))
    assert storage.peek(f"{out}.checkpoint")["plan"]["recipe"] == "standard"
    assert orthonet.train(out=out, resume=True).model.info["begun_with"] == "fast"
