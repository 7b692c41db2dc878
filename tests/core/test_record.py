import hashlib
import html
import shlex
from pathlib import Path

import pandas as pd

import orthonet

ITEMS = "item,lexicality\ntable,word\nplave,pseudoword\nriver,word\ndrosk,pseudoword\n"
CHECKSUM = hashlib.sha256(ITEMS.encode()).hexdigest()


def test_the_recorded_command_makes_the_folder_again(run):
    Path("my items.csv").write_bytes(ITEMS.encode())
    run("trials", Path("my items.csv").resolve(), "--seed", 7, "--fixed-keys", "--out", "study")
    record = Path("study/record.txt").read_text()
    command, *rest = record.splitlines()
    version = f"Version: orthonet {orthonet.__version__}"
    assert rest == [version, "Seed: 7", "Inputs, by SHA-256:", f"{CHECKSUM}  my items.csv"]
    assert str(Path.cwd()) not in record
    Path("study").rename("first")
    assert run(*shlex.split(command.removeprefix("Command: orthonet"))).exit_code == 0
    for name in ("list1.csv", "experiment.html", "record.txt"):
        assert Path("study", name).read_bytes() == Path("first", name).read_bytes()


def test_a_page_has_the_checksum_of_standard_input(run):
    words = "table\nriver\n"
    run("match", "-", "--per-word", 1, "--report", "page", input=words)
    page = html.unescape(Path("page/report.html").read_text("utf-8"))
    assert "Command: orthonet match - --per-word 1 --report page" in page and "Seed: 1" in page
    assert f"{hashlib.sha256(words.encode()).hexdigest()}  -" in page


def test_a_python_call_is_recorded_with_its_data(run):
    Path("items.csv").write_text(ITEMS)
    orthonet.make_trials(pd.read_csv("items.csv"), practice=2, seed=3, out="study")
    command, _, seed = Path("study/record.txt").read_text().splitlines()
    data = f"<DataFrame, SHA-256 {CHECKSUM}>"
    assert (
        command == f"Command: orthonet.make_trials(stimuli={data}, practice=2, seed=3, out='study')"
    )
    assert seed == "Seed: 3"
