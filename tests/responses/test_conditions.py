from statistics import mean, stdev

import pandas as pd
import pytest

from orthonet.core.errors import OrthonetError
from orthonet.exclusions.ratings import read_ratings

TIMES = {
    "7": [150, 500, 510, 520, 530, 540, 900, 9000],
    "007": [800, 850, 900, 950, 1000, 1050, 1100, 1150],
    "steady": [600.1] * 8,
}
TRIALS = pd.DataFrame(
    [
        (
            rater,
            "abcdefgh"[n] * 3,
            (n + len(rater)) % 2,
            time,
            ("first", "main", "catch")[min(n, 1) + n // 7],
            n > 3,
        )
        for rater, times in TIMES.items()
        for n, time in enumerate(times)
    ],
    columns=["subject", "item", "response", "rt", "block", "correct"],
)


@pytest.mark.parametrize(
    ("where", "left"),
    [
        (["block=main"], 18),
        (["Block = MAIN"], 18),
        (["block!=first", "block!=catch"], 18),
        (["block=main", "block=catch"], 21),
        (["block=main", "correct=1"], 9),
        (["correct==TRUE"], 12),
        (["rt=500.0"], 1),
        (["subject!=007"], 16),
        (["participant=7"], 8),
    ],
)
def test_where(where, left):
    ratings = read_ratings(TRIALS, where=where)
    assert len(ratings.trials) == left
    reported = [int(note.split()[2]) for note in ratings.notes if note.startswith("Left out")]
    assert sum(reported) == len(TRIALS) - left


def test_where_in_a_wide_table(study, save):
    rows = [(rater, *row, 3) for rater, row in study.by_rater.items()]
    path = save([("subject", *study.items, "filler"), *rows, ("pilot", *[1] * 7)])
    study.check(read_ratings(path, where=["subject!=pilot", "item!=filler"]))


def test_a_value_that_never_occurs_is_pointed_out():
    notes = read_ratings(TRIALS, where=["block!=frist"]).notes
    assert any("never frist. Its values are first, main, catch" in note for note in notes)


@pytest.mark.parametrize("rating", ["rt", "response"])
@pytest.mark.parametrize(
    ("trim", "low", "high", "deviations"),
    [
        ("500-1100", 500, 1100, 99),
        ("200:", 200, 1e9, 99),
        ("2sd", 0, 1e9, 2),
        ("rt=200-3000, 1.9 SD", 200, 3000, 1.9),
    ],
)
def test_trim_cuts_on_the_response_times(rating, trim, low, high, deviations):
    expected = []
    for rater, times in TIMES.items():
        inside = [time for time in times if low <= time <= high]
        expected += [
            (rater, "abcdefgh"[n] * 3)
            for n, time in enumerate(times)
            if time in inside and abs(time - mean(inside)) <= deviations * stdev(inside)
        ]
    trials = read_ratings(TRIALS, rating=rating, trim=trim, keep_errors=rating == "rt").trials
    assert list(zip(trials["participant"], trials["item"], strict=True)) == expected
    assert len(expected) < len(TRIALS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": ["block"]}, "COLUMN=VALUE"),
        ({"where": ["rt>=200"]}, "use `trim`"),
        ({"where": ["phase=main"]}, "no column 'phase'"),
        ({"where": ["block=test"]}, "never test.*first, main, catch"),
        ({"trim": "3000-200"}, "Cannot read `trim`"),
        ({"trim": "2,5sd"}, "Cannot read `trim`"),
        ({"trim": "2.5"}, "Cannot read `trim`"),
        ({"trim": "0.2-3"}, "run from 150 to 9000"),
        ({"keep": ["block"]}, "row 1, column block: cannot read 'first'"),
        ({"rating": "rt", "participant": "rt"}, "different columns"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(OrthonetError, match=message):
        read_ratings(TRIALS, **options)


@pytest.mark.parametrize("column", ["participant", "who"])
@pytest.mark.parametrize(
    ("value", "gone"),
    [("1.10", ["1.10"]), ("1.1", ["1.1"]), ("2.5", []), ("7", []), ("P3", ["p3"]), ("4", ["4.0"])],
)
def test_ids_are_text(column, value, gone):
    ids = ["1.1", "1.10", "2.50", "007", "p3", "4.0"]
    rows = [
        (it, item, (n + m) % 3) for n, it in enumerate(ids) for m, item in enumerate(["ab", "cd"])
    ]
    frame = pd.DataFrame(rows, columns=[column, "item", "rating"])
    found = read_ratings(frame, participant=column, where=f"{column}!={value}")
    assert set(ids) - set(found.trials["participant"]) == set(gone)
    assert any("matches nothing" in note for note in found.notes) == (not gone)


def test_conditions_that_leave_nothing_together_say_so():
    with pytest.raises(OrthonetError, match="the earlier ones keep, correct is"):
        read_ratings(TRIALS, where=["block=first", "correct=true"])


def test_trim_says_what_it_could_not_cut():
    frame = TRIALS.assign(rt=TRIALS.rt.where(TRIALS.index != 2))
    notes = "".join(read_ratings(frame, trim="1-99999").notes)
    assert "kept 1 trial with no time" in notes
    assert "no trials with a response time above 99999 ms" in notes


def test_a_thousand_is_not_one():
    frame = TRIALS.assign(soa=["1", "1,000", "1.0"] * 8)
    assert [len(read_ratings(frame, where=f"soa={it}").trials) for it in (1, 1000)] == [16, 8]
