"""Files from outside the project, against the figures that come with them."""

import csv
import io
import json
import shlex

import pandas as pd
import pytest

from orthonet.exclusions.ratings import read_ratings


@pytest.mark.parametrize(
    "name",
    ["clean.csv", "rater_per_row.csv", "item_per_row.csv", "european_excel.csv", "psychopy",
     "excel_unicode.txt", "workbook.xlsx", "qualtrics.csv", "jspsych.csv", "gorilla.csv",
     "markup_in_names.csv"],
)  # fmt: skip
def test_one_study_in_every_shape(shared_data, name):
    trials = read_ratings(shared_data / "inputs" / name).trials
    trials["item"] = trials["item"].str.lower()
    wide = trials.pivot(index="item", columns="participant", values="rating")
    assert wide.shape == (12, 6)
    assert 6 / 5 * (1 - wide.var().sum() / wide.sum(axis=1).var()) == pytest.approx(
        0.9311, abs=5e-5
    )
    assert wide.loc["true"].mean() == 4.5 - (name == "jspsych.csv")


@pytest.mark.parametrize(
    ("name", "item", "rating", "raters"),
    [
        ("hayes_white_2013.csv", "Nonword", "LogResponse", 29),
        ("pizzo_2015.csv", "Item", "Response", 94),
        ("elp_nonwords.csv", "Word", "NWI_Mean_Accuracy", 1),
        ("elp_words.csv", "Word", "I_Mean_RT", 1),
    ],
)
def test_published_studies_equal_a_direct_reading(shared_data, name, item, rating, raters):
    path = shared_data / "human-data" / name
    missing = {rating: ["NA", "#", ""]}
    direct = pd.read_csv(path, thousands=",", keep_default_na=False, na_values=missing)
    direct = direct.dropna(subset=rating)
    ratings = read_ratings(path, rating=rating)
    assert ratings.trials["item"].tolist() == direct[item].tolist()
    assert ratings.trials["rating"].to_numpy() == pytest.approx(direct[rating].to_numpy())
    assert ratings.trials["participant"].nunique() == raters
    assert ratings.item_means == (raters == 1)


RESAVED = {
    "as it is": lambda text: text.encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "capitals": lambda text: text.upper().encode(),
    "semicolons": lambda text: separated(text, ";").encode(),
    "tabs": lambda text: separated(text, "\t").encode(),
}


def separated(text, separator):
    first = text.partition("\n")[0]
    if "," not in first and "\t" not in first:
        return text
    out = io.StringIO()
    rows = csv.reader(io.StringIO(text), delimiter="\t" if "\t" in first else ",")
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("how", RESAVED)
def test_every_known_fault_gives_the_right_trials_or_a_refusal(shared_data, run, save, how):
    folder = shared_data / "faults"
    for case in csv.DictReader(io.StringIO((folder / "cases.csv").read_text())):
        source = folder / case["file"]
        for path in source.iterdir() if source.is_dir() else [source]:
            data = path.read_bytes()
            text = data.decode("utf-16" if data[:2] == b"\xff\xfe" else "utf-8-sig")
            save(RESAVED[how](text.replace("\r\n", "\n")), str(path.relative_to(folder)))
        options = shlex.split(case["options"])
        result = run("rate-compare", case["file"], *options, "--dry-run", "--json")
        if result.exit_code:
            assert case["refusal_names"], (case, result.stderr)
            assert case["refusal_names"].lower() in result.stderr.lower(), (case, result.stderr)
            continue
        found = json.loads(result.stdout)
        sizes = ("participants", "items", "ratings")
        assert [str(found[it]) for it in sizes] == [case[it] for it in sizes], (case, result.stderr)
        total = sum(it["mean"] * it["ratings"] for it in found["raters"])
        assert total / found["ratings"] == pytest.approx(float(case["mean"]), abs=5e-4), case
