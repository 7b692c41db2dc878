"""A folder of results holds one run, and replaces and removes no files but its own."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from orthonet.core import OrthonetError, files, folders
from orthonet.core.folders import MANIFEST, Folder, together

STOPPER = Path(__file__).with_name("stop_at_each_step.py")


def folder(path, part="report"):
    return Folder(path, part)


def held(path):
    """What someone who looks in the folder finds. Latin-1 reads any bytes, a zip file's too."""
    names = [file.relative_to(path) for file in path.rglob("*") if file.is_file()]
    visible = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    return {name.as_posix(): (path / name).read_bytes().decode("latin-1") for name in visible}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="It needs fork and SIGKILL.")
@pytest.mark.parametrize(
    ("job", "fault"),
    [
        ("report_with_a_model", "kill"),
        ("report_with_a_model", "full disk"),
        ("report_with_a_model", "interrupt"),
        pytest.param("trials", "kill", marks=pytest.mark.slow),
    ],
)
def test_a_run_that_stops_at_any_file_operation(tmp_path, monkeypatch, job, fault):
    subprocess.run([sys.executable, STOPPER, job, fault, tmp_path], check=True)
    old, new = held(tmp_path / "old"), held(tmp_path / "new")
    run_again, states = runpy.run_path(str(STOPPER))["JOBS"][job], set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    for left in tmp_path.glob("[0-9]*"):
        found = held(left)
        results = {name: text for name, text in found.items() if "UNFINISHED" not in name}
        assert results.items() <= old.items() or results.items() <= new.items()
        state = "old" if results == old else "new" if results == new else "incomplete"
        states.add(state)
        if state == "incomplete":
            assert found != results
        assert found["mine.csv"] == "mine" and found["other.csv"] == "another part's"
        assert (left / "mine.csv").samefile(tmp_path / f"mine-{left.name}")

        monkeypatch.chdir(left)
        run_again("new")
        assert held(left) == new and not list(left.rglob(f"{folders.DRAFTS}*"))
    assert states == ({"old", "incomplete", "new"} if fault == "kill" else {"old", "new"})


def test_a_run_removes_only_its_own_stale_files(tmp_path):
    folder(tmp_path).write(dict.fromkeys(["same", "stale", "edited"], "1"))
    folder(tmp_path, "lists").write({"list": "1"})
    for name in ("edited", "mine"):
        (tmp_path / name).write_text("mine")
    folder(tmp_path).write({"same": "2"})
    assert held(tmp_path) == {"edited": "mine", "mine": "mine", "list": "1", "same": "2"}
    assert [path.name for path in tmp_path.glob(".*")] == [MANIFEST]


@pytest.mark.parametrize(
    ("protect", "reason"),
    [(files.reading, "replace an input"), (lambda path: path.chmod(0o444), "is read-only")],
)
def test_an_old_file_that_must_stay_stops_the_run(tmp_path, protect, reason):
    folder(tmp_path).write({"same": "1", "stale": "1"})
    with files.one_job(), pytest.raises(OrthonetError, match=reason):
        protect(tmp_path / "stale")
        folder(tmp_path).reserve(["same"])
    assert held(tmp_path) == {"same": "1", "stale": "1"}


def test_a_file_that_windows_will_not_rename_leaves_all_old(tmp_path, monkeypatch):
    folder(tmp_path).write({"a": "1", "open": "1", "z": "1"})
    rename = Path.replace

    def as_on_windows(source, target):
        if source.name == "open":
            raise PermissionError(13, "It is being used by another process")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(OrthonetError, match="open: It is being used"):
        folder(tmp_path).write({"a": "2", "z": "2"})
    assert held(tmp_path) == {"a": "1", "open": "1", "z": "1"}


def test_a_users_file_that_appears_during_the_run_is_kept(tmp_path):
    with pytest.raises(OrthonetError, match="would replace b in"), together():
        folder(tmp_path).write({"a": "1", "b": "1"})
        (tmp_path / "b").write_text("mine")
    assert held(tmp_path) == {"b": "mine"}


def test_two_runs_never_write_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "_PATIENCE", 0)
    first_run = files.sole_writer(tmp_path / "orthonet", OrthonetError())
    with first_run, pytest.raises(OrthonetError, match="Another run is writing"):
        folder(tmp_path).write({"a": "1"})


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    folder(tmp_path).write({"a": "1"})
    (tmp_path / "a").chmod(0o600)
    before = (tmp_path / "a").stat().st_mode
    folder(tmp_path).write({"a": "2"})
    assert (tmp_path / "a").stat().st_mode == before


def test_a_manifest_never_leads_outside_its_folder(tmp_path):
    folder(tmp_path).write({"mine": "1"})
    (tmp_path / "in").mkdir()
    listed = (tmp_path / MANIFEST).read_text().replace("mine", "../mine")
    (tmp_path / "in" / MANIFEST).write_text(listed)
    folder(tmp_path / "in").write({})
    assert (tmp_path / "mine").exists()


@pytest.mark.parametrize(
    ("text", "message"), [("[", "damaged"), ('{"format_version": 2}', "newer")]
)
def test_a_manifest_that_cannot_be_read_is_named(tmp_path, text, message):
    (tmp_path / MANIFEST).write_text(text)
    with pytest.raises(OrthonetError, match=message):
        folder(tmp_path).reserve([])


def test_a_manifest_of_version_1(tmp_path):
    of_1 = "6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b"
    stored = {"format_version": 1, "parts": {"report": {"a": [of_1]}}}
    (tmp_path / MANIFEST).write_text(json.dumps(stored))
    (tmp_path / "a").write_text("1")
    folder(tmp_path).write({})
    assert not held(tmp_path)


def test_without_a_manifest_every_file_is_the_users(tmp_path):
    folder(tmp_path).write({"a": "1"})
    (tmp_path / MANIFEST).unlink()
    with pytest.raises(OrthonetError, match="would replace a in"):
        folder(tmp_path).write({"a": "2"})
    assert held(tmp_path) == {"a": "1"}
