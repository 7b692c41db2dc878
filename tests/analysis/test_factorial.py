"""What ``analyse`` makes of its trials once they are read."""

from itertools import product

import numpy as np
import pandas as pd
import pingouin
import pytest
from pytest import approx

from orthonet import analyse
from orthonet.analysis.factorial.document import describe
from orthonet.analysis.factorial.sentences import methods
from orthonet.report.text import to_text

NESTED = "rt ~ b * grp + (1 | grp:participant) + (1 | item)"


@pytest.fixture(scope="module")
def trials():
    """Simulated. Each of two groups numbers its six participants from 1."""
    random = np.random.default_rng(5)
    frame = pd.DataFrame(product("xy", range(1, 7), range(8)), columns=["grp", "participant", "n"])
    person = frame.groupby(["grp", "participant"]).ngroup()
    late = (frame["n"] + person) % 2
    rt = 600 + 30 * late + random.normal(0, 50, 12)[person] + random.normal(0, 30, len(frame))
    rt += random.normal(0, 30, 8)[frame["n"]]
    words = np.array(["cat", "dog", "sun", "pen", "map", "cup", "hat", "box"])
    columns = {"item": words[frame.pop("n")], "b": np.where(late, "late", "early")}
    return frame.assign(**columns, rt=rt.round())


def test_f1_and_cell_means_count_nested_participants_apart(trials):
    found = analyse(trials, formula=NESTED)
    named = trials.assign(person=trials["grp"] + trials["participant"].astype(str))
    means = named.groupby(["person", "grp", "b"], as_index=False)["rt"].mean()
    expected = pingouin.mixed_anova(means, dv="rt", within="b", between="grp", subject="person")
    assert found.anovas["F1"].tolist() == approx(expected["F"].iloc[[1, 0, 2]].tolist())
    assert found.anovas["df_F1"].tolist() == [10] * 3
    assert found.cells["mean"].tolist() == approx(means.groupby(["b", "grp"])["rt"].mean().tolist())


def test_a_rule_that_cuts_nothing_is_reported_and_every_row_is_logged(trials, tmp_path):
    rules = {"where": "correct=1", "min_participant_accuracy": 0.5, "trim": "100-,9sd"}
    found = analyse(trials.assign(correct=1), formula=NESTED, out=tmp_path, **rules)
    assert found.exclusions["excluded"].tolist() == [0, 0, 0, 0, 0]
    assert "with a response time below 100 ms" in found.exclusions["step"].tolist()
    for rule in found.exclusions["step"][1:]:
        assert rule in to_text(describe(found))
        assert f"none {rule}" in " ".join(methods(found))
    assert len(pd.read_csv(tmp_path / "drop_log.csv")) == len(found.drop_log) == len(trials)
