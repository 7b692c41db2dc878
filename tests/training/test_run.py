import errno
import os
import random
import signal
import subprocess
import sys
import time

import pytest
import safetensors.torch
import torch

from orthonet.core.errors import OrthonetError
from orthonet.models.loading import load_model
from orthonet.training import run as running
from orthonet.training.checkpoint import Checkpoint, checkpoint_path
from orthonet.training.ensemble import training_order
from orthonet.training.run import Interrupted, train

SMALL = {"hidden": 16, "steps": 24}


def assert_same(one, other):
    assert len(one.members) == len(other.members)
    for a, b in zip(one.members, other.members, strict=True):
        torch.testing.assert_close(a.network.state_dict(), b.network.state_dict(), rtol=0, atol=0)
    assert one.info["curve"] == other.info["curve"]


def after(steps, act):
    calls = iter(range(1, 10**6))
    return lambda *_: next(calls) == steps and act()


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize(
    ("settings", "stop"),
    [
        (SMALL | {"bridge": 12}, 11),
        (SMALL | {"bridge": 12}, 24),
        (SMALL | {"recipe": "paper"}, 11),
        (SMALL | {"encoder": "elman"}, 11),
        (SMALL | {"encoder": "slots-right"}, 11),
        (SMALL | {"members": 4, "bridge": 12}, 60),
        ({"hidden": 96, "bridge": 96, "encoder_lr": 2e-3, "decoder_lr": 4e-3}, 40),
    ],
)
def test_resuming_ends_with_the_same_weights(small_corpus, tmp_path, settings, stop):
    out = tmp_path / "model"
    with pytest.raises(Interrupted):
        train(small_corpus, out=out, progress=after(stop, ctrl_c), **settings)
    assert not out.exists()
    train(out=out, resume=True)
    assert_same(load_model(out), train(small_corpus, **settings).model)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.mark.slow
def test_killed_at_random_moments(small_corpus, tmp_path):
    out, moments = tmp_path / "model", random.Random(1)
    settings = {"hidden": 16, "bridge": 16, "steps": 200}
    script = (
        "import sys; from orthonet.training import run; run.CHECKPOINT_SECONDS = (0, 0);"
        f"run.train(sys.argv[1], out=sys.argv[2], resume=sys.argv[3] != '0', **{settings},"
        "progress=lambda *_: print(flush=True))"
    )
    steps = []
    for sitting in range(3):
        command = [sys.executable, "-c", script, small_corpus, out, str(sitting)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            process.stdout.read(4)
            time.sleep(moments.uniform(0, 0.05))
            process.kill()
        steps.append(Checkpoint.open(checkpoint_path(out)).step)
    assert 0 < steps[0] < steps[1] < steps[2]
    assert_same(train(out=out, resume=True).model, train(small_corpus, **settings).model)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_full_disk_spares_the_model_and_the_last_checkpoint(small_corpus, tmp_path, monkeypatch):
    out = tmp_path / "model"
    train(small_corpus, out=out, seed=2, **SMALL)
    earlier = out.read_bytes()
    monkeypatch.setattr(running, "CHECKPOINT_SECONDS", (0, 0))

    def full(descriptor):
        os.ftruncate(descriptor, 100)
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk, pytest.raises(OrthonetError, match="No space left"):
        fill = after(9, lambda: disk.setattr(os, "fsync", full))
        train(small_corpus, out=out, progress=fill, **SMALL)
    assert out.read_bytes() == earlier
    assert Checkpoint.open(checkpoint_path(out)).step == 8
    assert_same(train(out=out, resume=True).model, train(small_corpus, **SMALL).model)


def test_resuming_with_other_settings_is_refused(small_corpus, tmp_path):
    out = tmp_path / "model"
    with pytest.raises(Interrupted):
        train(small_corpus, out=out, progress=after(3, ctrl_c), **SMALL)
    with pytest.raises(OrthonetError, match="`seed` was 1; the corpus was words"):
        train("cmu_wsj", out=out, resume=True, seed=2)


def test_a_checkpoint_outlives_any_number_of_other_starts(small_corpus, tmp_path):
    out = tmp_path / "model"

    def interrupted(seed):
        with pytest.raises(Interrupted):
            train(small_corpus, out=out, seed=seed, progress=after(3, ctrl_c), **SMALL)
        return checkpoint_path(out).read_bytes()

    kept = [interrupted(1)]
    for _ in range(3):
        with pytest.raises(OrthonetError, match="diverged"):
            train(small_corpus, out=out, decoder_lr=1e6, **SMALL)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == kept
    kept += [interrupted(2), interrupted(3)]
    assert "model.checkpoint.old3" in train(small_corpus, out=out, **SMALL).notes[0]
    assert [path.read_bytes() for path in sorted(tmp_path.glob("*.old*"))] == kept


def test_two_trainings_cannot_share_a_file(small_corpus, tmp_path):
    out, said = tmp_path / "model", []
    (tmp_path / "link").symlink_to(out)
    second = [sys.executable, "-m", "orthonet", "train", "--corpus", small_corpus, "--out", "link"]

    def start_another():
        said.append(subprocess.run(second, cwd=tmp_path, capture_output=True, text=True).stderr)

    model = train(small_corpus, out=out, progress=after(3, start_another), **SMALL).model
    assert "Another training is writing link" in said[0]
    assert_same(load_model(out), model)


def test_only_our_own_model_is_replaced_and_with_a_note(small_corpus, tmp_path):
    out, other = tmp_path / "m.safetensors", tmp_path / "other.safetensors"
    first, second = (train(small_corpus, out=out, seed=seed, **SMALL) for seed in (7, 8))
    assert not first.notes
    assert second.notes == (f"Replaced the model that was in {out} (corpus words.txt, seed 7).",)
    other.write_bytes(theirs := safetensors.torch.save({"w": torch.ones(2)}, {"format": "pt"}))
    for write in (first.model.save, lambda path: train(small_corpus, out=path, **SMALL)):
        with pytest.raises(OrthonetError, match="is not an orthonet model"):
            write(other)
    assert other.read_bytes() == theirs


def test_training_on_the_cpu_touches_no_gpu(small_corpus, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    for name in ("get_rng_state", "manual_seed_all"):
        monkeypatch.setattr(torch.cuda, name, lambda *_: pytest.fail("A GPU was touched."))
    before = torch.get_rng_state()
    train(small_corpus, encoder="elman", **SMALL)
    assert torch.equal(torch.get_rng_state(), before)


def test_the_first_member_is_the_plain_model(small_corpus):
    plain, ensemble = (train(small_corpus, members=n, **SMALL).model for n in (1, 5))
    weights = [model.members[0].network.state_dict() for model in (plain, ensemble)]
    torch.testing.assert_close(*weights, rtol=0, atol=0)
    assert len({member.seed for member in ensemble.members}) == 5


def test_members_trained_together_keep_their_places(small_corpus, monkeypatch):
    apart = train(small_corpus, members=8, **SMALL).model
    monkeypatch.setattr(running, "training_order", lambda plan, _: training_order(plan, True))
    together = train(small_corpus, members=8, **SMALL).model
    assert any(len(group) > 1 for group in training_order(running.Plan(members=8), True))
    assert [(m.role, m.seed) for m in together.members] == [(m.role, m.seed) for m in apart.members]


def test_training_leaves_torchs_own_generator_alone(small_corpus):
    before = torch.get_rng_state()
    train(small_corpus, members=2, **SMALL)
    assert torch.equal(before, torch.get_rng_state())
