"""Simulated exports, laid out as each program writes them."""

import json

import pytest

from orthonet.core.errors import OrthonetError
from orthonet.exclusions.ratings import read_ratings

QUESTION = "How much does this look like a word?"
LIKELY = ("", "Extremely unlikely", "Somewhat unlikely", "Neither likely nor unlikely",
          "Somewhat likely", "Extremely likely")  # fmt: skip


def qualtrics(study, columns, *, numeric=True, import_ids=True):
    """``columns`` has an export tag, a wording and a function of the rater's ratings for each."""
    tags = ["StartDate", "Status", "Duration (in seconds)", "Finished", "ResponseId", "Q8", "Q9"]
    texts = ["Start Date", "Response Type", "Duration (in seconds)", "Finished", "Response ID"]
    texts += ["What is your age?", "What is your gender?"]
    real, preview, spam = (0, 1, 8) if numeric else ("IP Address", "Survey Preview", "Spam")
    raters = [(real, *it) for it in study.by_rater.items()]
    raters += [(preview, "x", [1] * 6), (spam, "y", [2] * 6)]
    tags, texts = tags + [it[0] for it in columns], texts + [it[1] for it in columns]
    rows = [
        ["2024-05-01 10:00:00", status, 300, int(rater != "p4"), f"R_{rater}", 20 + row[0], 2]
        + [it[2](row) for it in columns]
        for status, rater, row in raters
    ]
    return [tags, texts, *[[json.dumps({"ImportId": tag}) for tag in tags]] * import_ids, *rows]


def questions(study, tag, text, value=lambda rating: rating):
    return [
        (tag.format(n=n + 1, item=item), text.format(item), lambda row, n=n: value(row[n]))
        for n, item in enumerate(study.items)
    ]


def response_id(rater):
    return f"R_{rater}"


@pytest.mark.parametrize(
    ("tag", "text"),
    [
        ("Q2_{n}", QUESTION + " - {}"),
        ("Q1{n}", "Is “{}” a possible word of English?"),
        ("Q1{n}", "{}"),
        ("{n}_Q2", "{} - How wordlike is [Field-1]?"),
        ("{item}", QUESTION),
    ],
)
@pytest.mark.parametrize("numeric", [True, False])
def test_qualtrics(study, save, tag, text, numeric):
    columns = questions(study, tag, text, (lambda it: it) if numeric else LIKELY.__getitem__)
    columns += questions(study, "{n}_Q3_Page Submit", "{} - Timing - Page Submit", lambda it: 1.5)
    columns += questions(study, "Q2_DO_{n}", QUESTION + " - Display Order - {}", lambda it: 1)
    columns += [("list", "list", lambda row: 1), ("Q20", "Please choose 3.", lambda row: 3)]
    rows = qualtrics(study, columns, numeric=numeric, import_ids=numeric)
    notes = study.check(read_ratings(save(rows)), rater=response_id)
    for part in ("1 row from a survey preview", "as spam", "Kept 1 row from unfinished", "age?"):
        assert part in notes


def test_qualtrics_questions_typed_one_by_one_may_differ_in_case_and_punctuation(study, save):
    columns = questions(study, "Q1{n}", 'Is "{}" a word?')
    columns[1] = questions(study, "Q1{n}", "is “{}” a  word")[1]
    study.check(read_ratings(save(qualtrics(study, columns))), rater=response_id)


def test_qualtrics_as_a_workbook_in_utf16_and_in_the_legacy_format(study, save):
    rows = qualtrics(study, questions(study, "Q2_{n}", QUESTION + "-{}"), import_ids=False)
    legacy = [[f"V{n}" for n in range(len(rows[0]))], rows[0][:5] + rows[1][5:], *rows[2:]]
    for path in (
        save({"Sheet0": rows}, "a.xlsx"),
        save(rows, "a.tsv", "utf-16", delimiter="\t"),
        save(legacy),
    ):
        study.check(read_ratings(path), rater=response_id)
        finished = read_ratings(path, where=["Finished=True"]).trials
        assert set(finished["participant"]) == {"R_007", "R_p2", "R_p3"}


@pytest.mark.parametrize("texts", [("{} - Wordlike?", "{} - Sure?"), ("{} - Q1", "{} - Q2")])
def test_qualtrics_with_two_questions_about_each_item_stops(study, save, offered, texts):
    first = questions(study, "{n}_Q1", texts[0])
    second = questions(study, "{n}_Q2", texts[1], lambda rating: 6 - rating)
    path = save(qualtrics(study, [it for pair in zip(first, second, strict=True) for it in pair]))
    options = offered(path)
    study.check(read_ratings(path, **options[0]), rater=response_id)
    study.check(read_ratings(path, **options[1]), lambda it: 6 - it, response_id)
    assert len(read_ratings(path, **options[2]).trials) == 48
    study.check(read_ratings(path, rating="Q1"), rater=response_id)


def test_qualtrics_with_the_users_own_labels_asks_for_their_order(study, save):
    labels = ("", "awful", "poor", "so-so", "fine", "great")
    path = save(qualtrics(study, questions(study, "Q2_{n}", "Rate - {}", labels.__getitem__)))
    with pytest.raises(OrthonetError, match=r"(?s)line 4, column Q2_1: cannot read 'fine'.*scale="):
        read_ratings(path)
    study.check(read_ratings(path, scale=",".join(labels[1:])), rater=response_id)


def test_qualtrics_with_no_items_in_its_wording_says_so(study, save):
    with pytest.raises(OrthonetError, match="question's text"):
        read_ratings(save(qualtrics(study, questions(study, "Q2_{n}", QUESTION))))


def psychopy(study, save, header, cells, participant=lambda rater: rater):
    header = ["start.keys", "start.rt", "word", *header, "trials.thisN", "text.started"]
    header += ["participant", "session", "date", "expName", "psychopyVersion", "frameRate", ""]
    for rater, ratings in study.by_rater.items():
        info = [participant(rater), "001", "2024-05-01_10h00", "rate", "2024.2.4", 60.01, ""]
        rows = [["space", 3.2, *[""] * (len(header) - 9), *info]]
        for n, (item, rating) in enumerate(zip(study.items, ratings, strict=True)):
            rows.append(["", "", item, *cells(rating, n), n, 4.5 + n, *info])
        save([header, *rows], f"data/{rater}.csv", "utf-8-sig")
    save([["start.keys", "participant", "expName"], ["space", "p9", "rate"]], "data/p9.csv")
    save("10.2 EXP Created window", "data/p9.log")
    return "data"


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        (["slider.response", "slider.rt"], lambda it, n: [f"{it}.0", n + 0.5]),
        (["key_resp.keys", "key_resp.rt"], lambda it, n: [f"['{it}']", n + 0.5]),
        (["rating.response", "next.keys"], lambda it, n: [it, "space"]),
    ],
)
def test_psychopy(study, save, header, cells):
    assert "p9.csv" in study.check(read_ratings(psychopy(study, save, header, cells)))


def test_psychopy_with_the_participant_box_left_alone(study, save, offered):
    how = (study, save, ["slider.response"], lambda it, n: [it])
    study.check(read_ratings(psychopy(*how, lambda rater: "")))
    folder = psychopy(*how, lambda rater: "1")
    study.check(read_ratings(folder, **offered(folder)[0]))


def test_psychopy_blocks_with_a_slider_each(study, save, offered):
    header = ["slider.response", "slider_2.response"]
    folder = psychopy(study, save, header, lambda it, n: [it, ""] if n < 3 else ["", it])
    study.check(read_ratings(folder, **offered(folder)[-1]))


def test_a_lexical_decision_offers_keys_accuracy_and_times(study, save, offered):
    header = ["lexicality", "correct_key", "key_resp.keys", "key_resp.corr", "key_resp.rt"]
    folder = psychopy(
        study,
        save,
        header,
        lambda it, n: [("word", "pseudoword")[n % 2], "fj"[n % 2], "jf"[it > 2], it % 2, it / 4],
    )
    accuracy, times, keys = offered(folder)
    study.check(read_ratings(folder, **accuracy), lambda it: it % 2)
    study.check(read_ratings(folder, **times, keep_errors=True), lambda it: it / 4)
    assert keys == {"rating": "key_resp.keys", "scale": "f,j"}
    study.check(read_ratings(folder, scale="j=0,f=1"), lambda it: it > 2)


def jspsych(study, save, trials, suffix):
    """A file for each rater, with no id in it."""
    for rater, ratings in study.by_rater.items():
        rows = [
            {
                "trial_type": "html-button-response",
                "stimulus": "<p>Do you agree?</p>",
                "response": 0,
            },
            {"trial_type": "html-button-response", "stimulus": "<p>Ready?</p>", "response": 0},
            {"trial_type": "survey-text", "response": {"age": "23", "language": "English"}},
            *trials(dict(zip(study.items, ratings, strict=True))),
        ]
        rows = [{"rt": 900 + n, **it, "trial_index": n} for n, it in enumerate(rows)]
        if suffix == "json":
            save(json.dumps(rows, indent=1), f"data/{rater}.json")
            continue
        header = list(dict.fromkeys(name for row in rows for name in row))
        cells = [[row.get(name, "") for name in header] for row in rows]
        cells = [[it if isinstance(it, str) else json.dumps(it) for it in row] for row in cells]
        save([header, *cells], f"data/{rater}.csv", quoting=1)
    return "data"


def screens(*templates):
    def trials(ratings):
        for item, rating in ratings.items():
            for kind, stimulus, response, extra in templates:
                shown = {"stimulus": stimulus.format(item)} if stimulus else {}
                named = {extra: item} if extra else {}
                yield {"trial_type": kind, **shown, "response": response(rating), **named}

    return trials


FIXATION = ("html-keyboard-response", "<div>+</div>", lambda it: None, None)


@pytest.mark.parametrize(
    "trials",
    [
        screens(FIXATION, ("html-button-response", '<p class="big">{}</p>', int, None)),
        screens(("html-slider-response", "<p>Is it a word?</p><h1>{}</h1>", int, None)),
        screens(FIXATION, ("html-keyboard-response", "<b>{}</b>", str, "word")),
        screens(
            ("html-keyboard-response", "{}", lambda it: "enter", "item"),
            ("survey-likert", None, lambda it: {"Q0": it}, "item"),
        ),
        lambda ratings: [{"trial_type": "survey-likert", "response": ratings}],
    ],
)
@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_jspsych(study, save, trials, suffix):
    study.check(read_ratings(jspsych(study, save, trials, suffix)))


def test_jspsych_with_two_questions_about_each_item_stops(study, save, offered):
    trials = screens(("survey-likert", None, lambda it: {"like": it, "sure": 6 - it}, "item"))
    folder = jspsych(study, save, trials, "csv")
    like, sure, both = offered(folder)
    study.check(read_ratings(folder, **like))
    study.check(read_ratings(folder, **sure), lambda it: 6 - it)
    assert len(read_ratings(folder, **both).trials) == 48


def test_jspsych_6_key_codes_exported_from_jatos(study, save):
    runs = [
        [
            {"trial_type": "html-keyboard-response", "trial_index": n, "stimulus": item,
             "key_press": 48 + rating, "rt": 500 + n}
            for n, (item, rating) in enumerate(zip(study.items, row, strict=True))
        ]
        for row in study.grid
    ]  # fmt: skip
    names = {rater: f"jatos, result {n}" for n, rater in enumerate(study.raters, 1)}
    study.check(read_ratings(save("\n".join(map(json.dumps, runs)), "jatos.txt")), rater=names.get)


def gorilla(study, header, events):
    rows = [
        [n, "BLIND", rater, "Rate", 700 + n, *event, item, "nonword"]
        for n, (rater, item, rating) in enumerate(study.rows)
        for event in events(rating)
    ]
    header = ["Event Index", "Participant Public ID", "Participant Private ID", "Task Name",
              "Reaction Time", *header]  # fmt: skip
    return [header, *rows, ["END OF FILE"]]


def test_gorilla_task_builder_1_beside_a_questionnaire(study, save):
    def events(rating):
        yield "Screen 1", "fixation", ""
        yield "Screen 2", "response_button_text", "Next"
        yield "Screen 3", "response_slider_value", 0
        yield "Screen 3", "response_slider_endValue", rating

    header = ["Screen Name", "Zone Type", "Response", "Text", "ANSWER"]
    save(gorilla(study, header, events), "data/task.csv")
    answers = [[1, "p2", "age", 23], [2, "p2", "hand", "left"], [3, "p2", "hand-quantised", 1]]
    header = ["Event Index", "Participant Private ID", "Question Key", "Response"]
    save([header, *answers, ["END OF FILE"]], "data/questionnaire.csv")
    assert "questionnaire.csv" in study.check(read_ratings("data"))


def test_gorilla_task_builder_2(study, save, offered):
    def events(rating):
        yield "Fixation", "continue", ""
        yield "Rate", "action", 0
        yield "Rate", "response", rating
        yield "Sure", "response", 6 - rating

    header = ["Screen", "Response Type", "Response", "Spreadsheet: item", "Spreadsheet: type"]
    path = save(gorilla(study, header, events))
    study.check(read_ratings(path, **offered(path)[0]))
    study.check(read_ratings(path, where=["screen=rate", "type=nonword"], item="item"))


def test_opensesame(study, save):
    header = ["acc", "avg_rt", "background", "correct", "count_trial", "logfile", "response"]
    header += ["response_keyboard_response", "response_time", "response_time_keyboard_response"]
    for rater, row in study.by_rater.items():
        rows = [
            [50, 800 + n, "black", "undefined", n, "a.csv", it, it, 9 * it, 9 * it, item, rater]
            for n, (item, it) in enumerate(zip(study.items, row, strict=True))
        ]
        save([[*header, "nonword", "subject_nr"], *rows], f"data/subject-{rater}.csv", quoting=1)
    assert "OpenSesame" in study.check(read_ratings("data"))
    study.check(read_ratings("data", rating="response_time"), lambda it: 9 * it)


def test_jspsych_6_keypad_codes_are_digits(study, save):
    rows = [
        ["html-keyboard-response", n, rater, item, rating + (48, 96)[n % 2]]
        for n, (rater, item, rating) in enumerate(study.rows)
    ]
    header = ["trial_type", "trial_index", "subject", "word", "key_press"]
    study.check(read_ratings(save([header, *rows])))
    rows = [[*row[:4], (188, 190)[n % 5 > 1]] for n, row in enumerate(rows)]
    with pytest.raises(OrthonetError, match="comma"):
        read_ratings(save([header, *rows]))


def test_osweb_raters_who_share_a_subject_number(study, save):
    header = ["jatosStudyResultId", "subject_nr", "word", "response"]
    rows = [[rater, study.raters.index(rater) % 2, *rest] for rater, *rest in study.rows]
    assert "share a subject_nr" in study.check(read_ratings(save([header, *rows])))
    runs = [
        {
            "data": [
                dict(zip(header[1:], row[1:], strict=True)) for row in rows if row[0] == rater
            ],
            "context": {"jatosStudyResultId": rater},
        }
        for rater in study.raters
    ]
    study.check(read_ratings(save("\n".join(map(json.dumps, runs)), "jatos.txt")))
    rows = [[f"9{rater}", rater, *rest] for rater, *rest in study.rows]
    study.check(read_ratings(save([header, *rows])))


def test_gorillas_rejected_participants_stay_with_a_note(study, save):
    status = {"p2": "rejected", "p3": "rejectedManual"}
    header = ["Participant Private ID", "item", "Response", "Participant Status", "Zone Type"]
    rows = [[*row, status.get(row[0], "complete"), "response_keyboard"] for row in study.rows]
    path, where = save([header, *rows]), [f"Participant Status!={it}" for it in status.values()]
    notes = study.check(read_ratings(path))
    assert all(part in notes for part in ("Kept 12 rows", *where))
    assert set(read_ratings(path, where=where).trials.participant) == {"007", "p4"}
