"""What programs rely on. docs/reference.md records it, so that a change shows in a diff."""

import dataclasses
import doctest
import inspect
import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import orthonet

SCRIPT = Path(__file__).parents[1] / "docs/make_reference.py"
manual = SimpleNamespace(**runpy.run_path(str(SCRIPT)))


def test_the_reference_is_up_to_date():
    assert manual.PAGE.read_text("utf-8") == manual.reference(), "Run: make reference"


@pytest.mark.filterwarnings("error:Unknown section", "error:.*underline")
@pytest.mark.parametrize("name", manual.functions())
def test_a_function_has_a_numpydoc_docstring(name):
    function = getattr(orthonet, name)
    sections = manual.parsed(function)
    assert sections["Summary"] and sections["Returns"] and sections["Examples"]
    assert set(manual.names_in(sections["Parameters"])) == set(
        inspect.signature(function).parameters
    )
    assert [entry.name for entry in sections["Parameters"] if not entry.desc] == []


@pytest.mark.filterwarnings("error:Unknown section", "error:.*underline")
@pytest.mark.parametrize("name", manual.classes())
def test_a_class_has_a_numpydoc_docstring(name):
    kind = manual.classes()[name]
    sections = manual.parsed(kind)
    assert sections["Summary"] and sections["Attributes"]
    needed = {attribute for attribute, text in manual.properties(kind).items() if not text}
    if dataclasses.is_dataclass(kind):
        needed |= {field.name for field in dataclasses.fields(kind) if field.name[0] != "_"}
    assert needed - set(manual.names_in(sections["Attributes"])) == set()


def test_written_parameters_are_merged_with_those_of_the_settings():
    entries = manual.parsed(orthonet.start_app)["Parameters"]
    assert [(entry.name, entry.type) for entry in entries] == [
        ("folder", 'path, default "orthonet-study"'),
        ("port", "int, optional"),
        ("browser", "bool, default True"),
    ]
    assert " ".join(entries[1].desc).endswith("From 0 to 65,535.")


def test_every_help_has_an_example():
    assert [name for name, command in manual.commands() if "Example" not in command.help] == []


def test_work_that_needs_no_network_imports_no_torch(tmp_path):
    words, pairs = tmp_path / "words.txt", tmp_path / "pairs.csv"
    words.write_text("blick\n")
    pairs.write_text("jugde,judge\n")
    script = """
import sys
from orthonet.cli.main import main
main(["--help"], standalone_mode=False)
assert not {"torch", "pandas", "numpy"} & set(sys.modules)
main(["nonwords", "--count", "3", "--range", "old20=1:"], standalone_mode=False)
for measure in ("old20", "n", "ngram", "bigram", "length", "syllables", "zipf", "difficulty"):
    main(["score", sys.argv[1], "--measure", measure], standalone_mode=False)
main(["similarity", sys.argv[2], "--code", "slot"], standalone_mode=False)
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, words, pairs], check=True, capture_output=True)


@pytest.mark.parametrize("name", orthonet.__all__)
def test_every_public_name_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(
        inspect.getdoc(getattr(orthonet, name)), {}, name, None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


def test_a_type_checker_sees_the_real_signatures(tmp_path):
    lines = ["import orthonet", *(f"reveal_type(orthonet.{name})" for name in orthonet.__all__)]
    lines += [
        'orthonet.train(hidden="wide")',
        "orthonet.evaluate(cuont=3)",
        "orthonet.train().secs",
    ]
    (tmp_path / "script.py").write_text("\n".join(lines))
    call = [sys.executable, "-m", "mypy", tmp_path / "script.py"]
    said = subprocess.run(
        call, cwd=Path(__file__).parents[1], capture_output=True, text=True
    ).stdout
    types = dict(zip(orthonet.__all__, re.findall('Revealed type is "(.*)"', said), strict=True))
    assert [name for name, kind in types.items() if kind.endswith("Any")] == []
    assert "per_word: int" in types["match_words"] and "keep_models: bool" in types["sweep"]
    assert re.findall(r"error: .*\[(.*)\]", said) == ["arg-type", "call-arg", "attr-defined"]
