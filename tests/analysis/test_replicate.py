import shutil
import signal
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from orthonet import train
from orthonet.analysis.replicate import model
from orthonet.analysis.replicate.settings import ReplicateSettings
from orthonet.core.document import Document
from orthonet.models import storage


@pytest.mark.slow
def test_the_report_sets_our_figures_beside_the_papers(run):
    result = run("replicate", "--model", "reference", "--out", "report")
    figures = pd.read_csv("report/figures.csv", index_col="figure")
    assert figures.loc["Exact: words", "paper"] == "89%"
    assert 89 <= float(figures.loc["Exact: words", "ours"].rstrip("%")) < 92
    assert float(figures.loc["P against Table 1, Spearman", "ours"]) >= 0.65
    assert figures.loc["Simulated ratings: ANOVA", "ours"].startswith("F(4, 32) = ")
    design = pd.read_csv("report/nonwords.csv")
    variance = design["P"].corr(design["length"]) ** 2
    assert figures.loc["Variance of their P that length explains", "ours"] == f"{variance:.1%}"
    page = Path("report/report.html").read_text("utf-8")
    assert "simulated" in result.stderr and "The ratings were simulated" in page
    assert page.count("The design had 600 nonwords") == page.count("Sibley, D. E.") == 1


@pytest.fixture
def notes(tmp_path, monkeypatch):
    """The notes of getting a tiny model for the folder, with or without writing its report."""
    monkeypatch.setattr(model, "Plan", partial(model.Plan, hidden=8, bridge=8, steps=6))

    def run(report=True, **given):
        trained, is_new = model.trained_model(ReplicateSettings(out=tmp_path, **given), found := [])
        assert trained.name == str(tmp_path / "model.safetensors")
        if is_new and report:
            model.write_with_model(Document("Report", []), tmp_path)
        return " ".join(found)

    return run


def stop_at_step_4(stage, done, total):
    if done == 4:
        signal.raise_signal(signal.SIGINT)


def never(*_):
    pytest.fail("It trained again.")


def test_the_same_call_takes_up_its_training(notes, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        notes(progress=stop_at_step_4)
    assert "at step 4" in notes()
    assert "has these settings" in notes(progress=never)
    path = tmp_path / "model.safetensors"
    notes(seed=2, report=False)
    assert storage.peek(path)["seed"] == 1  # It is still that of the report beside it.
    assert "Replaced the model" in notes(seed=2, progress=never)
    assert storage.peek(path)["seed"] == 2 and not list(tmp_path.glob(".unfinished*"))


def test_a_checkpoint_under_the_models_own_name_is_taken_up(notes, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(hidden=8, bridge=8, steps=6, out=tmp_path / model.MODEL, progress=stop_at_step_4)
    assert "at step 4" in notes()
    assert not list(tmp_path.glob("*.checkpoint"))


def test_a_finished_model_of_the_former_recipe_is_kept(notes, monkeypatch):
    notes()
    peek = storage.peek

    def as_stored_then(path):
        if header := peek(path):
            del header["random_embeddings"]
            header["recipe"] = "fast"
        return header

    monkeypatch.setattr(storage, "peek", as_stored_then)
    assert "the former recipe fast" in notes(progress=never)
    assert "Replaced the model" in notes(recipe="standard")


def test_a_users_model_in_the_folder_is_not_replaced(run, tiny_model):
    shutil.copy(tiny_model, "model.safetensors")
    assert "would replace model.safetensors" in run("replicate", "--out", ".").stderr
