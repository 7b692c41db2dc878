import csv
import io
import shutil
import subprocess

import pandas as pd
import pytest

from orthonet.lexicon.word_lists import read_strings
from orthonet.responses.ratings import read_ratings
from orthonet.tables.writing import to_csv, write_table

FORMULAS = ["=1+1", "+cmd", "-ing", "@SUM(A1)", "-1+1"]


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_formulas_stay_text_and_numbers_stay_numbers(dtype):
    frame = pd.DataFrame({"=item": pd.Series(FORMULAS, dtype=dtype), "id": "-7", "z": -0.5})
    rows = list(csv.reader(io.StringIO(to_csv(frame))))
    assert rows == [["'=item", "id", "z"], *([f"'{it}", "-7", "-0.5"] for it in FORMULAS)]
    assert list(frame["=item"]) == FORMULAS


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_what_is_written_reads_back(tmp_path, name):
    items = ["null", "a,b", 'say "ah"', "été", "-ing"]
    frame = pd.DataFrame(
        {"participant": FORMULAS, "item": items, "rating": [0.1 + 0.2, 1, 2, 3, 4]}
    )
    write_table(frame, tmp_path / name)
    assert ("\t" in (tmp_path / name).read_text("utf-8")) == name.endswith(".tsv")
    assert read_strings(tmp_path / name).items == items
    assert read_ratings(tmp_path / name).trials.to_dict("list") == frame.to_dict("list")


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_reads_a_table_as_it_is(tmp_path):
    write_table(pd.DataFrame({"item": ["a,b", "o'c"], "P": [-1.5, None]}), tmp_path / "out.csv")
    script = "d <- read.csv('out.csv'); cat(names(d), d$item, d$P * 2)"
    printed = subprocess.check_output(["Rscript", "-e", script], cwd=tmp_path, text=True)
    assert printed == "item P a,b o'c -3 NA"
