"""Errors, notes and questions keep their parts, and each front end words them."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import orthonet
from orthonet.core.notes import Note, say
from orthonet.training.settings import Plan

TWO_RESPONSES = "participant,item,liking,fluency\n" + "".join(
    f"p{rater},{item},{(n + rater) % 5},{n * rater % 4}\n"
    for rater in (1, 2)
    for n, item in enumerate(["blick", "bnick", "stamb", "tlorf", "wug"])
)


def test_one_question_as_data_in_python_and_on_the_command_line(run, tiny_model):
    Path("r.csv").write_text(TWO_RESPONSES)
    with pytest.raises(orthonet.OrthonetError) as caught:
        orthonet.rate_compare("r.csv", model=tiny_model)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.cause == "In r.csv, several columns could be the rating."
    assert error.option == "rating"
    assert [it.settings for it in error.choices] == [{"rating": "liking"}, {"rating": "fluency"}]
    assert 'rating="fluency"' in str(error) and "--" not in str(error)
    assert orthonet.rate_compare("r.csv", model=tiny_model, **error.choices[0].settings).items == 5
    assert "--rating fluency" in run("rate-compare", "r.csv", "--model", tiny_model).stderr


def test_a_flag_has_its_commands_own_name(run):
    Path("w.txt").write_text("table\n")
    assert (
        "--spread with --from needs" in run("nonwords", "--from", "w.txt", "--spread", "P").stderr
    )
    assert "--nearest must be" in run("similarity", "w.txt", "--nearest", 0).stderr


def test_a_note_keeps_its_parts_and_a_users_braces():
    note = Note(say("{} is odd.", "{seed}"), say("Try {item:1}."))
    assert (note, note.cause, note.option) == (
        '{seed} is odd. Try item="1".',
        "{seed} is odd.",
        "item",
    )


def test_a_second_list_is_not_offered_the_main_files_options(run):
    Path("two.csv").write_text("alpha,beta\ncat,dog\nbird,fish\n")
    said = run("score", "-", "--lexicon", "two.csv", input="blick\n").stderr
    assert "--lexicon two.csv::2" in said and "--item" not in said


@pytest.mark.parametrize("lists", [np.int64(2), 2.0])
def test_a_whole_number_may_come_from_numpy_or_r(lists):
    assert orthonet.make_trials(["blark", "plim"], lists=lists)["list_number"].tolist() == [1, 2]


@pytest.mark.parametrize("lists", [0, 201, 1.5, "2", float("nan"), float("inf")])
def test_a_number_outside_its_limits_is_refused(lists):
    with pytest.raises(
        orthonet.OrthonetError, match="`lists` must be a whole number from 1 to 200"
    ):
        orthonet.make_trials(["blark", "plim"], lists=lists)


def test_a_misspelt_argument_is_named():
    with pytest.raises(orthonet.OrthonetError, match=r"no argument 'hiden'.*hidden"):
        orthonet.train(hiden=3)


def test_python_may_give_what_the_first_release_took():
    for seed in (None, -1, 2**40):
        assert len(orthonet.make_trials(["blark", "plim"], seed=seed)) == 2
    assert list(orthonet.score("cat", measures=iter(["length"]))) == ["item", "length"]
    assert Plan(noise=None).noise is None


def test_a_typed_seed_has_limits(run):
    assert "4294967295" in run("match", "-", "--seed", -1, input="cat").stderr


def test_details_that_come_too_late_for_a_corpus_get_a_note(corpus):
    assert "`vowels` has no effect" in orthonet.load_corpus(corpus, vowels="ae").notes[-1]
