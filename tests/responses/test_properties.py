"""Row order, rater names and file shape never change what is read."""

import contextlib
import re
import string

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from orthonet.core.errors import OrthonetError
from orthonet.exclusions.ratings import read_ratings
from orthonet.responses import names
from orthonet.tables.item_columns import ITEMS
from orthonet.tables.word_lists import read_pairs, read_strings

seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
# Hypothesis tries the source's own literals, and an item called "rater" rightly raises a question.
HEADING = "|".join(
    [names.PARTICIPANT, names.PERHAPS_PARTICIPANT, names.RATING, names.PERHAPS_RATING, *ITEMS]
)
HEADING += "|".join(["", names.TIME, names.DESIGN, names.MEASURE, names.SUMMARY, "dmdxrun"])
STRINGS = st.sampled_from(["null", "nan", "true", "inf", "na", "none", "no"]) | st.text(
    string.ascii_lowercase + "éж", min_size=4, max_size=8
).filter(lambda item: not re.fullmatch(HEADING, item))
WORDS = ["blick", "stame", "zgrelp", "vunxit", "prane"]
ANY_NAME = st.sampled_from(["007", "7", "NA", "=1+1", "<b>p</b>", "Doe, J", 'a"b', "x;y", "1.0"])
NUMBERED = st.from_regex(r"[A-Za-z_]{0,3}[1-9][0-9]?", fullmatch=True)


@st.composite
def studies(draw, ids):
    raters = draw(st.lists(ids, min_size=3, max_size=5, unique_by=str.lower))
    items = draw(st.lists(STRINGS, min_size=4, max_size=7, unique=True))
    points = st.sampled_from(draw(st.sampled_from([(0, 1), (1, 2, 3, 4, 5), (-1.5, 0.25, 2.125)])))
    ratings = {(rater, item): draw(points) for rater in raters for item in items}
    for absent in draw(st.sets(st.sampled_from(sorted(ratings)), max_size=2)):
        del ratings[absent]
    return raters, items, ratings


def stored(draw, save, rows, name):
    header, *body = rows
    rows = [header, *draw(st.permutations(body))]
    if draw(st.integers(0, 5)) == 0 and not any("=1+1" in row for row in rows):
        return save({"Data": rows}, f"{name}.xlsx")
    separator = draw(st.sampled_from(",;\t"))
    if separator == ";":
        rows = [
            [str(it).replace(".", ",") if isinstance(it, float) else it for it in row]
            for row in rows
        ]
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    return save(rows, f"{name}.csv", encoding, delimiter=separator, quoting=draw(st.integers(0, 1)))


def read(paths, **answers):
    """Random studies rightly raise two questions: about a lone 5 among 1s and 2s, and about the
    first row item,12,4,6. The true answer must give the study.
    """
    try:
        trials = read_ratings(paths, **answers).trials
    except OrthonetError as question:
        if ": 5 lies far off" in question.cause or ": 1 lies far off" in question.cause:
            answer = {"as_is": True}
        elif "could be headings or data" in question.cause:
            answer = {"item": "item"}
        else:
            raise
        assert answer in [choice.settings for choice in question.choices]
        assert not answer.keys() & answers.keys()
        return read(paths, **answers, **answer)
    return sorted(((rater, item), rating) for rater, item, rating in trials.itertuples(index=False))


@settings(seeded, max_examples=80)
@given(st.data(), studies(ANY_NAME | NUMBERED))
def test_long_tables_in_any_order_and_in_pieces(save, data, study):
    order = data.draw(st.permutations(range(3)))
    rows = [("participant", "item", "rating"), *((*pair, it) for pair, it in study[2].items())]
    header, *body = [[row[column] for column in order] for row in rows]
    cut = data.draw(st.integers(4, len(body) - 4))
    whole = stored(data.draw, save, [header, *body], "whole")
    pieces = [
        stored(data.draw, save, [header, *it], str(n))
        for n, it in enumerate([body[:cut], body[cut:]])
    ]
    assert read(whole) == read(pieces) == sorted(study[2].items())


def test_the_questions_that_a_random_study_may_raise(save):
    ratings = {(rater, item): 1 + len(item) % 2 for rater in ("12", "4", "6") for item in WORDS}
    ratings["4", "blick"] = 5
    rows = [[item, *(ratings[rater, item] for rater in ("12", "4", "6"))] for item in WORDS]
    assert read(save([["item", 12, 4, 6], *rows])) == sorted(ratings.items())


@settings(seeded, max_examples=80)
@given(st.data(), studies(NUMBERED))
def test_wide_tables_either_way_round(save, data, study):
    raters, items, ratings = study
    grid = [[rater, *(ratings.get((rater, item), "") for item in items)] for rater in raters]
    by_rater = [["participant", *items], *grid]
    by_item = [list(row) for row in zip(["item", *items], *grid, strict=True)]
    for rows in (by_rater, by_item):
        assert read(stored(data.draw, save, rows, "wide")) == sorted(ratings.items())


CELLS = st.sampled_from(
    ["", "", "item", "participant", "rating", "cat", "dog", "p1", "1", "2", "3,5", '"', "Total",
     "trial_type", "trial_index", "stimulus", "response", '{"Q0": 1}', "StartDate", "Status", "²"]
)  # fmt: skip


@settings(seeded, max_examples=250)
@given(st.lists(st.lists(CELLS, max_size=5), max_size=6), st.sampled_from([",", "\t", " "]))
def test_any_table_is_read_or_refused_with_a_message(save, rows, separator):
    path = save("\n".join(separator.join(row) for row in rows))
    with contextlib.suppress(OrthonetError):
        assert read_ratings(path).trials["rating"].notna().all()
    with contextlib.suppress(OrthonetError):
        assert all(read_strings(path).items)
    with contextlib.suppress(OrthonetError):
        assert all(read_pairs(path).second)
