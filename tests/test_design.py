"""The rules of docs/architecture.md, and that its three extensions really are that small."""

import ast
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pandas as pd
import pytest

import orthonet
from orthonet.core.settings import Settings, options_of

PACKAGE = Path(orthonet.__file__).parent
PAGE = (Path(__file__).parents[1] / "docs/architecture.md").read_text("utf-8")
LIBRARY = [path for path in PACKAGE.rglob("*.py") if "cli" not in path.relative_to(PACKAGE).parts]


def nodes(kind):
    for path in LIBRARY:
        found = ast.walk(ast.parse(path.read_text("utf-8")))
        yield from ((path.name, node) for node in found if isinstance(node, kind))


def test_the_library_knows_no_flags():
    texts = [(file, node.value) for file, node in nodes(ast.Constant) if type(node.value) is str]
    flags = [(file, text) for file, text in texts if re.search(r"(?<![\w-])--[a-z]", text)]
    assert flags == [("slurm.py", "--dashboard-address")]  # It is Dask's.


def test_sentences_name_real_options_and_no_users_text_is_a_template():
    def family(kind):
        return [kind, *(heir for child in kind.__subclasses__() for heir in family(child))]

    for name in orthonet.__all__:
        getattr(orthonet, name)
    known = {declared.name for kind in family(Settings)[1:] for declared in options_of(kind)}
    calls = [node for _, node in nodes(ast.Call) if getattr(node.func, "id", "") == "say"]
    templates = [call.args[0] for call in calls]
    assert not any(isinstance(template, ast.JoinedStr) for template in templates)
    assignments = [node for _, node in nodes(ast.Assign)]
    templates += [node.value for node in assignments if ast.unparse(node).startswith("template")]
    texts = [template.value for template in templates if isinstance(template, ast.Constant)]
    mentioned = {name for text in texts for _, name, _, _ in Formatter().parse(text) if name}
    assert len(mentioned) > 30 and mentioned <= known


def test_only_core_writes_the_word_warning():
    """A string that begins with it would look like a warning, and have no level."""
    texts = [(file, node.value) for file, node in nodes(ast.Constant) if type(node.value) is str]
    assert [file for file, text in texts if text.startswith("Warning:")] == ["notes.py"]


@pytest.fixture
def extended(tmp_path):
    """A copy of the package to change, and a way to run a script on it."""
    shutil.copytree(PACKAGE, tmp_path / "orthonet")

    def run(*commands):
        script = "import sys; from orthonet.cli.main import main\n"
        script += "for line in sys.argv[1:]: main(line.split(), standalone_mode=False); print('##')"
        call = [sys.executable, "-c", script, *commands]
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        ran = subprocess.run(call, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout.split("##\n")[:-1]

    return run


def shown_in_the_manual(path):
    return re.search(rf"`{path}`.*?```py\n(.*?)```", PAGE, re.DOTALL)[1]


def table(text):
    return pd.read_csv(io.StringIO(text), keep_default_na=False)


@pytest.mark.slow
def test_a_measure_and_a_program_are_a_file_each(extended, tmp_path):
    for path in ("measures/catalogue/vowels.py", "responses/programs/labrun.py"):
        (tmp_path / "orthonet" / path).write_text(shown_in_the_manual(path))
    items = ["blick", "bnick", "oolay", "strempt", "abo", "tralo"]
    (tmp_path / "items.txt").write_text("\n".join(items))
    (tmp_path / "words.txt").write_text("table\nwindow\n")
    rows = [
        f"1,{who},{item},test,{(n + who) % 5}" for who in (1, 2) for n, item in enumerate(items)
    ]
    export = ["LabRun version,Seat,Word,Phase,Pressed", "1,1,table,warm-up,9", *rows]
    (tmp_path / "export.csv").write_text("\n".join(export))
    scored, ranged, spread, matched, compared = extended(
        "score items.txt --measure vowel_share",
        "nonwords --count 9 --range vowel_share=0.5:",
        "nonwords --per-length 20 --lengths 8 --spread vowel_share",
        "match words.txt --per-word 3 --within vowel_share=0",
        "rate-compare export.csv --predictor vowel_share",
    )
    assert table(scored)["vowel_share"].tolist() == pytest.approx(
        [0.2, 0.2, 0.8, 1 / 7, 2 / 3, 0.4]
    )
    assert (table(ranged)["nonword"].str.count("[aeiouy]") >= table(ranged)["length"] / 2).all()
    assert table(spread)["vowel_share"].nunique() >= 3
    assert table(matched)["pseudoword"].str.count("[aeiouy]").tolist() == [2] * 6
    assert "2 raters, 6 items and 12 ratings" in compared and "vowel_share: b =" in compared


@pytest.mark.slow
def test_an_option_is_a_line_and_orphans_no_stored_sweep(extended, tmp_path):
    settings, line = tmp_path / "orthonet/training/settings.py", shown_in_the_manual("Plan")
    before = "    members: int"
    settings.write_text(settings.read_text().replace(before, f"    {line}{before}"))
    shutil.copytree(Path(__file__).parent / "stored/version-1", tmp_path / "version-1")
    sweep = "sweep --corpus version-1/words.txt --hidden 6 --bridge 5 --steps 30 --workers 1"
    help, swept = extended("train --help", f"{sweep} --out version-1/sweep --batch 96,48")
    assert re.search(r"--batch N +Words in a batch. +\[default: 96\]", help)
    assert table(swept)["batch"].tolist() == [96, 48]
    assert len(list(tmp_path.glob("version-1/sweep/jobs/*"))) == 2
