"""Values that read as numbers, and would give a wrong result."""

from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

from orthonet.core.errors import OrthonetError
from orthonet.exclusions.ratings import read_ratings

ITEMS = [a + b for a in ("bl", "str", "zg", "fr") for b in ("ick", "ame", "elp", "ont", "ush")]
DRAWS = {
    "five": lambda random, n: random.integers(1, 6, n),
    "seven": lambda random, n: random.integers(1, 8, n),
    "yes/no": lambda random, n: random.integers(0, 2, n),
    "around 0": lambda random, n: random.integers(-3, 4, n),
    "slider": lambda random, n: random.integers(0, 101, n),
    "z": lambda random, n: random.normal(size=n).round(3),
    "ms": lambda random, n: (300 + random.lognormal(5.8, 0.6, n)).round(),
    "seconds": lambda random, n: (0.3 + random.lognormal(-1, 0.6, n)).round(3),
}


def table(kind, name="rating", seed=0):
    rows = pd.MultiIndex.from_product([[f"p{n}" for n in range(1, 7)], ITEMS])
    frame = rows.to_frame(index=False, name=["participant", "item"])
    return frame.assign(**{name: DRAWS[kind](np.random.default_rng(seed), len(frame))})


@pytest.mark.parametrize("kind", DRAWS)
def test_ordinary_data_raise_no_doubt(kind):
    for seed in range(15):
        frame = table(kind, name := "rt" if kind in ("ms", "seconds") else "rating", seed)
        assert read_ratings(frame).trials["rating"].tolist() == frame[name].tolist()


@pytest.mark.parametrize(
    ("kind", "name", "odd"),
    [
        *(("five", "rating", it) for it in (-9, 9, -1, 99, 44, 8, 46115)),
        *(("seven", "response", it) for it in (9, -1, 77, 11)),
        *(("yes/no", "rating", it) for it in (9, 99, -9)),
        *(("around 0", "rating", it) for it in (-9, 9, -99)),
        *(("slider", "rating", it) for it in (-99, -1, 999, 150)),
        *(("z", "rating", it) for it in (-9, 99, -999)),
        *(("ms", "rt", it) for it in (-999, -1, 0, 9999, -512, 5000)),
        ("ms", "rating", -999),
        ("seconds", "key_resp.rt", 0),
    ],
)
def test_an_odd_value_is_a_question_with_two_answers(offered, kind, name, odd):
    frame = table(kind, name)
    frame.loc[[3, 40, 77], name] = odd
    without, as_is = offered(frame)
    right = frame[name].drop([3, 40, 77]).tolist()
    assert read_ratings(frame, **without).trials["rating"].tolist() == right
    kept = read_ratings(frame, **as_is)
    assert len(kept.trials) == 120
    assert any(note.startswith("Warning") and str(odd) in note for note in kept.notes)


def test_two_codes_in_a_wide_table_go_together(offered):
    frame = table("five")
    frame.loc[[3, 40], "rating"] = [-9, 99]
    wide = frame.pivot(index="participant", columns="item", values="rating")
    assert len(read_ratings(wide, **offered(wide)[0]).trials) == 118


def test_errors_written_as_negative_times_can_be_trimmed_away(offered):
    frame = table("ms", "rt")
    frame.loc[::7, "rt"] *= -1
    rule = offered(frame, trim="9sd")[0]["trim"]
    for trim in (rule, ["9sd", rule]):
        assert read_ratings(frame, trim=trim).trials["rating"].tolist() == [
            it for it in frame.rt if it > 0
        ]


def test_trimmed_ratings_are_not_called_times():
    reasons = read_ratings(table("slider"), trim="5-,2sd").log.exclusions()
    assert list(reasons) == [
        "with a response below 5",
        "with a response over 2 SD from the participant's mean",
    ]


def test_bounds_answer_a_code_and_deviations_do_not():
    frame = table("ms", "rt")
    frame.loc[5, "rt"] = -999
    assert len(read_ratings(frame, trim="100-").trials) == 119
    with pytest.raises(OrthonetError, match="-999"):
        read_ratings(frame, trim="2.5sd")


@pytest.mark.parametrize(
    ("first", "second", "name", "options"),
    [
        ("ms", "seconds", "rt", {}),
        ("ms", "seconds", "rt", {"trim": "200-3000"}),
        ("ms", "seconds", "rating", {}),
        ("slider", "seven", "rating", {}),
    ],
)
def test_raters_in_another_unit_are_named(save, offered, first, second, name, options):
    frame = pd.concat([table(first, name)[:80], table(second, name)[80:]])
    for rater, rows in frame.groupby("participant"):
        save(rows.drop(columns="participant").to_csv(index=False), f"data/{rater}.csv")
    for source in (frame, "data"):
        answer = offered(source, **options)[0]
        assert answer == {"where": ["participant!=p5", "participant!=p6"]}
        assert read_ratings(source, **answer).trials["rating"].tolist() == frame[name][:80].tolist()


def test_files_on_different_scales_are_not_pooled(save):
    five, seven = table("five"), table("seven").replace(r"^p(\d)", r"q\1", regex=True)
    paths = [save(it.to_csv(index=False), f"{n}.csv") for n, it in enumerate([five, seven])]
    with pytest.raises(OrthonetError, match=r"1 to 5 in 0\.csv, and from 1 to 7 in 1\.csv"):
        read_ratings(paths)


@pytest.mark.parametrize(
    "date", ["03. Apr", "3-Apr", "Apr-03", "2. Mai", "4 Mrz", "2026-04-03", "03.04.2026", "3/4/26"]
)
def test_a_date_is_no_rating(offered, date):
    frame = table("five").astype(str)
    frame.loc[7, "rating"] = date
    with pytest.raises(OrthonetError, match="row 8, column rating.*looks like a date"):  # noqa: RUF043
        read_ratings(frame)
    assert len(read_ratings(frame, **offered(frame)[0]).trials) == 119


@pytest.mark.parametrize("written", ["{}", "{}.0", "{},00", "{} - label", "['{}']"])
def test_a_scale_knows_a_number_however_it_is_written(written):
    frame = table("five")
    found = read_ratings(frame.assign(rating=frame.rating.map(written.format)), scale="5,4,3,2,1")
    assert found.trials["rating"].tolist() == (6 - frame.rating).tolist()


def test_a_scale_covers_every_value_or_stops(offered):
    frame = table("five")
    whole, fewer = offered(frame, scale="1=5,2=4")
    expected = frame.rating.replace({1: 5, 2: 4}).tolist()
    for scale in (whole["scale"], ["1=5,2=4", whole["scale"]]):
        assert read_ratings(frame, scale=scale).trials["rating"].tolist() == expected
    assert len(read_ratings(frame, scale="1=5,2=4", **fewer).trials) == (frame.rating < 3).sum()
    for scale, message in (("bad,good", "matches none"), ("1,2,1", "both 1 and 3")):
        with pytest.raises(OrthonetError, match=message):
            read_ratings(frame, scale=scale)


def test_a_scale_with_words_at_its_ends_only(offered):
    frame = table("five")
    worded = frame.replace({"rating": {1: "No way", 5: "Sure, yes"}})
    found = [read_ratings(worded, **it).trials["rating"].tolist() for it in offered(worded)[:2]]
    assert frame.rating.tolist() in found
    with pytest.raises(OrthonetError, match="but not 2, 3, 4"):
        read_ratings(worded, scale="No way;Sure, yes")


def test_labels_that_skip_the_middle_may_be_four_points(offered):
    frame = table("five").query("rating < 5")
    labels = ["", "Strongly disagree", "Disagree", "Agree", "Strongly agree"]
    worded = frame.assign(rating=[labels[it] for it in frame.rating])
    four, five = (read_ratings(worded, **it).trials["rating"] for it in offered(worded))
    assert four.tolist() == frame.rating.tolist()
    assert five.tolist() == frame.rating.replace({3: 4, 4: 5}).tolist()


def test_a_scale_for_some_labels_does_not_hide_a_code(offered):
    frame = table("five").replace({"rating": {1: "bad", 5: "good"}})
    frame.loc[[3, 40], "rating"] = 99
    assert not any("scale" in it for it in offered(frame))
    assert offered(frame, scale="bad=1,good=5")[0] == {"where": "rating!=99"}


@pytest.mark.parametrize(
    ("name", "measured"),
    [
        ("phonological_rt", True),
        ("Ziel.RT", True),
        ("logRT", False),
        ("zRT", False),
        ("rt_z", False),
    ],
)
def test_only_times_as_measured_must_be_positive(name, measured):
    frame = table("z", name)
    with pytest.raises(OrthonetError) if measured else nullcontext():
        read_ratings(frame, rating=name)


def test_items_that_look_alike_are_named(study):
    frame = pd.DataFrame(study.rows, columns=["participant", "item", "rating"])
    frame.loc[0, "item"] = "blick."
    assert "look alike: blick, blick." in "".join(read_ratings(frame).notes)
