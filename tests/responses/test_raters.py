"""One name for several people, and one person twice."""

import numpy as np
import pandas as pd
import pytest

from orthonet.core.errors import OrthonetError
from orthonet.exclusions.ratings import read_ratings

ITEMS = [a + b for a in ("bl", "str", "zg", "fr") for b in ("ick", "ame", "elp", "ont", "ush")]


@pytest.fixture
def labs():
    rows = pd.MultiIndex.from_product([["York", "Ghent"], [1, 2, 3], ITEMS])
    frame = rows.to_frame(index=False, name=["lab", "subject", "item"])
    return frame.assign(
        rating=np.random.default_rng(0).permuted(np.tile([1, 2, 3, 4, 5], (6, 4)), axis=1).ravel()
    )


def count(source, **options):
    trials = read_ratings(source, **options).trials
    return trials["participant"].nunique(), len(trials)


@pytest.mark.parametrize("column", ["lab", "list", "file", "folder"])
def test_each_lab_has_its_own_subject_1(labs, save, offered, column):
    source = labs.replace({"York": 1, "Ghent": 2}).rename(columns={"lab": column})
    if column in ("file", "folder"):
        for names, rows in labs.groupby(["lab", "subject"][: 1 + (column == "folder")]):
            save(rows.drop(columns="lab").to_csv(index=False), f"d/{'/'.join(map(str, names))}.csv")
        source = "d"
    assert [count(source, **it) for it in offered(source)] == [(6, 120), (3, 120)]


def test_a_person_who_does_two_lists_in_turn_is_one(labs):
    frame = labs.sort_values("subject", kind="stable").replace({"York": 1, "Ghent": 2})
    assert count(frame.rename(columns={"lab": "list"})) == (3, 120)


def test_two_columns_of_ids_are_a_question_unless_they_correspond(labs, offered):
    york = labs[:60].drop(columns="lab")
    assert count(york.assign(prolific_pid="x" + york.subject.astype(str))) == (3, 60)
    other = york.assign(rater=["Ann"] * 20 + ["Ben"] * 40)
    assert offered(other) == [{"participant": "subject"}, {"participant": "rater"}]


def test_copies_count_once(labs, save, offered):
    york = labs[:60].drop(columns="lab")
    for subject, rows in york.groupby("subject"):
        save(rows.to_csv(index=False), f"a/{subject}.csv")
        save(rows.drop(columns="subject").to_csv(index=False), f"b/{subject}.csv")
    save(york.to_csv(index=False), "a/merged.csv")
    save(rows.drop(columns="subject").to_csv(index=False), "b/3 (1).csv")
    assert count("a") == count("b", **offered("b")[0]) == (3, 60)


def test_a_report_among_the_data_is_not_read(labs, save, run, tiny_model):
    save(labs[:60].drop(columns="lab").to_csv(index=False), "d/york/a.csv")
    assert run("rate-compare", "d", "--out", "d", "--model", tiny_model).exit_code == 0
    save(
        labs[60:].drop(columns="lab").eval("subject = subject + 3").to_csv(index=False),
        "d/ghent/a.csv",
    )
    assert count("d") == (6, 120)


def test_raters_whom_a_condition_removes_are_named(labs):
    frame = labs.assign(
        subject=labs.lab + labs.subject.astype(str), correct=[1] * 60 + ["yes"] * 60
    )
    assert "no trial of Ghent1, Ghent2, Ghent3" in "".join(
        read_ratings(frame, where="correct=1").notes
    )


@pytest.mark.parametrize("points", [2, 5])
def test_labs_that_count_from_0_and_from_1_are_not_pooled(labs, points):
    frame = labs.assign(rating=labs.rating % points + (labs.lab == "York"))
    with pytest.raises(OrthonetError, match=f"0 to {points - 1} for Ghent 1"):
        read_ratings(frame, participant="lab,subject")


def test_a_running_score_is_no_rating(labs, offered):
    frame = labs.assign(score=(labs.rating > 2).groupby([labs.lab, labs.subject]).cumsum())
    frame, ids = frame.rename(columns={"rating": "likert"}), {"participant": "lab,subject"}
    found = read_ratings(frame, **ids, **offered(frame, **ids)[0])
    assert found.trials["rating"].tolist() == labs.rating.tolist()


def test_accuracy_is_0_or_1(labs, offered):
    frame = labs[:60].assign(acc=[1, 1, 0, 1, -1, 1] * 10)
    assert offered(frame, rating="acc")[0] == {"where": "acc!=-1"}


def test_each_block_is_trimmed_by_its_own_times(labs):
    first, frame = labs.index % 2 == 0, labs.drop(columns="rating").assign(expName="x")
    for name, rows in (("slider", first), ("slider_2", ~first)):
        frame[f"{name}.response"] = labs.rating.where(rows)
        frame[f"{name}.rt"] = pd.Series(labs.index / 100 + 0.005).where(rows)
    options = {"rating": "slider.response,slider_2.response", "participant": "lab,subject"}
    assert (
        read_ratings(frame, trim="0.2-3", **options).trials["rating"].tolist()
        == labs.rating[20:].tolist()
    )


def test_a_heading_between_the_items_is_no_item():
    shown = [f"<p>{item}</p>" for item in ITEMS] + ["<h1>Break</h1>"]
    frame = pd.DataFrame({"stimulus": shown, "response": [1, 2, 3] * 7, "trial_type": "key"})
    assert read_ratings(frame.assign(trial_index=range(21))).trials["item"].tolist() == ITEMS
