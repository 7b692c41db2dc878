import json
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

EXAMPLE = Path(__file__).parents[2] / "stimuli" / "example_ratings_simulated.csv"
SAME_STUDY = (
    "clean.csv", "rater_per_row.csv", "item_per_row.csv", "european_excel.csv",
    "excel_unicode.txt", "workbook.xlsx", "qualtrics.csv", "psychopy", "jspsych.csv",
    "gorilla.csv", "foreign_letter.csv", "markup_in_names.csv",
)  # fmt: skip


@pytest.fixture
def results(run, tiny_model):
    def invoke(*args):
        result = run("rate-compare", "--model", tiny_model, "--json", *args)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return invoke


def test_the_example_has_the_papers_design(run):
    result = run("rate-compare", EXAMPLE)
    assert "9 raters, 600 items and 5,400 simulated ratings" in result.stdout
    assert "F(4, 32)" in result.stdout
    assert "the reference model" in result.stderr
    design = pd.read_csv(EXAMPLE.with_name("paper_design.csv"), keep_default_na=False)
    assert set(pd.read_csv(EXAMPLE, keep_default_na=False).item) == set(design.nonword)


def test_exclude_takes_names_or_none(results):
    rows = [f"{r},{item},{(n + ord(r)) // 2 % 5}" for r in "abc" for n, item in enumerate("xyzuvw")]
    lazy = [f"lazy,{item},1" for item in "xyzuvw"]
    Path("r.csv").write_text("\n".join(["participant,item,rating", *rows, *lazy]))
    assert results("r.csv")["excluded_raters"] == []
    assert results("r.csv", "--exclude")["excluded_raters"] == ["lazy"]
    assert results("r.csv", "--exclude", "a", "--exclude", "b")["excluded_raters"] == ["a", "b"]


def test_every_shape_of_one_study_gives_the_same_results(results, shared_data):
    found = [results(shared_data / "inputs" / name) for name in SAME_STUDY]
    figures = [
        [it["participants"], it["items"], it["alpha"], it["anova"]["F"], it["regression"]["slope"]]
        for it in found
    ]
    assert figures[0][:3] == approx([6, 12, 0.9311], abs=5e-5)
    assert figures == [approx(figures[0])] * len(SAME_STUDY)


def test_incomplete_files(results, shared_data):
    names = ("one_blank", "one_deleted", "level_unused", "item_means")
    blank, deleted, unused, means = (results(shared_data / f"inputs/{name}.csv") for name in names)
    assert [rule["excluded"] for rule in blank.pop("exclusions")] == [0, 1]
    assert [rule["excluded"] for rule in deleted.pop("exclusions")] == [0]
    assert (blank, blank["missing"]) == (deleted, 1)
    assert (unused["participants"], unused["anova"]["left_out"]) == (6, {"p03": [5]})
    assert (means["alpha"], means["anova"], means["regression"]["df"]) == (None, None, 10)


def test_an_unreadable_rating_is_one_message(run, tiny_model):
    Path("r.csv").write_text("participant,item,rating\na,blork,4\na,snarp,4x\nb,blork,2\n")
    result = run("rate-compare", "r.csv", "--model", tiny_model)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "r.csv, line 3, column rating: cannot read '4x'" in result.stderr


@pytest.mark.parametrize(
    ("name", "columns", "expected"),
    [
        ("hayes_white_2013", ("Nonword", "LogResponse"), (29, 80, "continuous")),
        ("pizzo_2015", ("Item", "Response"), (94, 108, "yes/no")),
    ],
)
def test_published_studies(name, columns, expected, results, shared_data):
    options = ("--participant", "Subject", "--item", columns[0], "--rating", columns[1])
    found = results(shared_data / f"human-data/{name}.csv", *options, "--predictor", "ngram")
    assert (found["participants"], found["items"], found["responses"]) == expected
    assert found["split_half"]["reliability"] > 0.9
    assert found["mixed"]["terms"][1]["estimate"] > 0


def test_a_dry_run_shows_what_was_read_and_writes_nothing(run, save, tmp_path):
    rows = [("007", "blick", 4), ("007", "null", 2), ("p2", "blick", 5)]
    dry_run = ("rate-compare", save([("who", "word", "resp"), *rows]), "--dry-run")
    result = run(*dry_run, "--participant", "who")
    lines = {" ".join(line.split()) for line in result.stdout.splitlines()}
    assert {"Items: column word.", "Raters: column who.", "007 2 2 3 2 4", "007 null 2"} <= lines
    refused = run(*dry_run, "--participant", "who", "--out", "here")
    assert refused.exit_code == 1 and "--out has no effect in a dry run" in refused.stderr
    assert not (tmp_path / "here").exists()


@pytest.mark.slow
def test_a_report_leaves_another_commands_files(run, save, tiny_model):
    save("garden\nriver\ntable\n", "words.txt")
    ratings = save("item,rating\nblick,4\nzgrelp,1\nstame,5\nvunxit,2\n")
    match = ("match", "words.txt", "--report", "st", "--out", "st/pseudowords.csv")
    for command in (match, *[("rate-compare", ratings, "--model", tiny_model, "--out", "st")] * 2):
        assert run(*command).exit_code == 0
        assert Path("st/pseudowords.csv").exists() and Path("st/balance.csv").exists()
    assert run(*match).exit_code == 0
    assert Path("st/trials.csv").exists()
