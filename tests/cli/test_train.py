import json
import shutil
from itertools import chain, zip_longest
from pathlib import Path

import pytest
import safetensors.torch
import torch

NARROW = ("--hidden", 16, "--bridge", 16, "--steps", 20)
MODEL = Path("orthonet-model.safetensors")


def test_train_then_use_the_model_beside_it(run, small_corpus):
    trained = json.loads(run("train", "--corpus", small_corpus, *NARROW, "--json").stdout)
    evaluated = run("evaluate", "--json")
    assert f"Model: {MODEL}" in evaluated.stderr
    assert trained.pop("seconds") > 0 and trained.pop("steps") == 20
    assert trained == json.loads(evaluated.stdout)
    assert Path("orthonet-model-curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--corpus", "absent.txt"], "no corpus or file called absent.txt"),
        (["--corpus", "empty.txt"], "empty"),
        (["--out", "empty.txt/model"], "Cannot write"),
        (["--out", "notes.txt"], "is not an orthonet model"),
        (["--recipe", "paper", "--decoder-lr", 50], "diverged"),
        (["--decoder-lr", 1e6], "diverged"),
        (["--encoder-lr", "nan"], "--encoder-lr must be a number"),
        (["--hidden", 10**6], "--hidden must be a whole number from 1 to 4,000"),
        (["--encoder", "elman"], "--bridge has no effect"),
        (["--resume"], "no checkpoint"),
    ],
)
def test_bad_input_spares_the_model(run, small_corpus, tiny_model, arguments, message):
    shutil.copy(tiny_model, MODEL)
    shutil.copy(small_corpus, "words.txt")
    Path("empty.txt").touch()
    Path("notes.txt").write_text("mine")
    words = ["--corpus", "words.txt", *NARROW, *arguments]
    options = dict(zip_longest(words[::2], words[1::2]))
    result = run("train", *filter(None, chain(*options.items())))
    assert result.exit_code == 1 and message in result.stderr
    assert MODEL.read_bytes() == tiny_model.read_bytes()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "cut off"),
        (lambda data: b"item,rating\n", "not an orthonet model"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "checksum"),
        (lambda data: safetensors.torch.save({"w": torch.ones(2)}), "another program's"),
        (lambda data: data.replace(b'format_version\\": 1', b'format_version\\": 9'), "newer"),
    ],
)
def test_a_damaged_model_is_named(run, tiny_model, damage, message):
    MODEL.write_bytes(damage(tiny_model.read_bytes()))
    result = run("evaluate")
    assert result.exit_code == 1 and message in result.stderr


def test_pairs_with_symbols_of_several_characters(run, small_corpus):
    words = [word for word in small_corpus.read_text().split() if len(word) <= 4]
    rows = [f"{word},{word[0].upper()}1 {word[-1].upper()}2" for word in words]
    Path("pairs.csv").write_text("\n".join(["input,target", *rows]))
    options = ("--hidden", 48, "--bridge", 48, "--steps", 150, "--encoder-lr", 3e-3)
    result = json.loads(
        run("train", "--pairs", "pairs.csv", *options, "--decoder-lr", 6e-3, "--json").stdout
    )
    assert result["counts"]["words"] + result["counts"]["held_out"] == len(words)
    assert result["words"] > 0.9 and result["held_out"] > 0.3 and result["legal"] is None
    assert result["error_rate"] <= 1 - result["held_out"]
    scored = run("score", "-", input="have\n")
    assert scored.stdout.splitlines()[1].startswith("have,H1 E2,")
    assert "has no target" in run("score", "-", "--measure", "P", input="have\n").stderr


@pytest.mark.parametrize("space", [" ", "\t", "\u00a0"])
def test_one_stray_space_does_not_turn_words_into_symbols(run, small_corpus, space):
    rows = [f"{word},{word[::-1]}" for word in small_corpus.read_text().split()]
    Path("pairs.csv").write_text("\n".join([*rows, f"ice{space}cream,maerc"]), "utf-8")
    result = run("train", "--pairs", "pairs.csv", *NARROW)
    assert result.exit_code == 1 and "Only 1 of a column's 401 cells" in result.stderr
