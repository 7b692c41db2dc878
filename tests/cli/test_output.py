"""Files in the format that their names promise, and one message where nothing can be written."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import click
import numpy as np
import pandas as pd
import pytest

LENGTHS = ("score", "w.txt", "--measure", "length")
linux = pytest.mark.skipif(sys.platform != "linux", reason="It needs Linux's devices and names.")


@pytest.fixture(autouse=True)
def word_list(run):
    Path("w.txt").write_text("cat\nblick\nwug\n")


def process(*arguments, **streams):
    call = [sys.executable, "-m", "orthonet", *arguments]
    return subprocess.run(call, stderr=subprocess.PIPE, text=True, timeout=120, **streams)


@pytest.mark.parametrize(
    ("name", "start"),
    [("e.svg", b"<?xml"), ("e.PDF", b"%PDF"), ("e.jpg", b"\xff\xd8"), ("e.eps", b"%!PS"),
     ("e.tif", b"II*"), ("e.webp", b"RIFF"), ("e.v2", b"\x89PNG")],
)  # fmt: skip
def test_pictures(run, tiny_model, name, start):
    run("encode", "w.txt", "--model", tiny_model, "--plot", name)
    assert Path(name).read_bytes().startswith(start)


def test_vectors(run, tiny_model):
    for name in ("v.npz", "v.npy", "v.xlsx", "v.out"):
        run("encode", "w.txt", "--model", tiny_model, "--out", name)
    with np.load("v.npz") as both:
        assert both["items"].tolist() == ["cat", "blick", "wug"]
        for table in (
            pd.read_excel("v.xlsx", index_col=0, engine="openpyxl"),
            pd.read_csv("v.out", index_col=0),
        ):
            assert np.allclose(table, both["vectors"]) and np.allclose(table, np.load("v.npy"))


def test_a_corpus(run):
    run("corpus", "w.txt", "--out", "w.xlsx")
    assert pd.read_excel("w.xlsx", engine="openpyxl")["word"].tolist() == ["cat", "blick", "wug"]
    for name, first in {"p.csv": "of,AH V\n", "p.txt": "of\tAH V\n"}.items():
        run("corpus", "cmu_g2p", "--out", name)
        assert Path(name).read_text().startswith(first)


def test_pictures_that_no_option_names_spare_an_input(run, small_corpus):
    for name, words in {
        "explain.png": "score --explain",
        "m-curve.png": "train --out m --corpus",
    }.items():
        shutil.copy(small_corpus, name)
        assert "would replace an input" in run(*words.split(), name).stderr
        assert Path(name).read_bytes() == small_corpus.read_bytes() and not Path("m").exists()


def test_a_file_on_standard_input_is_an_input():
    with Path("w.txt").open() as stream:
        result = process("score", "-", "--measure", "length", "--out", "w.txt", stdin=stream)
    assert "would replace an input of this run (standard input)" in result.stderr


@linux
def test_a_replaced_file_keeps_its_permissions(run):
    Path("t.csv").touch(0o600)
    run(*LENGTHS, "--out", "t.csv")
    assert Path("t.csv").stat().st_mode & 0o777 == 0o600 and Path("t.csv").read_text()


@pytest.mark.parametrize(
    ("name", "message"), [("t.csv", "may have it open"), (".partial", "Permission denied")]
)
def test_what_windows_denies_is_met_once_and_before_the_work(run, monkeypatch, name, message):
    Path("t.csv").touch()
    tries, real = [], os.open

    def deny(path, *rest):
        if str(path).endswith(name):
            tries.append(path)
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, *rest)

    monkeypatch.setattr(os, "open", deny)
    assert message in run("score", "absent.txt", "--out", "t.csv").stderr and len(tries) == 1


def test_click_is_told_to_leave_patterns_alone(run, monkeypatch):
    told = {}
    monkeypatch.setattr(click.Command, "main", lambda self, **given: told.update(given))
    run("match", "w.txt", "--pattern", "*s")
    assert told["windows_expand_args"] is False


@linux
@pytest.mark.parametrize("arguments", [LENGTHS, ("corpus", "w.txt"), ("--help",)])
def test_a_full_disk_on_standard_output(arguments):
    with Path("/dev/full").open("w") as full:
        result = process(*arguments, stdout=full)
    assert result.returncode == 1 and result.stderr.count("No space left") == 1
    assert result.stderr.splitlines()[-1].startswith("Error:") and "Traceback" not in result.stderr


@linux
@pytest.mark.parametrize(
    ("words", "fails"),
    [
        ("score absent@ --measure length", True),
        ("score w@ --measure length --out t@.xlsx", False),
        ("train --corpus w@ --hidden 8 --bridge 8 --steps 2 --out m@", False),
        ("score w.txt --model model@", None),
        ("sweep --corpus w@ --corpus w.txt --hidden 8 --bridge 8 --steps 2 --workers 1", False),
        ("match w.txt --corpus w@ --per-word 1 --report r@", False),
    ],
)
def test_a_name_that_is_not_utf_8(run, small_corpus, tiny_model, words, fails):
    odd = os.fsdecode(b"\xe9")
    shutil.copy(small_corpus, f"w{odd}")
    shutil.copy(tiny_model, f"model{odd}")
    result = run(*words.replace("@", odd).split())
    assert result.stderr.count("Error:") == result.exit_code and fails in (None, result.exit_code)


def test_too_many_splits(run):
    result = run("bee", "probe", "--embeddings", "reference", "--splits", 10**9)
    assert "--splits must be a whole number from 1 to 1,000" in result.stderr


def test_two_distances_for_one_measure_both_hold():
    from orthonet.stimuli.limits import read_tolerances

    assert read_tolerances(["old20=0.1", "OLD20=2"]) == {"old20": 0.1}


def test_a_workbook_of_several_sheets_is_not_replaced_by_one(run, save):
    book = Path(save({"stimuli": [["blick"]], "data": [[1]]}, "book.xlsx"))
    before = book.read_bytes()
    result = run("score", save("blick\n", "a.txt"), "--measure", "length", "--out", book)
    assert "several sheets" in result.stderr
    assert book.read_bytes() == before
