"""What the cells say of a column outweighs its heading."""

import pandas as pd
import pytest

from orthonet.core.errors import OrthonetError
from orthonet.exclusions.ratings import read_ratings


@pytest.fixture
def trials(study):
    frame = pd.DataFrame(study.rows, columns=["participant", "item", "rating"])
    return frame.assign(rt=500 + 100 * frame.rating)


def times(rating):
    return 500 + 100 * rating


def norm(trials):
    return trials["item"].map(lambda item: ord(item[0]) / 10 + len(item))


def test_a_norm_is_no_response(study, trials, offered):
    frame = trials.drop(columns="rating").assign(AoA_Rating=norm(trials))
    time, named = offered(frame)
    study.check(read_ratings(frame, **time), times)
    assert "Warning: AoA_Rating is the same" not in "".join(read_ratings(frame, **time).notes)
    assert read_ratings(frame, **named).trials["rating"].tolist() == norm(trials).tolist()
    with pytest.raises(OrthonetError, match="same for everyone"):
        read_ratings(frame, where="participant=p2")


@pytest.mark.parametrize("column", ["item", "participant"])
def test_a_second_column_that_is_headed_like_a_response_is_a_question(
    study, trials, offered, column
):
    about = pd.factorize(trials[column])[0] * 1.5
    frame = trials.rename(columns={"rating": "slider"}).assign(score=about)
    study.check(read_ratings(frame, **offered(frame)[0]))


@pytest.mark.parametrize(
    ("headings", "shift"),
    [(("rating", "response"), 1), (("familiarity_rating", "constraint_rating"), 2)],
)
def test_two_columns_of_ratings_that_differ_are_a_question(study, trials, offered, headings, shift):
    first, second = headings
    frame = trials.rename(columns={"rating": first}).assign(**{second: trials.rating - shift})
    one, other = offered(frame)
    study.check(read_ratings(frame, **one))
    study.check(read_ratings(frame, **other), lambda rating: rating - shift)


def test_a_practice_slider_is_not_the_response(study, trials):
    frame = trials.rename(columns={"rating": "slider.response"}).assign(expName="x")
    study.check(read_ratings(frame.assign(**{"pracSlider.response": 6 - trials.rating})))


@pytest.mark.parametrize("program", [{"expName": "x"}, {"ExperimentName": "x", "Procedure": "Go"}])
def test_a_heading_that_happens_to_end_in_rt_is_no_time(study, trials, program):
    frame = trials[["item"]].assign(Subject=trials.participant, effort=trials.rating - 1, **program)
    assert not read_ratings(frame, rating="effort").log.timed


def test_raters_who_all_agree_are_read_after_one_question(trials, offered):
    frame = pd.concat([trials, trials.assign(participant=trials.participant + "b")])
    frame = frame.drop(columns="rt").assign(rating=frame["item"].str.len())
    (answer,) = offered(frame)
    assert read_ratings(frame, **answer).trials["rating"].tolist() == frame["rating"].tolist()


def test_a_long_tables_headings_are_no_items(study, trials):
    timings = [
        "jitter",
        "delay",
        "onset",
        "fixation",
        "mask",
        "cue",
        "offset",
        "cycle",
        "sample",
        "weight",
        "rest",
        "pause",
    ]
    noise = {name: (trials.index * (n + 3)) % 7 for n, name in enumerate(timings)}
    frame = trials.rename(columns={"item": "text1", "rating": "stim.RESP"}).assign(**noise)
    study.check(read_ratings(frame))


def test_a_condition_under_an_items_heading_is_a_question(study, trials, offered):
    frame = trials.rename(columns={"item": "text1"}).assign(target=["left", "right"] * 12)
    study.check(read_ratings(frame, **offered(frame)[0]))


def test_an_empty_column_of_items_is_not_replaced_by_another(study, trials, offered):
    frame = trials.assign(mood=trials["item"], item="")
    study.check(read_ratings(frame, **offered(frame)[0]))


def test_one_item_left_is_still_the_item(trials):
    frame = trials.assign(
        mood=trials.participant.map({"007": "calm", "p2": "tired"}).fillna("fine")
    )
    assert set(read_ratings(frame, where="item=blick").trials["item"]) == {"blick"}


@pytest.mark.parametrize(
    ("time", "response", "none", "deadline"),
    [
        ("rt", "response", "", 2000),
        ("response_time", "response", "None", 2000.7),
        ("Target.RT", "Target.RESP", "", 0),
        ("key_resp.rt", "key_resp.keys", "None", 3),
        ("RT", "key", "timeout", 1500),
        ("response_time_kb", "response_kb", "NA", 1500),
    ],
)
def test_a_trial_with_no_response_has_no_time(study, trials, time, response, none, deadline):
    frame = trials.rename(columns={"rt": time, "rating": response})
    missed = pd.DataFrame([("p2", "florp", none, deadline)], columns=frame.columns)
    notes = study.check(read_ratings(pd.concat([frame, missed]), rating=time), times)
    assert "1 trial with no response" in notes


def test_a_condition_sees_what_the_program_wrote_for_no_value(study, save):
    rows = [(*row, "4.0") for row in [*study.rows, ("p2", "florp", "None")]]
    path = save([("subject_nr", "item", "response", "opensesame_version"), *rows])
    assert "1 trial where response was None" in study.check(
        read_ratings(path, where="response!=None")
    )


def twice(trials, column, kinds, **second):
    first = trials.assign(**{column: kinds[0]})
    other = trials.assign(**{column: kinds[1]}, **second)
    return pd.concat([first, other]).sort_index(kind="stable")


@pytest.mark.parametrize(
    ("column", "kinds"),
    [
        ("task", ("wordlike", "confidence")),
        ("Zone Name", ("wordlike", "confidence")),
        ("block", ("wordlikeness", "familiarity")),
        ("question", (1, 2)),
        ("part", ("", "sure")),
    ],
)
def test_two_questions_are_not_pooled_unasked(study, trials, offered, column, kinds):
    frame = twice(trials, column, kinds, rating=6 - trials.rating)
    first, second, both = offered(frame)
    study.check(read_ratings(frame, **first))
    study.check(read_ratings(frame, **second), lambda it: 6 - it)
    assert len(read_ratings(frame, **both).trials) == 48


@pytest.mark.parametrize("agree", [True, False])
def test_two_tasks_are_pooled_only_if_their_item_means_agree(offered, agree):
    items = [f"{onset}a{coda}" for onset in "bdgklmn" for coda in "bdgkpt"]
    line = pd.DataFrame({"participant": "p1", "item": items, "rating": range(42), "task": "line"})
    number = line.assign(task="number", rating=line.rating + 0.5 if agree else 41 - line.rating)
    frame = pd.concat([line, number], ignore_index=True)
    frame = pd.concat([frame, frame.assign(participant="p2", rating=frame.rating + 1)])
    if agree:
        assert "Pooled task line, number" in "".join(read_ratings(frame).notes)
    else:
        assert [len(read_ratings(frame, **it).trials) for it in offered(frame)] == [84, 84, 168]


def test_two_tasks_for_different_raters_are_not_pooled(trials, offered):
    frame = trials.assign(task=["wordlike"] * 12 + ["familiar"] * 12)
    assert [len(read_ratings(frame, **it).trials) for it in offered(frame)] == [12, 12, 24]


@pytest.mark.parametrize("with_item", [True, False])
def test_two_questions_that_only_their_wording_tells_apart(study, trials, offered, with_item):
    prompts = (
        '<p class="big">' + trials["item"],
        '<p class="big">How sure are you of ' + trials["item"],
    )
    frame = twice(trials, "stimulus", [it + "</p>" for it in prompts], rating=6 - trials.rating)
    frame = frame.assign(trial_type="html-button-response", trial_index=range(48))
    frame = frame if with_item else frame.drop(columns="item")
    first, second, _ = offered(frame)
    study.check(read_ratings(frame, **first))
    study.check(read_ratings(frame, **second), lambda it: 6 - it)


@pytest.mark.parametrize(
    ("column", "kinds"),
    [("block", (1, 2)), ("session", ("pre", "post")), ("condition", ("related", "unrelated"))],
)
def test_one_question_asked_again_is_a_repeat(trials, column, kinds):
    assert len(read_ratings(twice(trials, column, kinds, rating=6 - trials.rating)).trials) == 48


def test_rounds_on_different_scales_are_different_questions(study, trials, offered):
    frame = twice(trials, "block", (1, 2), rating=19 * trials.rating)
    study.check(read_ratings(frame, **offered(frame)[0]))


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize("rating", [None, "rt"])
def test_screens_between_trials_are_no_trials(study, trials, labelled, rating):
    frame = twice(trials, "screen", ("word", "ready"), rating="space", rt=180 + trials.index)
    frame = (frame if labelled else frame.drop(columns="screen")).rename(
        columns={"rating": "response"}
    )
    notes = study.check(read_ratings(frame, rating=rating), times if rating else lambda it: it)
    assert "24 rows from screens that only wait" in notes


@pytest.mark.parametrize("tag", ["Q2_{n}", "{item}"])
def test_items_spelt_like_qualtricss_own_columns(study, save, tag):
    items = ["response", "blick", "florp", "zgrelp", "status", "progress", "finished"]
    tags = [tag.format(n=n, item=item) for n, item in enumerate(items, 1)]
    own = ["StartDate", "Status", "Progress", "Finished", "ResponseId"]
    rows = [["2026-01-01", 0, 100, 1, f"R_{who}", 2, *row] for who, row in study.by_rater.items()]
    found = read_ratings(save([own + tags, own + items, *rows]))
    assert found.trials["item"].tolist() == items * 4


@pytest.mark.parametrize("shown", ["audio/{}.wav.mp3", "{}.PNG", "<p>Rate: {}</p>"])
def test_items_keep_their_combining_marks_and_lose_their_suffixes(shown):
    words = ["किताब", "कुताब", "केताब", "பள்ளி", "کِتاب", "blick"]
    frame = pd.DataFrame({"stimulus": map(shown.format, words), "response": [1, 2, 3] * 2})
    found = read_ratings(frame.assign(trial_type="html-button-response", trial_index=range(6)))
    assert found.trials["item"].tolist() == words


@pytest.mark.parametrize("column", ["question", "question_id", "label"])
def test_a_predictor_is_no_leave_to_pool_two_questions(trials, column):
    kinds = (1, 2) if column == "question_id" else ("wordlike", "sure")
    frame = twice(trials, column, kinds, rating=6 - trials.rating).assign(place=range(48))
    with pytest.raises(OrthonetError, match="several kinds"):
        read_ratings(frame, keep=["place"])


def test_a_predictors_own_levels_are_one_question(trials):
    frame = twice(trials, "prime", ("short", "long"), rating=6 - trials.rating)
    assert len(read_ratings(frame.assign(soa=[50, 1000] * 24), keep=["soa"]).trials) == 48
