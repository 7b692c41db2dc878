import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

from orthonet.bee.probe.method import Probe
from orthonet.bee.probe.results import Probing
from orthonet.bee.probe.run import probe_embeddings, probe_split
from orthonet.core.errors import OrthonetError
from orthonet.models.speller import Speller

QUICK = {"steps": 2, "test_size": 10, "train_size": 60}


@pytest.mark.slow
def test_spelling_is_spelled_and_random_vectors_are_not(run, vector_file):
    command = ("bee", "probe", "--embeddings", vector_file, "--splits", 1, "--steps", 120, "--json")
    result = run(*command)
    real, control = json.loads(result.stdout), json.loads(run(*command, "--control").stdout)
    assert real["em"] > 80 and real["chrf"] > 80 and real["levenshtein"] > 90
    assert control["em"] <= 1 and control["chrf"] < 25
    assert "Testing on 200 tokens" in result.stderr and "remain: 400" in result.stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize("probe", ["lstm", "transformer"])
def test_no_test_token_or_neighbour_is_trained_on(spelling, monkeypatch, probe):
    taught, loss = set(), Speller.loss

    def watched(self, vectors, strings):
        taught.update(strings)
        return loss(self, vectors, strings)

    monkeypatch.setattr(Speller, "loss", watched)
    before = spelling.vectors.copy()
    settings = {"steps": 1, "test_size": 20, "train_size": 100}
    probing = probe_embeddings(spelling, filter="lemma", splits=1, probe=probe, **settings)
    tested = [spelling.tokens.index(token) for token in probing.spellings["token"]]
    near = cdist(before[tested], before, "cosine").argsort(1)[:, :21]
    assert len(taught) == 100 and not taught & {spelling.tokens[row] for row in near.flat}
    np.testing.assert_array_equal(spelling.vectors, before)


def test_an_interrupted_study_goes_on_to_the_same_result(spelling, tmp_path):
    stages = []

    def interrupt(stage, done, total):
        if stage.startswith("split 2"):
            raise KeyboardInterrupt

    settings = {"splits": 2, "checkpoint": tmp_path / "kept", **QUICK}
    with pytest.raises(KeyboardInterrupt):
        probe_embeddings(spelling, progress=interrupt, **settings)
    other = probe_embeddings(spelling, **settings | {"steps": 1})
    assert not any("Took" in note for note in other.notes)
    resumed = probe_embeddings(spelling, progress=lambda s, *_: stages.append(s[:7]), **settings)
    assert set(stages) == {"split 2"} and not (tmp_path / "kept").exists()
    whole = probe_embeddings(spelling, splits=2, **QUICK)
    pd.testing.assert_frame_equal(resumed.spellings, whole.spellings)
    alone = pickle.loads(pickle.dumps(probe_split))(spelling, split=2, **QUICK)
    assert alone == pytest.approx(whole.runs.iloc[1][list(alone)].to_dict())


def test_report_has_every_analysis(run, vector_file):
    options = ("--splits", 2, "--steps", 2, "--test-size", 10, "--train-size", 200)
    result = run("bee", "probe", "--embeddings", vector_file, *options, "--out", "out")
    assert result.exit_code == 0 and "95% intervals" in result.stdout
    for name in ("size", "frequency", "length"):
        assert Path(f"out/{name}_em.png").exists() and Path(f"out/{name}_chrf.pdf").exists()
    assert pd.read_csv("out/spelling_by_size.csv")["train_tokens"].tolist() == [125, 200]
    errors = pd.read_csv("out/spelling_errors.csv", keep_default_na=False)
    assert list(errors) == ["condition", "split", "token", "output", "control"]
    assert (errors["token"] != errors["output"]).all()
    page = Path("out/report.html").read_text("utf-8")
    assert "2 random splits with 10 test tokens each" in page and "trained for 2 updates" in page
    assert "none, 200; control, 200" in page and "Itzhak, I., " in page


def test_analyses_of_known_spellings():
    rows = [
        ("none", 1, 90, True, 10_000, "ab", "ab", 100),
        ("none", 1, 90, True, 10_001, "a" * 15, "x", 0),
        ("none", 2, 80, True, 50_257, "cd", "cd", 100),
        ("none", 2, 80, True, 1, "a" * 11, "y", 0),
        ("none", 3, 70, True, 2, "ef", "ef", 100),
        ("none", 1, 50, False, 10_000, "ab", "z", 0),
        ("control", 1, 90, True, 10_001, "a" * 15, "q", 0),
    ]
    columns = ["condition", "split", "train_tokens", "full", "rank", "token", "output", "em"]
    frame = pd.DataFrame(rows, columns=columns).assign(
        chrf=[50, 50, 51, 51, 55, 0, 0], levenshtein=1
    )
    probing = Probing("known", 50_257, {"filters": ["none"], "control": False}, frame, ())
    first = probing.summary.iloc[0]
    interval = stats.ttest_1samp([50, 51, 55], 0).confidence_interval()
    assert [first["em"], first["chrf_low"], first["chrf_high"]] == pytest.approx(
        [200 / 3, *interval]
    )
    assert probing.curve[["train_tokens", "em"]].to_numpy().tolist() == [[50, 0], [90, 50]]
    frequency = probing.by_frequency.query("condition == 'none'")
    assert frequency["last_rank"].tolist() == [10_000, 20_000, 50_257]
    assert frequency["test_tokens"].tolist() == [3, 1, 1]
    assert probing.by_length[["length", "em"]].to_numpy().tolist() == [[2, 100], [11, 0], [11, 0]]
    assert probing.errors["control"].fillna("").tolist() == ["q", ""]
    assert json.loads(json.dumps(probing.to_dict(), allow_nan=False))["em"] == first["em"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"splits": 0}, "`splits` must be"),
        ({"train_size": 10}, "`train_size` must be a whole number, 50 or more"),
        ({"steps": 0}, "`steps` must be"),
        ({"language": "de"}, "`language` has no effect"),
        ({"report_splits": 2}, "`report_splits` has no effect"),
        ({"filter": "stem"}, "`filter` cannot be 'stem'"),
        ({"schedule": "authors"}, 'no effect without probe="transformer"'),
        ({"filter": "lemma", "script": "arabic"}, "Add `language`"),
        ({"filter": ["none", "lemma"], "control": True}, "at most one `filter`"),
    ],
)
def test_bad_settings(spelling, settings, message):
    with pytest.raises(OrthonetError, match=message):
        probe_embeddings(spelling, **settings)


def test_splits_that_the_first_release_kept_are_taken_up(tmp_path, monkeypatch):
    # Written by commit 59c4945, with the settings below.
    kept = Path(shutil.copytree(Path(__file__).with_name("version-1"), tmp_path / "kept"))
    monkeypatch.delattr(Probe, "run")
    settings = {"splits": 2, "steps": 30, "test_size": 5, "checkpoint": kept / "splits"}
    stored = [json.loads(path.read_text()) for path in kept.glob("splits/*")]
    probing = probe_embeddings(kept / "vectors.txt", **settings)
    assert "Took 2 of 2 runs" in probing.notes[-1]
    assert sorted(probing.spellings["chrf"]) == sorted(stored[0]["chrf"] + stored[1]["chrf"])
