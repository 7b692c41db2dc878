"""Files from outside the project, against the figures that come with them."""

import pandas as pd
import pytest

from orthonet.responses.ratings import read_ratings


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
